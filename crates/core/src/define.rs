//! New columns from old ones.

use crate::expression::{Definition, Expression, Function};
use crate::ragged::check_values;
use crate::{Error, Frequency, Opt, Period, Ragged, Result, intraday};

impl Ragged {
    /// Adds a column, or replaces the one of its name. The rows before `start` only feed lags and changes, so a
    /// value that is undefined there is a blank and no error.
    pub(crate) fn define(&mut self, definition: &Definition, start: usize, is_continuation: bool) -> Result<()> {
        let Definition { name, expression } = definition;
        let values = Evaluation { data: self, name, start, is_continuation }.of(expression)?;
        check_values(name, &self.stamps, &values)?;
        match self.names.iter().position(|known| known == name) {
            Some(position) => self.columns[position] = values,
            None => {
                self.names.push(name.clone());
                self.columns.push(values);
            }
        }
        Ok(())
    }
}

struct Evaluation<'a> {
    data: &'a Ragged,
    name: &'a str,
    start: usize,
    is_continuation: bool,
}

impl Evaluation<'_> {
    fn of(&self, expression: &Expression) -> Result<Vec<f64>> {
        let Ragged { names, stamps, columns, .. } = self.data;
        match expression {
            Expression::Number(number) => Ok(vec![*number; stamps.len()]),
            Expression::Column(name) => match names.iter().position(|known| known == name) {
                Some(position) => Ok(columns[position].clone()),
                None => Err(Error::UnknownColumn { name: name.clone(), available: names.clone() }),
            },
            Expression::Arithmetic(sign, operands) => {
                let (left, mut right) = (self.of(&operands[0])?, self.of(&operands[1])?);
                if *sign == '/' {
                    self.exclude(&mut right, |divisor| divisor == 0.0, "divides by")?;
                }
                let operation = |(a, b): (f64, f64)| match sign {
                    '+' => a + b,
                    '-' => a - b,
                    '*' => a * b,
                    _ => a / b,
                };
                Ok(left.into_iter().zip(right).map(operation).collect())
            }
            Expression::Call(function, operand) => self.call(*function, self.of(operand)?),
            Expression::Impulse(date) | Expression::Step(date) => {
                let period = Period::parse(date, stamps[0].is_dated())?;
                let is_step = matches!(expression, Expression::Step(_));
                let is_on = |&stamp: &_| period.has_started(stamp) && (is_step || !period.has_ended(stamp));
                if !self.is_continuation && !stamps.iter().any(is_on) {
                    let (first, last) = (stamps[0], stamps[stamps.len() - 1]);
                    let message = format!("`{}` needs a row on {date}, and there is none", self.name);
                    return Err(Error::input(message, format!("give a date of the data, from {first} to {last}")));
                }
                Ok(stamps.iter().map(|stamp| f64::from(is_on(stamp))).collect())
            }
        }
    }

    fn exclude(&self, values: &mut [f64], is_undefined: impl Fn(f64) -> bool, action: &str) -> Result<()> {
        for (row, value) in values.iter_mut().enumerate().filter(|(_, value)| is_undefined(**value)) {
            if row >= self.start {
                let message = format!("`{}` {action} {value} on {}", self.name, self.data.stamps[row]);
                let help =
                    format!("change its {}, or leave the date out with {} or {}", Opt::Define, Opt::From, Opt::To);
                return Err(Error::input(message, help));
            }
            *value = f64::NAN;
        }
        Ok(())
    }

    /// Lags and changes count a series' own observations, so a holiday in one market costs no second row.
    /// They do not reach over the hours in which the market is closed.
    fn call(&self, function: Function, mut values: Vec<f64>) -> Result<Vec<f64>> {
        if function == Function::Log {
            self.exclude(&mut values, |value| value <= 0.0, "takes the logarithm of")?;
            return Ok(values.into_iter().map(f64::ln).collect());
        }
        let rows: Vec<usize> = (0..values.len()).filter(|&row| !values[row].is_nan()).collect();
        let stamps: Vec<_> = rows.iter().map(|&row| self.data.stamps[row]).collect();
        let is_intraday = Frequency::of(&stamps) == Some(Frequency::Intraday);
        let closure = if is_intraday { intraday::shortest_closure(&stamps) } else { i64::MAX };
        let is_open = |&a: &usize, &b: &usize| self.data.stamps[b].micros() - self.data.stamps[a].micros() < closure;
        let (mut result, mut sum) = (vec![f64::NAN; values.len()], 0.0);
        for session in rows.chunk_by(is_open) {
            let reach = if let Function::Lag(rows) = function { rows } else { 1 };
            for (&before, &row) in session.iter().zip(session.iter().skip(reach)) {
                let change = values[row] - values[before];
                sum += if function == Function::Rises { change.max(0.0) } else { change.min(0.0) };
                result[row] = match function {
                    Function::Lag(_) => values[before],
                    Function::Diff => change,
                    _ => sum,
                };
            }
        }
        Ok(result)
    }
}
