//! The regressors that a bootstrap holds fixed: deterministic terms and exogenous series.

use crate::future::Future;
use crate::{Spec, Trend};
use coint_core::{Error, Opt, Panel, Period, Result, ensure, select};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Term {
    Constant,
    /// The number of the previous row, counted from 1, which dates the trend like X_{t−1}.
    Trend,
    Season {
        season: usize,
        period: usize,
    },
    Exog(usize),
    WeakLevel(usize),
    WeakChange {
        series: usize,
        lag: usize,
    },
    Step(usize),
    BrokenTrend(usize),
    Impulse(usize),
}

/// A [`Spec`] resolved against a panel, but for the lag order.
#[derive(Debug, Clone)]
pub(crate) struct Terms {
    pub trend: Trend,
    pub seasonal: Option<usize>,
    /// The whole panel, into which `exog` and `weak` point.
    pub panel: Panel,
    pub exog: Vec<usize>,
    /// How each series of the panel goes on past the last row.
    pub futures: Vec<Future>,
    pub weak: Vec<usize>,
    pub breaks: Vec<usize>,
}

impl Terms {
    pub fn new(panel: &Panel, spec: &Spec) -> Result<Self> {
        spec.seasonal.map_or(Ok(()), |period| ensure(Opt::Seasonal, period, 2..=1000))?;
        let (exog, weak) = (select(panel.names(), &spec.exog)?, select(panel.names(), &spec.weakly_exogenous)?);
        if let Some(&both) = exog.iter().find(|series| weak.contains(series)) {
            let message = format!("`{}` is in both {} and {}", panel.names()[both], Opt::Exog, Opt::WeaklyExogenous);
            return Err(Error::usage(message, "keep it in one of them"));
        }
        if exog.len() + weak.len() == panel.series() {
            return Err(Error::usage(
                "every series is exogenous, so none is left to model",
                format!("select more with {}", Opt::Columns),
            ));
        }
        spec.trend.check_breaks(spec.breaks.len())?;
        let row_of = |date: &String| Ok(Period::parse(date, panel.stamps()[0].is_dated())?.first_row(panel.stamps()));
        let mut breaks = spec.breaks.iter().map(row_of).collect::<Result<Vec<_>>>()?;
        if let Some(outside) = breaks.iter().position(|&row| row == 0 || row == panel.rows()) {
            let message = format!("the break at {} is not inside the sample", spec.breaks[outside]);
            return Err(Error::input(message, format!("the sample is {}", panel.sample())));
        }
        breaks.sort_unstable();
        let mut futures = vec![Future::Held; panel.series()];
        exog.iter().for_each(|&series| futures[series] = Future::of(panel.column(series)));
        Ok(Self { futures, trend: spec.trend, seasonal: spec.seasonal, panel: panel.clone(), exog, weak, breaks })
    }

    pub fn endogenous(&self) -> Panel {
        let is_modelled = |series: &usize| !self.exog.contains(series) && !self.weak.contains(series);
        self.panel.take(&(0..self.panel.series()).filter(is_modelled).collect::<Vec<_>>())
    }

    /// Each regime loses its first `lags` rows to impulse dummies, and needs a few more for its own terms.
    pub fn check_regimes(&self, lags: usize) -> Result<()> {
        let edges = [&[0], &self.breaks[..], &[self.panel.rows()]].concat();
        match edges.windows(2).find(|regime| regime[1] - regime[0] < lags + 3).filter(|_| !self.breaks.is_empty()) {
            None => Ok(()),
            Some(regime) => {
                let (start, rows) = (self.panel.stamps()[regime[0]], regime[1] - regime[0]);
                let message = format!(
                    "the regime from {start} has {rows} rows, and needs {} with {}",
                    lags + 3,
                    Opt::Lags.set(lags)
                );
                Err(Error::input(message, format!("move the {}, or use fewer lags", Opt::Break)))
            }
        }
    }

    pub fn unrestricted(&self, lags: usize) -> Vec<Term> {
        let mut terms = [Term::Constant, Term::Trend][..self.trend.unrestricted_terms()].to_vec();
        terms.extend(
            self.seasonal.iter().flat_map(|&period| (0..period - 1).map(move |season| Term::Season { season, period })),
        );
        for &row in &self.breaks {
            terms.extend((self.trend == Trend::RestrictedTrend).then_some(Term::Step(row)));
            terms.extend((row..row + lags).map(Term::Impulse));
        }
        terms.extend(self.exog.iter().map(|&series| Term::Exog(series)));
        terms.extend(self.weak.iter().flat_map(|&series| (0..lags).map(move |lag| Term::WeakChange { series, lag })));
        terms
    }

    pub fn restricted(&self) -> Vec<Term> {
        let mut terms: Vec<Term> = self.weak.iter().map(|&series| Term::WeakLevel(series)).collect();
        let (whole, broken): (Term, fn(usize) -> Term) = match self.trend {
            Trend::RestrictedConstant => (Term::Constant, Term::Step),
            Trend::RestrictedTrend => (Term::Trend, Term::BrokenTrend),
            _ => return terms,
        };
        terms.push(whole);
        terms.extend(self.breaks.iter().map(|&row| broken(row)));
        terms
    }

    pub fn value(&self, term: Term, row: usize) -> f64 {
        let at = |series: usize, row: usize| self.futures[series].value(self.panel.column(series), row);
        match term {
            Term::Constant => 1.0,
            Term::Trend => row as f64,
            Term::Season { season, period } => f64::from(row % period == season) - 1.0 / period as f64,
            Term::Exog(series) => at(series, row),
            Term::WeakLevel(series) => at(series, row - 1),
            Term::WeakChange { series, lag } => at(series, row - lag) - at(series, row - lag - 1),
            Term::Step(start) => f64::from(row >= start),
            Term::BrokenTrend(start) => row.saturating_sub(start) as f64,
            Term::Impulse(only) => f64::from(row == only),
        }
    }

    /// The position in the panel of the series behind a term.
    pub fn source(&self, term: Term) -> Option<usize> {
        match term {
            Term::Exog(series) | Term::WeakLevel(series) | Term::WeakChange { series, .. } => Some(series),
            _ => None,
        }
    }

    pub fn name(&self, term: Term) -> String {
        let (names, stamps) = (self.panel.names(), self.panel.stamps());
        match term {
            Term::Constant => "const".into(),
            Term::Trend => "trend".into(),
            Term::Season { season, .. } => format!("season {}", season + 1),
            Term::Exog(series) | Term::WeakLevel(series) => names[series].clone(),
            Term::WeakChange { series, lag: 0 } => format!("d.{}", names[series]),
            Term::WeakChange { series, lag } => format!("d.{}(-{lag})", names[series]),
            Term::Step(row) => format!("step {}", stamps[row]),
            Term::BrokenTrend(row) => format!("trend {}", stamps[row]),
            Term::Impulse(row) => format!("impulse {}", stamps[row]),
        }
    }
}
