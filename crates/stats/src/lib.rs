//! Statistics for reports. No I/O.

mod rate;

pub use rate::{Rate, Tally};
