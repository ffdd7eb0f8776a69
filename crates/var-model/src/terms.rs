//! The regressors that a bootstrap holds fixed: deterministic terms and exogenous series.

use crate::equations::Seasons;
use crate::future::Future;
use crate::{Layout, Model, Spec, Trend};
use coint_core::{Error, Gaps, Opt, Panel, Period, Result, calendar_periods, ensure, select};
use coint_linalg::mean;
use coint_regress::{Column, Regime, Series};

/// A year of days, with room to spare.
pub(crate) const MOST_SEASONS: usize = 1000;

/// `Exog`, `WeakLevel` and `WeakChange` count among the exogenous series.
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

#[derive(Debug, Clone)]
struct Exogenous {
    /// Its position in the panel.
    position: usize,
    mean: f64,
    size: f64,
    future: Future,
}

/// The exogenous series and the seasons, some steps past the last row.
pub(crate) struct Extended {
    values: Vec<Vec<f64>>,
    seasons: Vec<u32>,
}

/// A [`Spec`] resolved against a panel, but for the lag order.
#[derive(Debug, Clone)]
pub(crate) struct Terms {
    pub trend: Trend,
    pub panel: Panel,
    pub breaks: Vec<usize>,
    pub gaps: Gaps,
    seasonal: Option<usize>,
    /// The season of each row.
    seasons: Vec<u32>,
    /// The unrestricted series, and from `first_weak` on the weakly exogenous ones.
    exogenous: Vec<Exogenous>,
    first_weak: usize,
    /// For the terms of a model that was fitted to other rows.
    continuation: Option<Continuation>,
}

#[derive(Debug, Clone)]
struct Continuation {
    /// The number of the panel's first row among the fitted ones, by which trends and breaks count.
    origin: isize,
    seasons: Vec<usize>,
}

fn seasons_and_gaps(panel: &Panel, period: Option<usize>) -> (Vec<u32>, Gaps) {
    let Some(period) = period else { return (vec![], Gaps::of_closures(panel.stamps())) };
    let (periods, gaps) = calendar_periods(panel.stamps());
    (periods.iter().map(|number| number.rem_euclid(period as i64) as u32).collect(), gaps)
}

impl Terms {
    /// The first row of each new regime.
    pub fn break_rows(panel: &Panel, spec: &Spec) -> Result<Vec<usize>> {
        spec.trend.check_breaks(spec.breaks.len())?;
        let row_of = |date: &String| match Period::parse(date, panel.stamps()[0].is_dated())?.first_row(panel.stamps())
        {
            row if row > 0 && row < panel.rows() => Ok(row),
            _ => Err(Error::input(
                format!("the break at {date} is not inside the sample"),
                format!("the sample is {}", panel.sample()),
            )),
        };
        spec.breaks.iter().map(row_of).collect()
    }

    pub fn new(panel: &Panel, spec: &Spec, mut breaks: Vec<usize>) -> Result<Self> {
        spec.seasonal.map_or(Ok(()), |period| ensure(Opt::Seasonal, period, 2..=MOST_SEASONS))?;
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
        breaks.sort_unstable();
        let (seasons, gaps) = seasons_and_gaps(panel, spec.seasonal);
        let exogenous = |(i, &position): (usize, &usize)| {
            let values = panel.column(position);
            let future = if i < exog.len() { Future::of(values) } else { Future::Held };
            Exogenous { position, mean: mean(values), size: Series::new("", values).size, future }
        };
        let (exogenous, first_weak) = (exog.iter().chain(&weak).enumerate().map(exogenous).collect(), exog.len());
        let Spec { trend, seasonal, .. } = *spec;
        Ok(Self {
            trend,
            panel: panel.clone(),
            breaks,
            gaps,
            seasonal,
            seasons,
            exogenous,
            first_weak,
            continuation: None,
        })
    }

    pub fn layout(&self, series: Vec<String>, lags: usize) -> Layout {
        let Model { series, trend, exog, weakly_exogenous, .. } = self.model(series, lags);
        let seasons = self.seasonal.zip(self.seasons.last());
        let seasons = seasons.map(|(period, &last)| Seasons {
            period,
            observed: self.observed_seasons(lags),
            last: last as usize,
        });
        let (rows, futures) = (self.panel.rows(), self.exogenous.iter().map(|own| own.future).collect());
        Layout { series, exog, weakly_exogenous, trend, lags, rows, breaks: self.breaks.clone(), seasons, futures }
    }

    pub fn continued(layout: &Layout, panel: &Panel, origin: isize) -> Self {
        let seasonal = layout.seasons.as_ref().map(|own| own.period);
        let (mut seasons, gaps) = seasons_and_gaps(panel, seasonal);
        // Where no calendar numbers the seasons, they count from the first row of whatever data there is.
        let last = usize::try_from(layout.rows as isize - 1 - origin).ok().and_then(|row| seasons.get(row).copied());
        if let Some((own, found)) = layout.seasons.as_ref().zip(last) {
            let (period, shift) = (own.period as u32, (own.last + own.period) as u32 - found);
            seasons.iter_mut().for_each(|season| *season = (*season + shift) % period);
        }
        let exogenous = |(&future, position): (&Future, usize)| Exogenous { position, mean: 0.0, size: 1.0, future };
        let observed = layout.seasons.as_ref().map_or(vec![], |own| own.observed.clone());
        Self {
            trend: layout.trend,
            panel: panel.clone(),
            breaks: layout.breaks.clone(),
            gaps,
            seasonal,
            seasons,
            exogenous: layout.futures.iter().zip(layout.series.len()..).map(exogenous).collect(),
            first_weak: layout.exog.len(),
            continuation: Some(Continuation { origin, seasons: observed }),
        }
    }

    /// Other rows have other means, so a model goes to them in raw terms.
    pub fn is_centred(&self) -> bool {
        self.continuation.is_none()
    }

    pub fn origin(&self) -> isize {
        self.continuation.as_ref().map_or(0, |own| own.origin)
    }

    /// The seasons that have an observation. The opening bars of a day have none, since they follow a closed market.
    fn observed_seasons(&self, lags: usize) -> Vec<usize> {
        if let Some(continuation) = &self.continuation {
            return continuation.seasons.clone();
        }
        let Some(period) = self.seasonal else { return vec![] };
        let rows = lags..self.panel.rows();
        let Some(weights) = self.gaps.weights(rows.clone(), 0..lags as isize) else { return (0..period).collect() };
        let observed = rows.zip(weights).filter(|(_, weight)| *weight > 0.0).map(|(row, _)| self.seasons[row] as usize);
        observed.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    fn weak(&self) -> std::ops::Range<usize> {
        self.first_weak..self.exogenous.len()
    }

    fn name_of(&self, series: usize) -> &str {
        &self.panel.names()[self.exogenous[series].position]
    }

    pub fn model(&self, series: Vec<String>, lags: usize) -> Model {
        let [exog, weakly_exogenous] =
            [0..self.first_weak, self.weak()].map(|own| own.map(|j| self.name_of(j).into()).collect());
        let breaks = self.breaks.iter().map(|&row| self.panel.stamps()[row]).collect();
        Model { series, trend: self.trend, lags, seasonal: self.seasonal, exog, weakly_exogenous, breaks }
    }

    pub fn futures(&self, steps: usize) -> Vec<String> {
        let words =
            |(j, own): (usize, &Exogenous)| match (self.name_of(j), self.panel.scenario().reach(self.name_of(j))) {
                (name, 0) => format!("`{name}` {}", own.future),
                (name, reach) if reach < steps => {
                    format!("`{name}` follows its path to step {reach} and then {}", own.future)
                }
                (name, _) => format!("`{name}` follows its path"),
            };
        self.exogenous.iter().enumerate().map(words).collect()
    }

    pub fn endogenous(&self) -> Panel {
        let is_modelled = |&series: &usize| self.exogenous.iter().all(|own| own.position != series);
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
        let seasons = self.observed_seasons(lags);
        let dummies = seasons.split_last().map_or(&[][..], |(_, others)| others);
        terms.extend(dummies.iter().map(|&season| Term::Season { season, period: seasons.len() }));
        for &row in &self.breaks {
            terms.extend((self.trend == Trend::RestrictedTrend).then_some(Term::Step(row)));
            terms.extend((row..row + lags).map(Term::Impulse));
        }
        terms.extend((0..self.first_weak).map(Term::Exog));
        terms.extend(self.weak().flat_map(|series| (0..lags).map(move |lag| Term::WeakChange { series, lag })));
        terms
    }

    pub fn restricted(&self) -> Vec<Term> {
        let mut terms: Vec<Term> = self.weak().map(Term::WeakLevel).collect();
        let (whole, broken): (Term, fn(usize) -> Term) = match self.trend {
            Trend::RestrictedConstant => (Term::Constant, Term::Step),
            Trend::RestrictedTrend => (Term::Trend, Term::BrokenTrend),
            _ => return terms,
        };
        terms.push(whole);
        terms.extend(self.breaks.iter().map(|&row| broken(row)));
        terms
    }

    pub fn extended(&self, steps: usize) -> Extended {
        let values = |own: &Exogenous| {
            let (name, mut values) = (&self.panel.names()[own.position], self.panel.column(own.position).to_vec());
            for step in 0..steps {
                values.push(self.panel.scenario().value(name, step).unwrap_or_else(|| own.future.next(&values)));
            }
            values
        };
        let later = self.seasons.last().zip(self.seasonal).into_iter();
        let later =
            later.flat_map(|(&last, period)| (1..=steps).map(move |step| ((last as usize + step) % period) as u32));
        Extended {
            values: self.exogenous.iter().map(values).collect(),
            seasons: self.seasons.iter().copied().chain(later).collect(),
        }
    }

    pub fn column<'a>(&'a self, term: Term, extended: Option<&'a Extended>) -> Column<'a> {
        let series = |j: usize| {
            let Exogenous { position, size, .. } = self.exogenous[j];
            let values = extended.map_or(self.panel.column(position), |own| &own.values[j]);
            Series { name: self.name_of(j), values, size }
        };
        let own = |row: usize| row as isize - self.origin();
        match term {
            Term::Constant => Column::constant(),
            Term::Trend => Column::trend().lagged(own(0)),
            Term::Season { season, period } => {
                let seasons = extended.map_or(&self.seasons, |own| &own.seasons);
                Column::constant().within(Regime::Labelled(seasons, season as u32)).less(1.0 / period as f64)
            }
            Term::Exog(j) => Column::level(series(j)),
            Term::WeakLevel(j) => Column::level(series(j)).lagged(1),
            Term::WeakChange { series: j, lag } => Column::change(series(j)).lagged(lag as isize),
            Term::Step(start) => Column::constant().within(Regime::From(own(start).max(0) as usize)),
            Term::BrokenTrend(start) => {
                Column::trend().lagged(own(start)).within(Regime::From(own(start).max(0) as usize))
            }
            Term::Impulse(row) => Column::constant().within(Regime::Only(own(row).try_into().unwrap_or(usize::MAX))),
        }
    }

    /// What a model with a constant takes off a term.
    pub fn centre(&self, term: Term) -> f64 {
        match term {
            Term::Trend => self.panel.rows() as f64 / 2.0,
            Term::Exog(j) | Term::WeakLevel(j) => self.exogenous[j].mean,
            _ => 0.0,
        }
    }

    pub fn name(&self, term: Term) -> String {
        let stamps = self.panel.stamps();
        match term {
            Term::Constant => "const".into(),
            Term::Trend => "trend".into(),
            Term::Season { season, .. } => format!("season {}", season + 1),
            Term::Exog(series) | Term::WeakLevel(series) => self.name_of(series).into(),
            Term::WeakChange { series, lag: 0 } => format!("d.{}", self.name_of(series)),
            Term::WeakChange { series, lag } => format!("d.{}(-{lag})", self.name_of(series)),
            Term::Step(row) => format!("step {}", stamps[row]),
            Term::BrokenTrend(row) => format!("trend {}", stamps[row]),
            Term::Impulse(row) => format!("impulse {}", stamps[row]),
        }
    }
}
