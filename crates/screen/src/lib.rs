//! Basket scans and rolling windows for coint.

mod half_life;
mod rolling;
mod scan;

pub use rolling::{Rolling, Window, Windows};
pub use scan::{
    Basket, BasketClass, Delisting, Discoveries, FollowedBasket, Holdout, Picked, Scan, ScanMethod, Walk, WalkStep,
    WalkTotals,
};
