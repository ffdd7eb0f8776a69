//! What is read off the coefficients, each with its gradient for the delta method.

use crate::equation::Equation;
use crate::variables::Role;
use coint_linalg::{Mat, dot};

/// A function of the coefficients.
#[derive(Debug, Clone)]
pub(crate) struct Effect {
    pub value: f64,
    pub gradient: Vec<f64>,
}

impl Effect {
    fn minus(&self, other: &Self) -> Self {
        let gradient = self.gradient.iter().zip(&other.gradient).map(|(a, b)| a - b).collect();
        Self { value: self.value - other.value, gradient }
    }

    /// The gradients as the columns of a matrix.
    pub fn gradients(effects: &[Self]) -> Mat<f64> {
        Mat::from_fn(effects[0].gradient.len(), effects.len(), |i, j| effects[j].gradient[i])
    }
}

/// The effects that a model has at any orders, or what is known of each.
pub(crate) struct Effects<T> {
    /// The coefficient of the level of each series. The first is the adjustment.
    pub levels: Vec<T>,
    pub slopes: Vec<T>,
    /// The constant and the trend of the long run.
    pub deterministic: Vec<T>,
    /// For each asymmetric regressor, rises less falls: in the coefficient of the level, and in the sum over the changes.
    pub asymmetries: Vec<[T; 2]>,
    /// The multipliers of each regressor, and then those of rises less falls, at each step.
    pub multipliers: Vec<Vec<T>>,
}

impl<T> Effects<T> {
    /// `function` of each, always in the same order.
    pub fn map<U>(self, mut function: impl FnMut(T) -> U) -> Effects<U> {
        Effects {
            levels: self.levels.into_iter().map(&mut function).collect(),
            slopes: self.slopes.into_iter().map(&mut function).collect(),
            deterministic: self.deterministic.into_iter().map(&mut function).collect(),
            asymmetries: self.asymmetries.into_iter().map(|pair| pair.map(&mut function)).collect(),
            multipliers: self.multipliers.into_iter().map(|own| own.into_iter().map(&mut function).collect()).collect(),
        }
    }

    /// All of them in that order.
    pub fn into_vec(self) -> Vec<T> {
        let mut all = vec![];
        self.map(|own| all.push(own));
        all
    }
}

impl Equation<'_> {
    fn linear(&self, weight: impl Fn(usize, Role) -> f64) -> Effect {
        let gradient: Vec<f64> = self.roles.iter().enumerate().map(|(i, &role)| weight(i, role)).collect();
        Effect { value: dot(&gradient, &self.coefficients), gradient }
    }

    /// The coefficient of one column before centring, which moves only the constant.
    fn coefficient(&self, column: usize) -> Effect {
        let is_constant = matches!(self.roles[column], Role::Fixed(term) if Some(term) == self.design.constant());
        self.linear(|i, role| {
            f64::from(i == column) - f64::from(is_constant) * self.variables.centre(self.design, role)
        })
    }

    /// The coefficients of all columns.
    pub fn raw_coefficients(&self) -> Vec<Effect> {
        (0..self.roles.len()).map(|column| self.coefficient(column)).collect()
    }

    /// −θ/ρ for the coefficient θ of a column.
    fn long_run(&self, column: usize) -> Effect {
        let (Effect { value, gradient }, adjustment) = (self.coefficient(column), self.adjustment());
        let mut gradient: Vec<f64> = gradient.iter().map(|slope| -slope / adjustment).collect();
        gradient[self.roles.len() - 1] += value / (adjustment * adjustment);
        Effect { value: -value / adjustment, gradient }
    }

    /// Σᵢ ωᵢ of one regressor. At order 0 its level is x_{t−1} + Δx_t, so ω₀ = θ.
    fn short_run(&self, series: usize) -> Effect {
        self.linear(|_, role| {
            f64::from(
                matches!(role, Role::Change { series: own, .. } | Role::Level { series: own, lag: 0 } if own == series),
            )
        })
    }

    /// The path of y after one regressor has risen by 1 for good, in step 0.
    ///
    /// With z_h the columns on that path, Δy_h = b'z_h. So its gradient is z_h, and what the gradients of the earlier y
    /// feed back.
    fn multipliers(&self, regressor: usize, horizon: usize) -> Vec<Effect> {
        let rest = Effect { value: 0.0, gradient: vec![0.0; self.roles.len()] };
        let (mut levels, mut changes) = (Vec::<Effect>::new(), Vec::<Effect>::new());
        for step in 0..=horizon {
            let mut change = rest.clone();
            for (column, (&role, coefficient)) in self.roles.iter().zip(&self.coefficients).enumerate() {
                let (input, fed_back) = match role {
                    Role::Level { series: 0, lag } if lag <= step => {
                        (levels[step - lag].value, Some(&levels[step - lag]))
                    }
                    Role::Change { series: 0, lag } if lag <= step => {
                        (changes[step - lag].value, Some(&changes[step - lag]))
                    }
                    Role::Level { series, lag } => (f64::from(series == regressor && lag <= step), None),
                    Role::Change { series, lag } => (f64::from(series == regressor && lag == step), None),
                    Role::Fixed(_) => continue,
                };
                change.value += coefficient * input;
                change.gradient[column] += input;
                if let Some(earlier) = fed_back {
                    change.gradient.iter_mut().zip(&earlier.gradient).for_each(|(own, by)| *own += coefficient * by);
                }
            }
            let before = levels.last().unwrap_or(&rest);
            let gradient = before.gradient.iter().zip(&change.gradient).map(|(a, b)| a + b).collect();
            levels.push(Effect { value: before.value + change.value, gradient });
            changes.push(change);
        }
        levels
    }

    /// The effects of an equation that has all levels, with multipliers up to `horizon`.
    pub fn effects(&self, horizon: usize) -> Effects<Effect> {
        let (levels, splits) = (self.regressor_levels(), self.variables.splits.iter().map(|(_, rises)| *rises));
        let mut multipliers: Vec<_> = (1..self.orders.len()).map(|series| self.multipliers(series, horizon)).collect();
        for rises in splits.clone() {
            multipliers.push(multipliers[rises - 1].iter().zip(&multipliers[rises]).map(|(a, b)| a.minus(b)).collect());
        }
        let asymmetry = |rises: usize| {
            let [up, down] = [rises, rises + 1].map(|series| self.coefficient(levels.start + series - 1));
            [up.minus(&down), self.short_run(rises).minus(&self.short_run(rises + 1))]
        };
        Effects {
            levels: std::iter::once(levels.end).chain(levels.clone()).map(|column| self.coefficient(column)).collect(),
            slopes: levels.clone().map(|column| self.long_run(column)).collect(),
            deterministic: self.deterministic().into_iter().map(|column| self.long_run(column)).collect(),
            asymmetries: splits.map(asymmetry).collect(),
            multipliers,
        }
    }
}
