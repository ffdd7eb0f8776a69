//! The reproducible Monte Carlo driver of coint.
//!
//! Every bootstrap, placebo, scan and table runs on [`Run`]. Each batch of draws has its own random
//! stream and results are consumed in order, so a seed gives the same bytes at any number of threads,
//! after a resumed checkpoint, and from merged shards.

mod box_muller;
mod brownian;
mod builtin;
mod checkpoint;
mod checkpoint_file;
mod critical_values;
mod driver;
mod law;
mod p_value;
mod plan;
mod random;
mod scales;
mod stream;
mod surface;
mod tabulate;
mod tabulated;
mod tally;

pub use box_muller::fill_normal;
pub use brownian::BrownianMoments;
pub use builtin::{BuiltIn, GRID};
pub use checkpoint::{Shard, merge};
pub use checkpoint_file::is_checkpoint;
pub use critical_values::{CriticalValues, Provenance, QuantileRow, TailRow};
pub use driver::{DEFAULT_SEED, Progress, Run, Sampler, Stack, Worker};
pub use law::{Law, normal_quantile, normal_sf};
pub use p_value::{
    MOST_DRAWS, bootstrap_each, bootstrap_test, bootstrap_tests, check_draws, chi_squared_sf, draws_for, f_sf,
    quantile_of_sorted,
};
pub use plan::{Identity, Plan};
pub use random::{Rng, fill_signs, normal, sign_flipped, sign_lanes};
pub use scales::Scales;
pub use stream::Stream;
pub use surface::{Surface, weighted_fit};
pub use tabulate::{Family, Tabulation};
pub use tabulated::Tabulated;
pub use {rand, statrs};
