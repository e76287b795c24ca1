//! The daily game's tables.

mod days;
mod disputes;
mod figures;
mod games;
mod players;
mod spending;
mod turns;

pub use days::{Schedule, ScheduledDay};
pub use disputes::{DisputeFilter, NewDispute, StoredDispute};
pub use figures::{DayFigures, Departure};
pub use games::StoredGame;
pub use players::{Account, StoredPlayer};
pub use spending::{Allowance, Overdrawn};
pub(crate) use turns::Turns;
pub use turns::{Appended, NewTurn, Served, Situation};
