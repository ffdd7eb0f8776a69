use crate::{
    Lags, Method, Panel, Rank, RankTest, Report, Result, Stability, StabilityTest, Trend, UnitRootTest, UnitRoots,
    VecmFit, VecmReport, Warning,
};
use coint_core::{Block, Cell, Document, Error, Figure, Table, row};
use coint_vecm::Outlook;
use serde::Serialize;

/// The verdict is repeated for lag orders up to this far from the chosen one.
const LAG_REACH: usize = 2;
/// The multiplications in one Gram matrix, beyond which the deterministic case is not varied.
const VARIANT_WORK: f64 = 1e8;

/// The settings of a whole study: unit roots, the rank, how it moves with the model, the VECM and its stability.
///
/// ```
/// let panel = coint::Simulation { rank: 1, ..Default::default() }.run()?;
/// let findings = coint::Study::default().run(&panel)?;
/// assert_eq!(findings.vecm.rank, findings.rank.rank);
/// # Ok::<(), coint::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Study {
    /// The rank test.
    pub test: RankTest,
    /// The rank of the VECM, if it is not to follow that test.
    pub rank: Option<usize>,
    /// Restrictions on the VECM.
    pub restrict: Vec<String>,
    /// Estimate the VECM with volatility weights.
    pub weighted: bool,
    /// What to compute from the VECM. The unit roots follow its inference.
    pub outlook: Outlook,
    /// The command that gives the study again.
    pub command: String,
}

/// The rank under one other model; `None` if that model cannot be fitted.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct Variant {
    /// The deterministic case.
    pub trend: Trend,
    /// The VAR order in levels.
    pub lags: usize,
    /// The rank.
    pub rank: Option<usize>,
}

/// The result of a [`Study`].
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Findings {
    /// The unit-root tests.
    pub unit_roots: UnitRoots,
    /// The rank.
    pub rank: Rank,
    /// The rank under other lag orders and deterministic cases.
    pub variants: Vec<Variant>,
    /// The model.
    pub vecm: VecmReport,
    /// Whether its coefficients have changed, if it has a relation and is not too large for that test.
    pub stability: Option<Stability>,
    /// The command that gives the study again.
    pub command: String,
    /// The data.
    pub sample: crate::Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
}

impl Study {
    /// Studies the panel.
    pub fn run(&self, panel: &Panel) -> Result<Findings> {
        let RankTest { spec, level, run, .. } = &self.test;
        let rank = self.test.run(panel)?;
        let Self { rank: imposed, restrict, weighted, outlook, .. } = self.clone();
        let vecm = VecmFit { rank: imposed, restrict, weighted, outlook, ..rank.vecm_fit() }.after(&rank)?.report()?;
        let constancy = StabilityTest {
            level: *level,
            inference: outlook.inference,
            draws: outlook.draws,
            run: run.clone(),
            ..Default::default()
        };
        let stability = match StabilityTest::suits(&vecm).then(|| constancy.of(&vecm)) {
            Some(Err(Error::Interrupted)) => return Err(Error::Interrupted),
            outcome => outcome.and_then(Result::ok),
        };
        let (trend, inference) = (spec.trend.into(), outlook.inference);
        let unit_roots = UnitRootTest { trend, inference, level: *level, run: run.clone(), ..Default::default() };
        let unit_roots = unit_roots.run(&panel.select(&rank.model.series)?)?;

        let trends = Trend::ALL.into_iter().filter(|&trend| {
            trend.check_breaks(spec.breaks.len()).is_ok()
                && (self.test.method != Method::HighDim || trend == spec.trend)
        });
        let trends: Vec<Trend> = trends.collect();
        // A verdict on hundreds of series takes seconds, so only the nearest models get one.
        let columns = (rank.model.series.len() * (rank.lags + 1)) as f64;
        let is_large =
            columns * columns * panel.rows() as f64 > VARIANT_WORK || rank.break_date.is_some() && panel.rows() > 1000;
        let (trends, reach) = if is_large { (vec![spec.trend], 1) } else { (trends, LAG_REACH) };
        let orders = rank.lags.saturating_sub(reach).max(1)..=rank.lags + reach;
        let of_model = |trend: Trend, lags: usize| match (trend, lags) == (spec.trend, rank.lags) {
            true => Ok(rank.rank),
            false => self.test.clone().trend(trend).lags(Lags::Levels(lags)).rank(panel),
        };
        let variant = |(trend, lags)| match of_model(trend, lags) {
            Err(Error::Interrupted) => Err(Error::Interrupted),
            outcome => Ok(Variant { trend, lags, rank: outcome.ok() }),
        };
        let variants = trends
            .into_iter()
            .flat_map(|trend| orders.clone().map(move |lags| (trend, lags)))
            .map(variant)
            .collect::<Result<_>>()?;
        let warnings = Warning::merged([&rank.warnings[..], &vecm.warnings]);
        Ok(Findings {
            unit_roots,
            rank,
            variants,
            vecm,
            stability,
            command: self.command.clone(),
            sample: panel.sample(),
            warnings,
        })
    }
}

impl Findings {
    fn variants_document(&self) -> Document<'_> {
        let by_trend = || self.variants.chunk_by(|a, b| a.trend == b.trend);
        let header = std::iter::once("trend".into())
            .chain(by_trend().next().into_iter().flatten().map(|variant| format!("lags {}", variant.lags)));
        let rows = by_trend().map(|variants| {
            row![variants[0].trend.to_string()]
                .into_iter()
                .chain(variants.iter().map(|variant| Cell::from(variant.rank)))
                .collect()
        });
        let ranks = || self.variants.iter().filter_map(|variant| variant.rank);
        let sentence = format!(
            "The rank is {} in {} of {} neighbouring models.",
            self.rank.rank,
            ranks().filter(|&rank| rank == self.rank.rank).count(),
            ranks().count()
        );
        Document {
            blocks: vec![
                Block::Text(sentence),
                Block::Table(Table::new("variants", "The rank by deterministic case and lag order", header, rows)),
            ],
        }
    }

    /// The heading, the text and the plots of each part.
    fn sections(&self) -> Vec<(&'static str, Document<'_>, Vec<Figure>)> {
        let is_own = |figure: &Figure| figure.name == "spectrum" && self.rank.model.series.len() >= 10;
        let mut model = self.vecm.figures();
        model.retain(|figure| figure.name != "generalised");
        model.sort_by_key(|figure| figure.name != "relations");
        let stability = self.stability.iter().map(|own| ("Has the model changed?", own.document(), own.figures()));
        [
            ("The series", self.unit_roots.document(), self.unit_roots.figures()),
            ("The rank", self.rank.document(), self.rank.figures().into_iter().filter(is_own).collect()),
            ("How the rank moves with the model", self.variants_document(), vec![]),
            ("The model", self.vecm.document(), model),
        ]
        .into_iter()
        .chain(stability)
        .collect()
    }

    /// The study as one page of HTML that needs no other file.
    #[cfg(feature = "plot")]
    pub fn html(&self) -> Result<String> {
        use coint_report::{Page, Section};
        let mut summary = Document::default();
        summary.say(self.rank.headline());
        summary.blocks.extend(self.variants_document().blocks.into_iter().take(1));
        if self.vecm.rank != self.rank.rank {
            summary.say(format!("The model below has rank {}, which was imposed.", self.vecm.rank));
        }
        self.vecm.restriction_sentence().into_iter().for_each(|sentence| summary.say(sentence));
        let is_finding = self.vecm.beta_names.len() <= 12 && !self.vecm.rejects_restrictions();
        let relations = self.vecm.relations.iter().take(5).filter(|_| is_finding);
        relations.for_each(|relation| summary.say(format!("Stationary in the model: {relation}")));
        self.warnings.iter().for_each(|warning| summary.say(format!("Warning: {}.", warning.message)));
        let mut parts = self.sections();
        let changed = parts.last().filter(|_| self.stability.is_some());
        summary.blocks.splice(2..2, changed.and_then(|part| part.1.blocks.first().cloned()));
        let picture = parts
            .iter_mut()
            .find_map(|part| Some(part.2.remove(part.2.iter().position(|own| own.name == "relations")?)));
        let picture = picture.or_else(|| self.rank.figures().into_iter().find(|own| own.name == "relations"));
        // The series are in that picture, the sample is described once, and no paragraph is repeated.
        parts[0].2.retain(|own| own.name != "series");
        summary.context(format!("Sample: {}.", self.sample.without(&self.rank.model.exog)));
        parts.insert(0, ("Conclusion", summary, picture.into_iter().collect()));
        let mut said = std::collections::HashSet::new();
        for (_, document, _) in &mut parts {
            document.blocks.retain_mut(|block| {
                if let Block::Context(text) = block
                    && let Some((_, method)) = text.split_once(". ").filter(|own| own.0.starts_with("Sample: "))
                {
                    *text = method.into();
                }
                block.text().is_none_or(|text| said.insert(text.to_string()))
            });
        }
        let sections = parts
            .into_iter()
            .map(|(heading, document, figures)| Section { heading: heading.into(), document, figures })
            .collect();
        let names = &self.rank.model.series;
        let title = format!(
            "Cointegration of {}",
            if names.len() <= 6 { names.join(", ") } else { format!("{} series", names.len()) }
        );
        Page { title, sections, command: self.command.clone() }.html()
    }
}

impl Report for Findings {
    fn document(&self) -> Document<'_> {
        Document { blocks: self.sections().into_iter().flat_map(|(_, document, _)| document.blocks).collect() }
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn figures(&self) -> Vec<Figure> {
        self.sections().into_iter().flat_map(|(_, _, figures)| figures).collect()
    }
}

coint_core::display_as_document!(Findings);
