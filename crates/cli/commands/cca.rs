use crate::input::Input;
use crate::options::{choice, level};
use crate::output::Session;
use clap::Args;
use coint::{CcaMethod, Command, CovarianceRequest, Error, Files, Kernel, Level, Outline, Request, Result};
use std::path::PathBuf;

#[derive(Args)]
pub struct Cca {
    /// The columns of one block; * matches any text
    #[arg(long, required = true, value_delimiter = ',', value_name = "A,B*")]
    left: Vec<String>,
    /// The columns of the other block
    #[arg(long, required = true, value_delimiter = ',', value_name = "C,D*")]
    right: Vec<String>,
    /// Columns to regress out of both blocks
    #[arg(long, value_delimiter = ',', value_name = "E,F*")]
    given: Vec<String>,
    /// How each block is whitened
    #[arg(long, default_value_t, value_parser = choice::<CcaMethod>(&["classical", "ridge", "pls", "sparse", "kernel"]))]
    method: CcaMethod,
    /// Turn prices into log returns
    #[arg(long)]
    returns: bool,
    /// Scale each column to unit variance
    #[arg(long)]
    standardize: bool,
    /// For each block: the ridge term, or for sparse the L1 bound from 0 (sparsest) to 1 [default: cross-validated]
    #[arg(long, value_name = "X,Y", value_parser = penalties)]
    penalty: Option<[f64; 2]>,
    /// With ridge, make the weights of ordered columns smooth
    #[arg(long)]
    smooth: bool,
    /// The number of pairs [default: all; 3 for sparse and kernel]
    #[arg(long, value_name = "N")]
    components: Option<usize>,
    /// [default: gaussian]
    #[arg(long, value_parser = choice::<Kernel>(&["linear", "polynomial", "gaussian"]))]
    kernel: Option<Kernel>,
    /// The degree of the polynomial kernel [default: 2]
    #[arg(long)]
    degree: Option<u32>,
    /// Exactly N draws for the p-value; 0 skips all simulation [default: stop once the verdict is certain]
    #[arg(long, value_name = "N")]
    draws: Option<usize>,
    /// The significance level
    #[arg(long, default_value_t, value_parser = level)]
    level: Level,
    /// The file holds a labelled covariance matrix
    #[arg(long)]
    covariance: bool,
    /// The number of rows behind that matrix, for the tests
    #[arg(long, value_name = "N", requires = "covariance")]
    observations: Option<usize>,
    /// Print the scores of this file's rows under the fitted model, in place of the model
    #[arg(long, value_name = "FILE")]
    score: Vec<PathBuf>,
    #[command(flatten)]
    input: Input,
}

fn penalties(text: &str) -> std::result::Result<[f64; 2], std::num::ParseFloatError> {
    let (left, right) = text.split_once(',').unwrap_or((text, text));
    Ok([left.trim().parse()?, right.trim().parse()?])
}

impl Cca {
    pub fn run(self, session: &Session) -> Result<()> {
        let cca = coint::Cca {
            left: self.left,
            right: self.right,
            given: self.given,
            method: self.method,
            returns: self.returns,
            standardize: self.standardize,
            penalty: self.penalty,
            smooth: self.smooth,
            components: self.components,
            kernel: self.kernel,
            degree: self.degree,
            draws: self.draws,
            level: self.level,
            ..Default::default()
        };
        let (data, files) = (self.input.preparation(), self.input.source()?);
        let command = match &files.paths[..] {
            _ if !self.covariance => Command::Cca(cca),
            [file] => {
                let (names, matrix) = files.matrix(file)?;
                Command::Covariance(CovarianceRequest { cca, names, matrix, observations: self.observations })
            }
            _ => return Err(Error::usage("--covariance reads one file", "give only the matrix")),
        };
        if self.score.is_empty() {
            return session.answer(command, Some(&self.input));
        }
        session.check(&Outline::of_scores())?;
        let fit = Request { command, data: data.clone() }.run(Some(&files), session.run())?;
        session.show(&fit.score(data, &Files { paths: self.score, ..files })?, session.options.format)
    }
}

#[derive(Args)]
pub struct Sensitivity {
    /// The model's parameters; * matches any text
    #[arg(long, required = true, value_delimiter = ',', value_name = "A,B*")]
    inputs: Vec<String>,
    /// Its outputs
    #[arg(long, required = true, value_delimiter = ',', value_name = "C,D*")]
    outputs: Vec<String>,
    /// The degree of the polynomial kernel
    #[arg(long, default_value_t = coint::Sensitivity::default().degree)]
    degree: u32,
    /// The largest subset to try [default: all inputs]
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    #[command(flatten)]
    input: Input,
}

impl Sensitivity {
    pub fn run(self, session: &Session) -> Result<()> {
        let Self { inputs, outputs, degree, max_size, input } = self;
        let ranking = coint::Sensitivity { inputs, outputs, degree, max_size, ..Default::default() };
        session.answer(Command::Sensitivity(ranking), Some(&input))
    }
}
