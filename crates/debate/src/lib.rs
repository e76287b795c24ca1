//! The rules of a judged debate. No I/O, and no way to learn which model spoke.

mod ballot;
mod rules;
mod settings;

pub use ballot::{Ballot, Vote, Winner, decision, votes};
pub use rules::Debate;
pub use settings::{DebateSettings, Prompts, Side, Speech, Terms};

/// The names of a debate's steps in the journal.
pub mod step {
    pub use dohyo_game::SPEECH;
    pub const VERDICT: &str = "verdict";
    /// The same judge again, with the labels A and B changed round.
    pub const SWAPPED_VERDICT: &str = "swapped_verdict";
}

/// `number` counts from 0.
pub fn judge_seat(number: usize) -> dohyo_game::Seat {
    dohyo_game::Seat::new(format!("Judge-{}", number + 1))
}
