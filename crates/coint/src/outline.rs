//! The names of the tables and plots that each command can have, known before it runs.
//! `tests/requests.rs` compares these lists with real results.

use crate::{
    Applied, ArdlFit, Command, EngleGrangerTest, Error, Opt, PanelTest, RankTest, Result, Rolling, Scan, StabilityTest,
    ThresholdTest, UnitRootTest, Var, Vecm,
};

/// What a result can show. One result may lack some of it, as a model without relations has no table of them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outline {
    /// The names of the tables.
    pub tables: Vec<&'static str>,
    /// The names of the plots.
    pub figures: Vec<&'static str>,
}

const CCA_TABLES: &str = "pairs signals gaussian-tests weights loadings";

impl Command {
    /// What its result can show.
    pub fn outline(&self) -> Outline {
        match self {
            Self::Rank(_) => Outline::new(&[RankTest::TABLES], &[RankTest::FIGURES]),
            Self::Vecm(_) => Outline::new(&[&Vecm::TABLES[..], &[Vecm::HOLDOUT_TABLES]].concat(), &Vecm::FIGURES),
            Self::Var(_) => Outline::new(&Var::TABLES, &Var::FIGURES),
            Self::Apply(_) => Outline::new(&[Applied::TABLES], &[Applied::FIGURES]),
            Self::Report(_) => Outline::new(
                &[&["unit-roots orders variants", RankTest::TABLES, StabilityTest::TABLES], &Vecm::TABLES[..]].concat(),
                &[
                    "series spectrum relations responses variance forecast residuals roots history",
                    StabilityTest::FIGURES,
                ],
            ),
            Self::UnitRoot(_) => Outline::new(&[UnitRootTest::TABLES], &[UnitRootTest::FIGURES]),
            Self::EngleGranger(_) => Outline::new(&[EngleGrangerTest::TABLES], &[EngleGrangerTest::FIGURES]),
            Self::Ardl(_) => Outline::new(&[ArdlFit::TABLES], &[ArdlFit::FIGURES]),
            Self::Stability(_) => Outline::new(&[StabilityTest::TABLES], &[StabilityTest::FIGURES]),
            Self::Threshold(_) => Outline::new(&[ThresholdTest::TABLES], &[ThresholdTest::FIGURES]),
            Self::Panel(_) => Outline::new(&[PanelTest::TABLES], &[PanelTest::FIGURES]),
            Self::Scan(_) => Outline::new(&[Scan::TABLES], &[Scan::FIGURES]),
            Self::Rolling(_) => Outline::new(&[Rolling::TABLES], &[Rolling::FIGURES]),
            Self::Cca(_) => Outline::new(&[CCA_TABLES], &["scores spectrum bias"]),
            Self::Covariance(_) => Outline::new(&[CCA_TABLES], &["spectrum bias"]),
            Self::Sensitivity(_) => Outline::new(&["subsets"], &[]),
            Self::Data {} => Outline::new(&["coverage", "readings"], &["series"]),
            Self::Simulate(_) => Outline::new(&["coverage"], &["series"]),
            Self::Table(_) | Self::Merge(_) => Outline::new(&["quantiles rows p-values surfaces"], &["density"]),
        }
    }
}

impl Outline {
    fn new(tables: &[&'static str], figures: &[&'static str]) -> Self {
        let names = |lists: &[&'static str]| {
            let all: Vec<_> = lists.iter().flat_map(|list| list.split_whitespace()).collect();
            (0..all.len()).filter(|&i| !all[..i].contains(&all[i])).map(|i| all[i]).collect()
        };
        Self { tables: names(tables), figures: names(figures) }
    }

    /// What the result of [`Outcome::score`](crate::Outcome::score) can show.
    pub fn of_scores() -> Self {
        Self::new(&["scores"], &["scores"])
    }

    /// Refuses the name of a table that no such result has.
    pub fn check_table(&self, name: &str) -> Result<()> {
        check("table", Opt::Table, Some(name), &self.tables)
    }

    /// Refuses the name of a plot that no such result has. Without a name, there must be some plot.
    pub fn check_figure(&self, name: Option<&str>) -> Result<()> {
        check("plot", Opt::Plot, name, &self.figures)
    }
}

fn check(kind: &str, option: Opt, name: Option<&str>, known: &[&str]) -> Result<()> {
    match name {
        _ if known.is_empty() => {
            Err(Error::usage(format!("this command has no {kind}"), format!("leave out {option}")))
        }
        Some(name) if !known.contains(&name) => Err(Error::usage(
            format!("this command has no {kind} `{name}`"),
            format!("its {kind}s are {}", known.join(", ")),
        )),
        _ => Ok(()),
    }
}
