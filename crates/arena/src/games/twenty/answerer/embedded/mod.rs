//! Gives the embedded answerer its models, each loaded when it is first needed.

#[cfg(not(feature = "local"))]
mod absent;
#[cfg(feature = "local")]
mod large;
#[cfg(feature = "local")]
mod light;

use std::sync::{
    Arc, LazyLock, OnceLock,
    atomic::{AtomicBool, Ordering::Relaxed},
};

#[cfg(not(feature = "local"))]
use absent::{self as large, self as light};
use dohyo_game::{Lang, fingerprint};
use dohyo_twenty::{
    HouseRules, Word,
    embedded::{self, EmbeddedAnswer, Inquiry},
};
pub(crate) use large::Large;
pub use light::vector_file;
use serde_json::{Value, json};
use tokio::sync::{Mutex, Semaphore, SemaphorePermit};

use super::case::{Case, Raw};
use crate::{Audience, Error, Progress, Result, engine::gate::Halt};

/// Questions that may wait for the models. More would wait longer than a player will.
const LONGEST_QUEUE: usize = 8;
const LONGEST_LARGE_QUEUE: usize = 24;

/// Changes whenever the same question could get another answer.
fn edition() -> &'static str {
    static EDITION: LazyLock<String> = LazyLock::new(|| {
        fingerprint(&(embedded::phrasings().concat() + embedded::grammar_source() + env!("CARGO_PKG_VERSION")))
    });
    &EDITION
}

/// The sentence encoder and the inference model.
pub(crate) struct LightAnswerer {
    models: light::Models,
    queue: Semaphore,
    /// One question uses every core, so they run one at a time.
    turn: Semaphore,
}

impl LightAnswerer {
    pub(crate) fn new(audience: &Audience) -> LightAnswerer {
        LightAnswerer {
            models: light::Models::new(audience),
            queue: Semaphore::new(LONGEST_QUEUE),
            turn: Semaphore::new(1),
        }
    }

    /// All that decides its answer.
    pub(crate) fn decisive(case: &Case<'_>) -> Value {
        json!([edition(), case.word, case.question.lang, case.question.folded])
    }

    pub(crate) async fn download(&self) -> Result<()> {
        self.models.download().await
    }

    /// Meanwhile, a question that needs the models waits for them.
    pub(crate) async fn load(&self) -> Result<()> {
        self.models.load_all().await
    }

    /// Runs `work`. Meanwhile, a question that needs the models is rejected and does not wait.
    pub(crate) async fn closed_during<T>(&self, work: impl Future<Output = T>) -> T {
        let _whole_queue = self.queue.acquire_many(LONGEST_QUEUE as u32).await;
        work.await
    }

    async fn take_turn(&self) -> Option<[SemaphorePermit<'_>; 2]> {
        Some([self.queue.try_acquire().ok()?, self.turn.acquire().await.ok()?])
    }

    /// Frees the inference model for good. A question that is still to come would load it again, so it is rejected.
    async fn retire(&self) {
        let _last_turn = self.turn.acquire().await;
        self.turn.close();
        self.models.unload_reasoner().await;
    }

    pub(crate) async fn read(&self, case: &Case<'_>) -> std::result::Result<Raw, Halt> {
        let lexicon = case.bank.lexicon();
        let EmbeddedAnswer { probabilities, basis } = match embedded::read_by_rule(case.question, case.word, lexicon) {
            Some(reading) => reading,
            None => {
                let _turn = self.take_turn().await.ok_or(Halt::Busy)?;
                embedded::read_by_models(case.question, case.word, lexicon, &self.models)
                    .await
                    .map_err(Error::Failed)?
            }
        };
        Ok(Raw { probabilities, basis: Some(basis) })
    }
}

/// The language model, with the light answerer's sentence encoder.
pub(crate) struct LargeAnswerer {
    pub light: Arc<LightAnswerer>,
    audience: Audience,
    model: OnceLock<Large>,
    loading: Mutex<()>,
    /// A question does not try to load the model: it could not be had, or a site is getting it.
    is_left_to_stand_in: AtomicBool,
    queue: Semaphore,
}

impl LargeAnswerer {
    pub(crate) fn new(audience: &Audience) -> LargeAnswerer {
        LargeAnswerer {
            light: Arc::new(LightAnswerer::new(audience)),
            audience: audience.clone(),
            model: OnceLock::new(),
            loading: Mutex::default(),
            is_left_to_stand_in: AtomicBool::new(false),
            queue: Semaphore::new(LONGEST_LARGE_QUEUE),
        }
    }

    pub(crate) fn decisive(case: &Case<'_>) -> Value {
        static FITTED: LazyLock<String> = LazyLock::new(|| fingerprint(embedded::fitted_sources().concat()));
        let rules = case.rules.concerning(case.question, case.bank.lexicon().cues(case.question));
        json!([LightAnswerer::decisive(case), *FITTED, Vec::from_iter(rules)])
    }

    /// From now on only [`LargeAnswerer::load`] gets the model, and until it has, the light answerer stands in.
    pub(crate) fn leave_to_stand_in(&self) {
        self.is_left_to_stand_in.store(true, Relaxed);
    }

    pub(crate) fn is_stood_in_for(&self) -> bool {
        self.model.get().is_none() && self.is_left_to_stand_in.load(Relaxed)
    }

    pub(crate) async fn load(&self) -> Result<&Large> {
        let model = Large::load(&self.audience).await?;
        self.light.models.load_encoder().await?;
        self.light.retire().await;
        Ok(self.model.get_or_init(|| model))
    }

    /// Loads the model if this machine can have it. If not, it says why, once.
    pub(crate) async fn model(&self) -> Result<Option<&Large>> {
        let _only_loader = self.loading.lock().await;
        if self.model.get().is_some() || self.is_stood_in_for() {
            return Ok(self.model.get());
        }
        let loading = async {
            Large::check_memory()?;
            self.audience.watcher.expect_download(Large::missing_bytes(&self.audience).await?);
            self.load().await
        };
        match loading.await {
            Err(error) if self.audience.interrupt.is_cancelled() => Err(error),
            Err(error) => {
                self.leave_to_stand_in();
                self.audience.watcher.see(Progress::Warning(&format!("the light answerer stands in: {error}")));
                Ok(None)
            }
            Ok(model) => Ok(Some(model)),
        }
    }

    /// Reads ahead, so that the first question about the word is as quick as the rest.
    pub(crate) async fn prepare(&self, word: &Word, rules: &HouseRules) -> Result<()> {
        let Some(model) = self.model.get() else { return Ok(()) };
        embedded::prepare(word, rules, model).await.map_err(Error::Failed)
    }

    pub(crate) async fn prepare_translation(&self, langs: &[Lang]) -> Result<()> {
        let Some(model) = self.model.get() else { return Ok(()) };
        embedded::prepare_translation(langs, model).await.map_err(Error::Failed)
    }

    fn inquiry<'a>(case: &Case<'a>) -> Inquiry<'a> {
        Inquiry::new(case.question, case.word, case.bank.lexicon(), case.rules)
    }

    pub(crate) async fn can_answer(&self, case: &Case<'_>) -> Result<bool> {
        Ok(self.model.get().is_some() || Self::inquiry(case).settled().is_some() || self.model().await?.is_some())
    }

    /// Only after [`LargeAnswerer::can_answer`].
    pub(crate) async fn read(&self, case: &Case<'_>) -> std::result::Result<Raw, Halt> {
        let inquiry = Self::inquiry(case);
        let EmbeddedAnswer { probabilities, basis } = match inquiry.settled() {
            Some(reading) => reading,
            None => {
                let (_place, model) = self.queue.try_acquire().ok().zip(self.model.get()).ok_or(Halt::Busy)?;
                inquiry.answer(&self.light.models, model).await.map_err(Error::Failed)?
            }
        };
        Ok(Raw { probabilities, basis: Some(basis) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::progress::Log;

    #[tokio::test]
    async fn the_stand_in_finishes_its_queue_before_it_retires_and_takes_no_question_after() {
        let audience = Audience { watcher: Arc::new(Log), person: None, interrupt: Default::default() };
        let light = LightAnswerer::new(&audience);
        let (running, gets_a_turn) = (light.take_turn().await, async || light.take_turn().await.is_some());
        let (earlier, (), later, ()) =
            tokio::join!(biased; gets_a_turn(), light.retire(), gets_a_turn(), async { drop(running) });
        assert_eq!([earlier, later, gets_a_turn().await], [true, false, false]);
    }
}
