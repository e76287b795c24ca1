//! The daily game's tables.

mod days;
mod disputes;
mod figures;
mod games;
mod players;
mod spending;

pub use days::{Schedule, ScheduledDay};
pub use disputes::{DisputeFilter, NewDispute, StoredDispute};
pub use figures::{DayFigures, Departure};
pub use games::{Appended, NewTurn, Served, StoredGame};
pub use players::{Account, StoredPlayer};
pub use spending::{Allowance, Overdrawn};
