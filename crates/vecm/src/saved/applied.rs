//! A saved model on new rows.

use super::alignment::Aligned;
use super::{Recipe, SavedModel, System};
use crate::series::{numbered, spreads};
use crate::{Forecast, Outlook};
use coint_core::{
    Array, Code, Error, Gaps, Level, Missing, Opt, Panel, Period, Preparation, Ragged, Result, Sample, Source, Stamp,
    Warning, ensure,
};
use coint_linalg::Mat;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A saved model, or the file that holds one.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ModelSource {
    /// The file.
    File(PathBuf),
    /// The model.
    Held(SavedModel),
}

/// The settings with which a [`SavedModel`] is taken to new data.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Apply {
    /// The model.
    pub model: Option<ModelSource>,
    /// The number of steps of the forecasts.
    pub horizon: usize,
    /// The chance of any false alarm, however long the watch; and one less the coverage of the forecasts.
    pub level: Level,
    /// Future paths of some series, each as `NAME = 4, 4.5, 5`.
    pub path: Vec<String>,
}

impl Default for Apply {
    fn default() -> Self {
        Self { model: None, horizon: Outlook::default().horizon, level: Level::default(), path: vec![] }
    }
}

/// Where one relation stands.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct WatchedRelation {
    /// The relation as an equation.
    pub relation: String,
    /// The last date on which its series have values.
    pub date: Stamp,
    /// Its z-score on that date.
    pub z_score: f64,
    /// Its half-life in the fitted model, in rows.
    pub half_life: Option<f64>,
    /// The number of rows after the model's sample.
    pub new_rows: usize,
    /// The first date of the data, if that leaves dates after the sample unseen.
    pub unseen_until: Option<Stamp>,
    /// The least level at which it would have set off the alarm so far.
    pub p_value: f64,
    /// The first date at which it had broken.
    pub alarm: Option<Stamp>,
}

/// The forecasts of the members of one basket.
#[derive(Debug, Clone, PartialEq, Serialize, schemars::JsonSchema)]
pub struct BasketForecast {
    /// The members.
    pub columns: Vec<String>,
    /// Their forecasts.
    #[serde(flatten)]
    pub forecast: Forecast,
}

/// A [`SavedModel`] on new rows. Nothing is estimated again, and no value depends on a later row.
///
/// The alarm is a sequential test of whether each spread still returns to its mean. It bets on the signs of the
/// spread's surprises, so a change in volatility does not set it off.
#[derive(Debug, Clone, Serialize, schemars::JsonSchema)]
pub struct Applied {
    /// The first date after the model's own sample at which some relation had broken.
    pub alarm: Option<Stamp>,
    /// Where each relation stands.
    pub relations: Vec<WatchedRelation>,
    /// The dates of the data.
    pub dates: Vec<Stamp>,
    /// The spreads, by date and relation. That of a basket is blank where a member is.
    #[serde(with = "Array")]
    pub spreads: Mat<f64>,
    /// The spreads in the standard deviations of the fitted sample, from its mean.
    #[serde(with = "Array")]
    pub z: Mat<f64>,
    /// The forecasts from the last row, if the model is one system.
    pub forecast: Option<Forecast>,
    /// The forecasts of each basket, if it has several.
    pub basket_forecasts: Vec<BasketForecast>,
    /// The last date that the model was fitted on.
    pub fitted_to: Stamp,
    /// The chance of any false alarm.
    pub level: Level,
    /// The data.
    pub sample: Sample,
    /// What the reader should know besides.
    pub warnings: Vec<Warning>,
    /// The modelled series of each system.
    #[serde(skip)]
    pub(crate) series: Vec<Panel>,
}

/// One system on the new rows.
struct Followed {
    dates: Vec<Stamp>,
    /// The spread and the z-score of each relation.
    values: Vec<[Vec<f64>; 2]>,
    relations: Vec<WatchedRelation>,
    forecast: Forecast,
    series: Panel,
}

impl Recipe {
    /// With what the user states of the new data. The logarithms are left to the caller.
    fn preparation(&self, columns: Vec<String>, stated: &Preparation) -> Result<Preparation> {
        let conflicts = [
            (
                Opt::Columns,
                !stated.columns.is_empty() && columns.iter().any(|own| !coint_core::matches_any(&stated.columns, own)),
            ),
            (Opt::Log, stated.log && !self.log),
            (Opt::Resample, self.resample.zip(stated.resample).is_some_and(|(own, other)| own != other)),
        ];
        if let Some((option, _)) = conflicts.iter().find(|(_, differs)| *differs) {
            return Err(Error::usage(
                format!("{option} differs from what the model was fitted with"),
                "leave it out; the model has its own",
            ));
        }
        let further = stated.define.iter().filter(|own| !self.define.contains(own));
        Ok(Preparation {
            field: stated.field.clone().or_else(|| self.field.clone()),
            define: further.chain(&self.define).cloned().collect(),
            columns,
            // Row numbers start again in each file.
            from: self.from.clone().filter(|from| Period::parse(from, true).is_ok()),
            to: stated.to.clone(),
            resample: self.resample.or(stated.resample),
            missing: if stated.missing == Missing::default() { self.missing } else { stated.missing },
            is_continuation: true,
            ..Preparation::default()
        })
    }
}

impl Apply {
    /// Takes the settings' own model to `source`. Of `data`, `from` only limits the rows that are shown.
    pub fn run(&self, data: &Preparation, source: &dyn Source) -> Result<Applied> {
        match &self.model {
            Some(ModelSource::File(path)) => self.of(&SavedModel::load(path)?, data, source),
            Some(ModelSource::Held(model)) => self.of(model, data, source),
            None => Err(Error::usage("there is no model to apply", format!("name its file with {}", Opt::Model))),
        }
    }

    /// The same for any `model`.
    pub fn of(&self, model: &SavedModel, data: &Preparation, source: &dyn Source) -> Result<Applied> {
        let SavedModel { data: recipe, systems } = model;
        let mut columns: Vec<String> = vec![];
        systems
            .iter()
            .flat_map(|own| own.layout.columns())
            .for_each(|name| columns.extend((!columns.contains(&name)).then_some(name)));
        let mut preparation = recipe.preparation(columns, data)?;
        preparation.from.take_if(|_| !systems[0].start.is_dated());
        let mut ragged = preparation.ragged(source)?;
        let sample = ragged.sample();
        if sample.log && !recipe.log {
            return Err(Error::input(
                "the data is in logarithms, and the model is not",
                "give the series as they were fitted",
            ));
        }
        let unlogged = &systems[0].layout.exog;
        if recipe.log && !sample.log {
            ragged = ragged.log(unlogged)?;
        }
        if systems.len() > 1 && !self.path.is_empty() {
            return Err(Error::usage(
                format!("{} needs one model, and this file has several baskets", Opt::Path),
                "add the path as rows past the end of the data",
            ));
        }
        let (mut warnings, relations) = (vec![], systems.iter().map(|own| own.relations.len()).sum::<usize>());
        let mut followed = vec![];
        for system in systems {
            // A basket keeps the dates on which all of its members have a value, as it did in the scan.
            let missing = if systems.len() > 1 && preparation.missing == Missing::default() {
                Missing::Drop
            } else {
                preparation.gap_rule()
            };
            let panel = members(&ragged, system)?.complete_with_scenario(missing)?.with_paths(&self.path, unlogged)?;
            let aligned = Aligned::new(system, &panel, preparation.has_running_sums(), &mut warnings)?;
            if systems.len() == 1 {
                warnings.splice(
                    ..0,
                    panel.notes().iter().cloned().chain(crate::conditional::notes(&aligned.design, self.horizon)),
                );
            }
            followed.push(self.follow(system, &aligned, relations, &mut warnings)?);
        }
        let warnings = Warning::merged([if systems.len() > 1 { ragged.notes() } else { &[] }, &warnings[..]]);
        self.gathered(model, followed, data.from.as_deref(), ragged.names(), warnings)
    }

    /// The level is shared among so many `relations`.
    fn follow(
        &self,
        system: &System,
        aligned: &Aligned,
        relations: usize,
        warnings: &mut Vec<Warning>,
    ) -> Result<Followed> {
        let (Aligned { design, lead, first_new, is_joined }, equations) = (aligned, system.equations());
        let (stamps, rows, count) = (design.series().stamps(), system.layout.rows, system.root.nrows());
        ensure(Opt::Horizon, self.horizon, 0..=crate::responses::longest_horizon(count))?;
        let (spreads, leverages) = (spreads(design, &system.beta), system.equilibrium.leverages(design, rows));
        let (gaps, mut values, mut watched) = (Gaps::of_closures(stamps), vec![], vec![]);
        for (j, relation) in system.relations.iter().enumerate() {
            let scores = relation.scale.scores(spreads.col_as_slice(j), design.origin());
            let evidence = relation.watch.evidence(&scores, &leverages, &gaps, *first_new, rows);
            let broken = evidence.iter().position(|value| value * self.level.get() >= relations as f64);
            if relation.watch.pull == 0.0 {
                let message = format!("{} did not revert in its own sample, so it has no alarm", relation.written);
                warnings.push(Warning::new(Code::Approximate, message));
            }
            watched.push(WatchedRelation {
                relation: relation.written.clone(),
                date: stamps[stamps.len() - 1],
                z_score: scores[scores.len() - 1],
                half_life: relation.half_life,
                new_rows: evidence.len(),
                unseen_until: (*first_new == 0).then(|| stamps[0]),
                p_value: (relations as f64 / evidence.iter().copied().fold(1.0, f64::max)).min(1.0),
                alarm: broken.map(|row| stamps[first_new + row]),
            });
            values.push([&spreads.col_as_slice(j)[*lead..], &scores[*lead..]].map(<[f64]>::to_vec));
        }
        let (residuals, mut law) = (equations.residuals(design), system.forecast_law.clone());
        let seen: Vec<usize> = design.observed().filter(|t| !is_joined || t + design.lags() >= *first_new).collect();
        law.update(&Mat::from_fn(seen.len(), count, |t, j| residuals[(seen[t], j)]), &system.root, !is_joined);
        let added = crate::forecast::added_variances(&equations.dynamics(design), &system.root, self.horizon);
        let forecast = Forecast::under(&law, design, equations, &system.root, added, self.level);
        let numbers = [&forecast.lower, &forecast.upper].into_iter().flatten().chain(values.iter().flatten());
        if !numbers.flatten().all(|value| value.is_finite()) {
            return Err(Error::input(
                "the model explodes on this data",
                format!("use a shorter {}, or fit it again", Opt::Horizon),
            ));
        }
        Ok(Followed {
            dates: stamps[*lead..].to_vec(),
            values,
            relations: watched,
            forecast,
            series: design.series().clone(),
        })
    }

    fn gathered(
        &self,
        model: &SavedModel,
        followed: Vec<Followed>,
        from: Option<&str>,
        names: &[String],
        warnings: Vec<Warning>,
    ) -> Result<Applied> {
        let mut dates: Vec<Stamp> = followed.iter().flat_map(|own| own.dates.iter().copied()).collect();
        dates.sort();
        dates.dedup();
        let (start, end) = (dates[0], dates[dates.len() - 1]);
        let sample = Sample {
            columns: names.to_vec(),
            rows: dates.len(),
            start,
            end,
            frequency: model.systems[0].frequency,
            log: model.data.log,
        };
        if let Some(from) = from {
            dates.drain(..Period::parse(from, start.is_dated())?.first_row(&dates));
        }
        if dates.is_empty() {
            return Err(Error::input(
                format!("the data has no date from {} on", from.unwrap_or_default()),
                format!("it runs from {start} to {end}"),
            ));
        }
        let relations: Vec<WatchedRelation> = followed.iter().flat_map(|own| own.relations.clone()).collect();
        let [spreads, z] = [0, 1].map(|kind| {
            let mut matrix = Mat::full(dates.len(), relations.len(), f64::NAN);
            let columns =
                followed.iter().flat_map(|own| own.values.iter().map(move |values| (&own.dates, &values[kind])));
            for (j, (own, values)) in columns.enumerate() {
                let rows =
                    own.iter().zip(values).filter_map(|(date, value)| Some((dates.binary_search(date).ok()?, value)));
                rows.for_each(|(t, value)| matrix[(t, j)] = *value);
            }
            matrix
        });
        let of_basket =
            |own: &Followed| BasketForecast { columns: own.series.names().to_vec(), forecast: own.forecast.clone() };
        Ok(Applied {
            alarm: relations.iter().filter_map(|own| own.alarm).min(),
            relations,
            dates,
            spreads,
            z,
            forecast: (followed.len() == 1).then(|| followed[0].forecast.clone()),
            basket_forecasts: followed.iter().filter(|_| followed.len() > 1).map(of_basket).collect(),
            fitted_to: model.systems.iter().map(System::end).max().unwrap_or(end).like(end),
            level: self.level,
            sample,
            warnings,
            series: followed.into_iter().map(|own| own.series).collect(),
        })
    }
}

/// The series of one system, without copying the others.
fn members(ragged: &Ragged, system: &System) -> Result<Ragged> {
    let position = |name: &String| {
        let known = ragged.names().iter().position(|own| own == name);
        known.ok_or_else(|| Error::UnknownColumn { name: name.clone(), available: ragged.names().to_vec() })
    };
    Ok(ragged.take(&system.layout.columns().iter().map(position).collect::<Result<Vec<_>>>()?))
}

impl Applied {
    /// The names of its tables.
    pub const TABLES: &str = "relations forecast spreads z";
    /// The names of its plots.
    pub const FIGURES: &str = "z forecast";

    /// The spreads as a panel. That of a basket is NaN where a member is blank.
    pub fn spread_panel(&self) -> Panel {
        Panel::derived(&self.dates, numbered("spread", self.relations.len()), self.spreads.as_ref())
    }

    /// The z-scores, likewise.
    pub fn z_panel(&self) -> Panel {
        Panel::derived(&self.dates, numbered("z", self.relations.len()), self.z.as_ref())
    }
}
