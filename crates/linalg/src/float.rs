//! Single or double precision, for the products that take most of a simulation's time.

use crate::batch::{Lanes, Singles, Vector};
use crate::{MatMut, MatRef, blocked};

/// `f32` or `f64`. Its products are compiled here, once for the whole workspace.
pub trait Float: faer::traits::RealField + Copy + 'static {
    /// As many of them as fill the space of one [`Lanes`].
    type Vector: Vector;

    /// Whether it is `f32`.
    const IS_SINGLE: bool = size_of::<Self>() < size_of::<f64>();

    /// The nearest to `value`.
    fn rounded(value: f64) -> Self;

    /// The same number in double precision.
    fn widened(self) -> f64;

    /// Adds X'X to the lower triangle of `gram`.
    fn add_gram(gram: MatMut<'_, Self>, x: MatRef<'_, Self>);

    /// Adds `left`·`right` to `target`.
    fn add_product(target: MatMut<'_, Self>, left: MatRef<'_, Self>, right: MatRef<'_, Self>);
}

macro_rules! float {
    ($float:ty, $vector:ty) => {
        impl Float for $float {
            type Vector = $vector;

            #[inline(always)]
            fn rounded(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn widened(self) -> f64 {
                self.into()
            }

            #[inline(never)]
            fn add_gram(gram: MatMut<'_, Self>, x: MatRef<'_, Self>) {
                blocked::add_scaled_gram(gram, x, 1.0);
            }

            #[inline(never)]
            fn add_product(target: MatMut<'_, Self>, left: MatRef<'_, Self>, right: MatRef<'_, Self>) {
                blocked::add_wide_product(target, left, right, 1.0);
            }
        }
    };
}

float!(f32, Singles);
float!(f64, Lanes);
