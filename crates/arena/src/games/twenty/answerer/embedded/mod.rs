//! Gives the embedded answerer its two models, each loaded when it is first needed.

#[cfg_attr(not(feature = "local"), path = "absent.rs")]
mod models;

use std::sync::LazyLock;

use dohyo_game::fingerprint;
use dohyo_twenty::embedded::{self, EmbeddedAnswer};
pub use models::vector_file;
use tokio::sync::Semaphore;

use super::case::{Case, Raw};
use crate::{Audience, Error, Result, engine::gate::Halt};

/// Questions that may wait for the models. More would wait longer than a player will.
const LONGEST_QUEUE: usize = 8;

/// Changes whenever the same question could get another answer.
pub(crate) fn edition() -> &'static str {
    static EDITION: LazyLock<String> = LazyLock::new(|| {
        fingerprint(&(embedded::phrasings().concat() + embedded::grammar_source() + env!("CARGO_PKG_VERSION")))
    });
    &EDITION
}

pub(crate) struct EmbeddedModels {
    models: models::Models,
    queue: Semaphore,
    /// One question uses every core, so they run one at a time.
    turn: Semaphore,
}

impl EmbeddedModels {
    pub(crate) fn new(audience: &Audience) -> EmbeddedModels {
        EmbeddedModels {
            models: models::Models::new(audience),
            queue: Semaphore::new(LONGEST_QUEUE),
            turn: Semaphore::new(1),
        }
    }

    pub(crate) async fn download(&self) -> Result<()> {
        self.models.download().await
    }

    /// Meanwhile, a question that needs the models waits for them.
    pub(crate) async fn load(&self) -> Result<()> {
        self.models.load_all().await
    }

    /// Downloads and loads both models. Meanwhile, a question that needs them is rejected and does not wait.
    pub(crate) async fn warm_up(&self) -> Result<()> {
        let _whole_queue = self.queue.acquire_many(LONGEST_QUEUE as u32).await;
        self.load().await
    }

    pub(crate) async fn read(&self, case: &Case<'_>) -> std::result::Result<Raw, Halt> {
        let lexicon = case.bank.lexicon();
        let EmbeddedAnswer { probabilities, basis } = match embedded::read_by_rule(case.question, case.word, lexicon) {
            Some(reading) => reading,
            None => {
                let _place = self.queue.try_acquire().map_err(|_| Halt::Busy)?;
                let _turn = self.turn.acquire().await;
                embedded::read_by_models(case.question, case.word, lexicon, &self.models)
                    .await
                    .map_err(Error::Failed)?
            }
        };
        Ok(Raw { probabilities, basis: Some(basis) })
    }
}
