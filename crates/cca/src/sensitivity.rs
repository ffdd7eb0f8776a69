use crate::data::serial_dependence;
use crate::features::{Features, MOST_DEGREE, MOST_FEATURES};
use crate::monomials::{Monomials, standardisation};
use crate::{Cca, CcaMethod, Kernel};
use coint_core::{Code, Document, Error, Opt, Panel, Report, Result, Sample, Table, Warning, ensure, row, select};
use coint_linalg::{Mat, eigenvalues};
use coint_monte_carlo::{Run, Stream};
use rand::RngExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::Range;

const MOST_SUBSETS: usize = 10_000;
/// Subsets share a Gram matrix of up to about this many monomials.
const SHARED_FEATURES: usize = 300;
const FEW_GROUPS: usize = 8;

/// Ranks a model's inputs, alone and together, by their kernel correlation with its outputs
/// (Yehia, Saleh, Taha and El-Shishiny). Both sides get the kernel (x'y + 1)^degree.
///
/// ```
/// use coint_cca::Sensitivity;
/// use coint_linalg::from_rows;
/// let jacobian = |x: &[f64]| from_rows(&[[-x[0], 1.0], [-4.0 - 0.01 * x[1], -x[0]]]);
/// let ranking = Sensitivity::default().of_jacobian(&[("damping", 0.0..1.0), ("stiffness", 0.0..1.0)], jacobian, 1, 500)?;
/// assert_eq!(ranking.subsets.len(), 3);
/// # Ok::<(), coint_core::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Sensitivity {
    /// The input columns; `*` stands for any text.
    pub inputs: Vec<String>,
    /// The output columns.
    pub outputs: Vec<String>,
    /// The degree of the kernel.
    pub degree: u32,
    /// The largest subset of inputs \[default: all of them\].
    pub max_size: Option<usize>,
    /// The seed and the observer.
    #[serde(skip)]
    pub run: Run,
}

impl Default for Sensitivity {
    fn default() -> Self {
        Self { inputs: vec![], outputs: vec![], degree: 2, max_size: None, run: Run::default() }
    }
}

/// Some inputs, and how much of the outputs they account for.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Subset {
    /// The inputs.
    pub inputs: Vec<String>,
    /// Their first kernel canonical correlation with the outputs.
    pub association: f64,
}

/// The result of a [`Sensitivity`] analysis.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SensitivityRanking {
    /// Every subset, by size and then by position.
    pub subsets: Vec<Subset>,
    /// The outputs.
    pub outputs: Vec<String>,
    /// The degree of the kernel.
    pub degree: u32,
    /// The data.
    pub sample: Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
}

impl Sensitivity {
    /// Ranks the inputs of a panel with a row for each run of the model.
    pub fn run(&self, panel: &Panel) -> Result<SensitivityRanking> {
        let names = |patterns: &[String]| {
            Ok(select(panel.names(), patterns)?.into_iter().map(|j| panel.names()[j].clone()).collect::<Vec<_>>())
        };
        let (inputs, outputs) = (names(&self.inputs)?, names(&self.outputs)?);
        if inputs.is_empty() || outputs.is_empty() {
            return Err(Error::usage(
                "there must be an input and an output",
                format!("name them with {} and {}", Opt::Inputs, Opt::Outputs),
            ));
        }
        ensure(Opt::Degree, self.degree, 1..=MOST_DEGREE)?;
        if let Some(both) = inputs.iter().find(|input| outputs.contains(input)) {
            return Err(Error::usage(format!("`{both}` is an input and an output"), "keep it on one side"));
        }
        let (panel, members) = (panel.select(inputs.iter().chain(&outputs))?, self.subsets(inputs.len())?);
        let (targets, groups) = ((inputs.len()..panel.series()).collect(), self.groups(&members, outputs.len()));
        let scales: Vec<_> = panel.columns().map(standardisation).collect();
        let rank = |group: usize, run: &Run| self.associations(&panel, &scales, groups[group], &targets, run);
        // Only the outermost loop is parallel: over the groups if they can fill the threads, else within each.
        let ranked: Vec<_> = match groups.len() {
            count @ ..FEW_GROUPS => (0..count).map(|group| rank(group, &self.run)).collect::<Result<_>>()?,
            count => self.run.map("ranking subsets", count, |group| rank(group, &Run::default()))?,
        };
        let (subsets, mut warnings): (Vec<_>, Vec<_>) = ranked.into_iter().flatten().unzip();
        let centred = panel
            .columns()
            .zip(&scales)
            .map(|(column, (centre, _))| column.iter().map(|value| value - centre).collect::<Vec<_>>());
        let serial = serial_dependence(centred, panel.names(), "give independent runs (sorting them does no harm)");
        let warnings = panel.notes().iter().cloned().chain(serial).chain(warnings.pop().flatten()).collect();
        Ok(SensitivityRanking { subsets, outputs, degree: self.degree, sample: panel.sample(), warnings })
    }

    fn features(&self, columns: usize) -> usize {
        Features::dimension(Kernel::Polynomial, self.degree, columns)
    }

    /// Runs of subsets whose inputs together have few monomials.
    fn groups<'a>(&self, members: &'a [Vec<usize>], outputs: usize) -> Vec<&'a [Vec<usize>]> {
        let (mut groups, mut start, mut used) = (vec![], 0, BTreeSet::<usize>::new());
        for (i, subset) in members.iter().enumerate() {
            used.extend(subset);
            if i > start && self.features(used.len()) > SHARED_FEATURES.max(self.features(outputs)) {
                groups.push(&members[start..i]);
                (start, used) = (i, subset.iter().copied().collect());
            }
        }
        groups.push(&members[start..]);
        groups
    }

    /// Kernel CCA takes the subsets whose monomials are dependent, or so many that they need a penalty.
    fn associations(
        &self,
        panel: &Panel,
        scales: &[(f64, f64)],
        group: &[Vec<usize>],
        targets: &Vec<usize>,
        run: &Run,
    ) -> Result<Vec<(Subset, Option<Warning>)>> {
        let names = |set: &[usize]| set.iter().map(|&j| panel.names()[j].clone()).collect::<Vec<_>>();
        let is_plain = |subset: &&Vec<usize>| {
            self.features(subset.len()).saturating_add(self.features(targets.len()))
                <= MOST_FEATURES.min(panel.rows() / 2)
        };
        let shared = group
            .iter()
            .any(|subset| is_plain(&subset))
            .then(|| Monomials::new(panel, scales, group.iter().filter(is_plain).chain([targets]), self.degree));
        let analyse = |subset: &Vec<usize>| {
            let plain =
                shared.as_ref().filter(|_| is_plain(&subset)).and_then(|shared| shared.correlation(subset, targets));
            if let Some(association) = plain {
                return Ok((Subset { inputs: names(subset), association }, None));
            }
            let blocks = Cca::new(names(subset), names(targets)).method(CcaMethod::Kernel);
            let fit =
                Cca { degree: Some(self.degree), components: Some(1), draws: Some(0), standardize: true, ..blocks }
                    .run(panel)?;
            let warning = fit.warnings.into_iter().find(|warning| warning.code == Code::Degenerate);
            Ok((Subset { inputs: fit.left.columns, association: fit.associations[0] }, warning))
        };
        run.map("ranking subsets", group.len(), |i| analyse(&group[i]))
    }

    fn subsets(&self, inputs: usize) -> Result<Vec<Vec<usize>>> {
        self.max_size.map_or(Ok(()), |size| ensure(Opt::MaxSize, size, 1..=MOST_SUBSETS))?;
        let (mut subsets, mut next): (Vec<Vec<usize>>, usize) = (vec![vec![]], 0);
        while let Some(smaller) =
            subsets.get(next).filter(|subset| subset.len() < self.max_size.unwrap_or(inputs)).cloned()
        {
            subsets.extend(
                (smaller.last().map_or(0, |last| last + 1)..inputs).map(|input| [&smaller[..], &[input]].concat()),
            );
            next += 1;
            if subsets.len() > MOST_SUBSETS {
                return Err(Error::usage(
                    format!("{inputs} inputs have more than {MOST_SUBSETS} subsets"),
                    format!("limit their size with {}", Opt::MaxSize),
                ));
            }
        }
        Ok(subsets.split_off(1))
    }

    /// Draws `rows` parameter vectors uniformly from their ranges, and takes as outputs the `dominant`
    /// eigenvalues of their `jacobian`: those with the largest real parts. Each gives its real part and,
    /// where it is complex, its frequency.
    pub fn of_jacobian(
        &self,
        parameters: &[(&str, Range<f64>)],
        jacobian: impl Fn(&[f64]) -> Mat<f64>,
        dominant: usize,
        rows: usize,
    ) -> Result<SensitivityRanking> {
        ensure("the number of rows", rows, 10..=10_000_000)?;
        ensure("the number of eigenvalues", dominant, 1..=100)?;
        let (mut rng, mut columns) =
            (self.run.rng(Stream::Parameters, 0), vec![vec![]; parameters.len() + 2 * dominant]);
        for _ in 0..rows {
            let point: Vec<f64> = parameters
                .iter()
                .map(|(_, range)| range.start + (range.end - range.start) * rng.random::<f64>())
                .collect();
            let matrix = jacobian(&point);
            if matrix.nrows() != matrix.ncols() || matrix.nrows() < dominant || !matrix.is_all_finite() {
                let help = format!("return a finite square matrix of order {dominant} or more");
                return Err(Error::input(format!("the Jacobian at {point:?} has no {dominant} eigenvalues"), help));
            }
            let mut roots = eigenvalues(matrix.as_ref());
            roots.sort_by(|a, b| b.0.total_cmp(&a.0));
            let outputs = roots[..dominant].iter().flat_map(|&(real, imaginary)| [real, imaginary.abs()]);
            columns.iter_mut().zip(point.iter().copied().chain(outputs)).for_each(|(column, value)| column.push(value));
        }
        let inputs: Vec<String> = parameters.iter().map(|(name, _)| name.to_string()).collect();
        let outputs = (1..=dominant).flat_map(|i| [format!("eigenvalue {i}"), format!("frequency {i}")]);
        let varies = |(_, values): &(String, Vec<f64>)| {
            values.iter().any(|value| (value - values[0]).abs() > 1e-12 * (1.0 + value.abs()))
        };
        let panel = Panel::from_columns(inputs.iter().cloned().chain(outputs).zip(columns).filter(varies))?;
        let outputs = panel.names().iter().filter(|name| !inputs.contains(name)).cloned().collect();
        Self { inputs, outputs, ..self.clone() }.run(&panel)
    }
}

impl Report for SensitivityRanking {
    fn document(&self) -> Document<'_> {
        let mut ranked: Vec<&Subset> = self.subsets.iter().collect();
        ranked.sort_by(|a, b| a.inputs.len().cmp(&b.inputs.len()).then(b.association.total_cmp(&a.association)));
        let mut document = Document::default();
        let (outputs, best) = (self.outputs.join(", "), ranked[0]);
        document.say(format!(
            "The single input that matters most for {outputs} is {} (association {:.3}).",
            best.inputs[0], best.association
        ));
        document.context(format!("Sample: {}. Kernel: polynomial of degree {}.", self.sample, self.degree));
        let rows = ranked.iter().map(|subset| row![subset.inputs.len(), subset.inputs.join(", "), subset.association]);
        document.show(
            Table::new(
                "subsets",
                "Subsets of the inputs, strongest first within each size",
                ["size", "inputs", "association"],
                rows,
            )
            .on_screen(40),
        );
        document
    }

    fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

coint_core::display_as_document!(SensitivityRanking);
