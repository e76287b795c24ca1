//! Twenty questions: the bank, the answerer, and the means to measure and mend them.

mod answerer;
mod bank;
mod drafting;
mod embedded;
mod engine;
mod evaluation;
mod guessing;
mod guessing_report;
mod preview;
mod session;
mod sweep;
mod upkeep;
mod word_table;
mod words;

pub use answerer::{Answered, Source};
pub(crate) use answerer::{Answerer, Case};
pub use bank::Bank;
pub use dohyo_store::AliasCandidate;
pub use drafting::Filled;
pub use embedded::vector_file;
pub use evaluation::{EvalReport, Trial, read_examples, scores_table};
pub use guessing::{FinishedGame, GuessingSettings, RevealedWord};
pub use guessing_report::GuessingReport;
pub use preview::{Change, Preview};
pub use session::{Failures, Session};
pub use sweep::Sweep;
pub use upkeep::{CachePage, Pin};
pub use words::{Imported, read_word};

use crate::Error;

impl From<dohyo_twenty::QuestionError> for Error {
    fn from(error: dohyo_twenty::QuestionError) -> Error {
        Error::Usage(error.to_string())
    }
}

/// For names of languages and answers that Dohyo stored itself.
pub(crate) fn stored<T: std::str::FromStr<Err = String>>(name: &str) -> crate::Result<T> {
    name.parse().map_err(|problem| dohyo_store::StoreError::Unreadable(problem).into())
}
