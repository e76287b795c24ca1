//! Plays the matches of any game under a cap. It is given a rulebook, seats and hooks, and imports no game.

pub(crate) mod budget;
pub(crate) mod gate;
mod match_runner;
pub(crate) mod process_lock;
mod runner;
pub(crate) mod structured_caller;

pub(crate) use runner::{Runner, RunnerRole};
