use crate::data::{Data, Preparation};
use crate::features::Features;
use crate::pairs::{Pairs, Roots};
use crate::{Cca, CcaMethod, Independence, Kernel, Signal};
use coint_core::{Array, Level, Panel, Result, Sample, Stamp, Test, Warning};
use coint_linalg::{Mat, Matrix};
use schemars::JsonSchema;
use serde::Serialize;

const CHUNK_ROWS: usize = 4096;

/// One block of an [`Analysis`]. Matrices have a row for each variable and a column for each pair.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Side {
    /// The names of the variables.
    pub columns: Vec<String>,
    /// The weights that make the scores. For a kernel, the rows are its features.
    #[serde(with = "Array")]
    pub weights: Mat<f64>,
    /// The correlation of each variable with each of its own block's scores.
    #[serde(with = "Array")]
    pub loadings: Mat<f64>,
    /// For ridge, the condition number of the covariance before and after the penalty; `None` if it is singular.
    pub condition: Option<[Option<f64>; 2]>,
}

/// The canonical variables on some rows, with a column for each pair.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Scores {
    /// The label of each row.
    pub dates: Vec<Stamp>,
    /// The left scores.
    #[serde(with = "Array")]
    pub left: Mat<f64>,
    /// The right scores.
    #[serde(with = "Array")]
    pub right: Mat<f64>,
    /// What was dropped or skipped in the rows.
    pub warnings: Vec<Warning>,
}

/// How the blocks were whitened, where that was not by their covariances alone.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Regularisation {
    /// The penalty on each block.
    pub penalty: Option<[f64; 2]>,
    /// If the penalty was chosen, the first correlation on the rows that were held out.
    pub cross_validated_correlation: Option<f64>,
    /// The kernel.
    pub kernel: Option<Kernel>,
}

/// The matrix whose singular values are the classical correlations c.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Geometry {
    /// S_xx^(−½) S_xy S_yy^(−½).
    pub whitened_cross_covariance: Option<Vec<Vec<f64>>>,
    /// det S/(det S_xx · det S_yy) = Π(1 − c²).
    pub joint_determinant: Option<f64>,
}

/// The classical correlations, judged against the law of pure noise.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Detection {
    /// The correlations that stand clear of the noise.
    pub signals: Vec<Signal>,
    /// The smallest true correlation that this sample could reveal.
    pub detectable_correlation: Option<f64>,
    /// The dimensions of the two blocks and the degrees of freedom, where the null laws hold.
    #[serde(skip)]
    pub(crate) shape: Option<[usize; 3]>,
}

/// A fitted canonical correlation analysis.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Analysis {
    /// The method.
    pub method: CcaMethod,
    /// The correlation of each pair of scores.
    pub correlations: Vec<f64>,
    /// What the method maximises. With a penalty these are not correlations.
    pub associations: Vec<f64>,
    /// The covariance of each pair of scores.
    pub covariances: Vec<f64>,
    /// The angle between each pair of scores, in degrees.
    pub angles: Vec<f64>,
    /// The left block.
    pub left: Side,
    /// The right block.
    pub right: Side,
    /// The columns that were regressed out.
    pub given: Vec<String>,
    /// The penalty and the kernel.
    #[serde(flatten)]
    pub regularisation: Regularisation,
    /// What only the classical method gives.
    #[serde(flatten)]
    pub geometry: Geometry,
    /// The default test of independence: the square of the first association, against random signs
    /// (classical) or permutations (kernel) of one block.
    pub largest_root: Option<Test>,
    /// Classical: the tests for Gaussian rows.
    #[serde(flatten)]
    pub independence: Option<Independence>,
    /// Classical: what stands clear of the noise.
    #[serde(flatten)]
    pub detection: Detection,
    /// The level of the tests.
    pub level: Level,
    /// The seed of every simulation.
    pub seed: u64,
    /// The data, unless a covariance matrix was given.
    pub sample: Option<Sample>,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    #[serde(skip)]
    pub(crate) scoring: Scoring,
}

/// What it takes to turn rows into the variables that the weights apply to.
#[derive(Debug, Clone)]
pub(crate) struct Scoring {
    pub preparation: Preparation,
    /// The fitted rows, unless a covariance matrix was given.
    pub panel: Option<Panel>,
    /// The feature maps of a kernel, and the features' means.
    pub features: Option<([Features; 2], Vec<f64>)>,
}

impl Analysis {
    /// The part that every method has. Each pair's sign makes its strongest left loading positive.
    pub(crate) fn new(data: Data, roots: Roots<'_>, mut pairs: Pairs, settings: &Cca) -> Self {
        let mut loadings = [0, 1]
            .map(|side| crate::pairs::correlations(roots[side], roots[side].times(&pairs.weights[side]).as_ref()));
        for pair in 0..pairs.values.len() {
            if loadings[0]
                .col(pair)
                .iter()
                .max_by(|a, b| a.abs().total_cmp(&b.abs()))
                .is_some_and(|&strongest| strongest < 0.0)
            {
                for matrix in loadings.iter_mut().chain(&mut pairs.weights) {
                    matrix.col_as_slice_mut(pair).iter_mut().for_each(|value| *value = 0.0 - *value);
                }
            }
        }
        let ((covariances, correlations), preparation) = (pairs.moments(roots), data.preparation);
        let (names, width) = (&preparation.names, preparation.left + preparation.right);
        let side = |columns: &[String], weights, loadings| Side {
            columns: columns.to_vec(),
            weights,
            loadings,
            condition: None,
        };
        let ([left_weights, right_weights], [left_loadings, right_loadings]) = (pairs.weights, loadings);
        Self {
            method: settings.method,
            angles: correlations.iter().map(|correlation| correlation.acos().to_degrees()).collect(),
            correlations,
            associations: pairs.values,
            covariances,
            left: side(&names[..preparation.left], left_weights, left_loadings),
            right: side(&names[preparation.left..width], right_weights, right_loadings),
            given: names[width..].to_vec(),
            regularisation: Regularisation::default(),
            geometry: Geometry::default(),
            largest_root: None,
            independence: None,
            detection: Detection::default(),
            level: settings.level,
            seed: settings.run.seed,
            sample: data.panel.as_ref().map(Panel::sample),
            warnings: data.warnings,
            scoring: Scoring { preparation, panel: data.panel, features: None },
        }
    }

    /// The scores of any rows that have the same columns, centred and scaled as the fitted rows were.
    pub fn score(&self, panel: &Panel) -> Result<Scores> {
        Ok(self.scores_of(&self.scoring.preparation.source(panel)?, usize::MAX))
    }

    pub(crate) fn scores_of(&self, source: &Panel, pairs: usize) -> Scores {
        let pairs = pairs.min(self.correlations.len());
        let mut scores = [(); 2].map(|()| Mat::zeros(source.rows(), pairs));
        for first in (0..source.rows()).step_by(CHUNK_ROWS) {
            let mut values = self.scoring.preparation.apply(source, first..source.rows().min(first + CHUNK_ROWS));
            if let Some((features, means)) = &self.scoring.features {
                values = Features::centred_pair(features, &values, means);
            }
            let blocks = crate::pairs::split(&values, self.left.weights.nrows());
            for ((scores, block), side) in scores.iter_mut().zip(blocks).zip([&self.left, &self.right]) {
                scores.subrows_mut(first, values.nrows()).copy_from(block.times(side.weights.subcols(0, pairs)));
            }
        }
        let [left, right] = scores;
        Scores { dates: source.stamps().to_vec(), left, right, warnings: source.notes().to_vec() }
    }
}
