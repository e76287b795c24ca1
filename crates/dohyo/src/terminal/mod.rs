//! The terminal: results, progress and a person's seat. Nobody's text can send it a control sequence.

pub mod input;
pub mod output;
mod person;
mod screen;

pub use person::Person;
pub use screen::{Display, Screen};
