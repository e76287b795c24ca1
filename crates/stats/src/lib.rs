//! Statistics for reports. No I/O.

mod calibration;
mod mean;
mod rate;
mod ratings;

pub use calibration::{Bin, Calibration};
pub use mean::Mean;
pub use rate::{Rate, Tally};
pub use ratings::{Meeting, Rating, Ratings};

const Z_95: f64 = 1.959_963_984_540_054;
