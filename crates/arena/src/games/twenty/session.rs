//! An answerer with a cap, for the length of one command.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU32, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use dohyo_game::{Lang, Money};
use dohyo_twenty::{Question, Word};
use futures::{StreamExt, stream};
use utoipa::ToSchema;

use super::{
    answerer::{
        Answerer,
        case::{Answered, Case},
    },
    bank::Bank,
};
use crate::{
    Arena, Audience, Error, Progress, Result,
    engine::{
        budget::InMemoryBudget,
        gate::{Budget, CallRecord, Gate, Halt},
    },
    models::{Contestant, EMBEDDED, ModelResolver},
};

const HOSTED_AT_ONCE: usize = 8;

/// After this many failures the cause is not the questions, and asking more would waste money.
const FAILURES_IN_A_ROW: u32 = 8;

/// With a key for either, Jev is the answerer unless another is named.
const DEFAULTS: [(&str, &str); 2] =
    [("TYPESAFE_API_KEY", "typesafe/jev-1.14.0"), ("OPENROUTER_API_KEY", "openrouter/typesafe/jev-1.14")];

pub struct Session {
    pub(crate) arena: Arena,
    pub bank: Arc<Bank>,
    pub(crate) answerer: Arc<Answerer>,
    gate: Gate,
    budget: SessionBudget,
}

/// Has a cap of its own, and notes what it spends for the desk to show.
struct SessionBudget {
    own: InMemoryBudget,
    arena: Arena,
}

#[async_trait::async_trait]
impl Budget for SessionBudget {
    type Ticket = Money;

    async fn reserve(&self, amount: Money, unplanned: bool, record: &CallRecord) -> std::result::Result<Money, Halt> {
        self.own.reserve(amount, unplanned, record).await
    }

    async fn settle(&self, reserved: Money, charge: Money, record: &CallRecord) -> std::result::Result<(), Halt> {
        self.own.settle(reserved, charge, record).await?;
        if charge > Money::ZERO {
            let today = self.arena.settings.twenty.time_zone.to_datetime(jiff::Timestamp::now()).date();
            self.arena.store.add_operators_spending(today.to_string(), charge).await?;
        }
        Ok(())
    }
}

impl Arena {
    pub(crate) fn answerer_name<'a>(&'a self, chosen: Option<&'a str>) -> &'a str {
        let has_key = |(variable, _): &(&str, &str)| std::env::var(variable).is_ok_and(|key| !key.trim().is_empty());
        let named = chosen.or(self.settings.twenty.model.as_deref());
        named.or_else(|| DEFAULTS.into_iter().find(has_key).map(|(_, model)| model)).unwrap_or(EMBEDDED)
    }

    pub(crate) async fn resolve_answerer(&self, chosen: Option<&str>, audience: &Audience) -> Result<Contestant> {
        let mut resolver = ModelResolver::new(self)?;
        let who = resolver.resolve(self.answerer_name(chosen)).await?;
        resolver.warnings.extend(who.price_warning());
        resolver.warnings.iter().for_each(|warning| audience.watcher.see(Progress::Warning(warning)));
        if who.is_person() { Err(Error::Usage("the answerer must be a model, or \"local\"".into())) } else { Ok(who) }
    }

    /// `model` takes the place of the one in the settings.
    pub async fn twenty(&self, model: Option<&str>, cap: Money, audience: &Audience) -> Result<Session> {
        let answerer = Answerer::connect(self, self.resolve_answerer(model, audience).await?, audience).await?;
        self.session_with(Arc::new(answerer), cap, audience).await
    }

    pub(crate) async fn session_with(
        &self,
        answerer: Arc<Answerer>,
        cap: Money,
        audience: &Audience,
    ) -> Result<Session> {
        let gate = Gate::new(audience, Default::default());
        let budget = SessionBudget { own: InMemoryBudget::new(cap), arena: self.clone() };
        Ok(Session { arena: self.clone(), bank: self.bank().await?, answerer, gate, budget })
    }
}

impl Session {
    pub fn model(&self) -> &str {
        self.answerer.name()
    }

    pub fn is_embedded(&self) -> bool {
        self.answerer.is_embedded()
    }

    pub fn spent(&self) -> Money {
        *self.budget.own.spent()
    }

    /// Why no further question can be answered, once that is so.
    pub(crate) fn closed_because(&self) -> Option<String> {
        self.gate.closed_because()
    }

    /// Loads now what would otherwise hold up some question.
    pub async fn warm_up(&self) -> Result<()> {
        match self.answerer.light() {
            Some(light) if !self.has_language_model().await? => light.load().await,
            _ => Ok(()),
        }
    }

    async fn has_language_model(&self) -> Result<bool> {
        let Some(large) = self.answerer.large() else { return Ok(false) };
        Ok(large.model().await?.is_some())
    }

    /// Downloads any models now. The light ones load while the player thinks of a first question.
    pub async fn get_ready(&self) -> Result<()> {
        let Some(light) = self.answerer.light() else { return Ok(()) };
        if !self.has_language_model().await? {
            light.download().await?;
            let answerer = self.answerer.clone();
            // If this fails, so does the first question that needs them, which says why.
            tokio::spawn(async move { answerer.light()?.load().await.ok() });
        }
        Ok(())
    }

    /// Has the language model read the word while the player thinks of a first question.
    pub fn read_ahead(&self, word: &Word) {
        let (answerer, bank, word) = (self.answerer.clone(), self.bank.clone(), word.clone());
        tokio::spawn(async move { answerer.large()?.prepare(&word, bank.rules()).await.ok() });
    }

    /// Likewise its examples of translation from the player's language.
    pub fn read_ahead_in(&self, lang: Lang) {
        let answerer = self.answerer.clone();
        tokio::spawn(async move { answerer.large()?.prepare_translation(&[lang]).await.ok() });
    }

    pub(crate) fn case<'a>(&'a self, word: &'a Word, question: &'a Question) -> Case<'a> {
        Case::new(&self.bank, word, question, self.arena.settings.twenty.thresholds)
    }

    pub(crate) async fn answer(&self, case: &Case<'_>) -> Result<Answered> {
        self.answerer.answer(&self.gate, &self.budget, case).await.map_err(|halt| self.gate.explain(halt))
    }

    /// As a player would: it counts among the questions asked, and a near miss is noted.
    pub async fn ask(&self, word: &Word, question: &Question) -> Result<Answered> {
        let case = self.case(word, question);
        let answered = self.answer(&case).await?;
        self.arena.store.count_asked(case.as_asked(answered.ruling.answer)).await?;
        case.note_near_miss(&self.arena.store, &answered).await?;
        Ok(answered)
    }

    /// About a word that may not have been saved. Nothing is counted or stored.
    pub async fn try_out(&self, word: &Word, question: &Question) -> Result<Answered> {
        let mut word = word.clone();
        if self.bank.heading(word.id()).is_some() {
            word.follow(&*self.bank.word(word.id()).await?);
        }
        self.answer(&Case { uses_cache: false, ..self.case(&word, question) }).await
    }

    /// Runs `ask` for each number up to `count`, showing progress. Gives each outcome with its time, in order.
    pub(crate) async fn for_each<F: Future<Output = Result<Answered>> + Send>(
        &self,
        count: usize,
        ask: impl Fn(usize) -> F + Sync,
    ) -> Vec<Result<(Answered, Duration)>> {
        let (done, failures, watcher) = (&AtomicU64::new(0), &AtomicU32::new(0), &self.gate.audience.watcher);
        let ask = &ask;
        let timed = move |at: usize| async move {
            if let Some(reason) = self.closed_because() {
                return Err(Error::Failed(reason));
            }
            let started = Instant::now();
            let outcome = ask(at).await;
            match &outcome {
                Ok(_) => failures.store(0, Relaxed),
                Err(error) if failures.fetch_add(1, Relaxed) + 1 >= FAILURES_IN_A_ROW => {
                    self.gate.close(error.to_string())
                }
                Err(_) => {}
            }
            watcher.see(Progress::Standing {
                done: done.fetch_add(1, Relaxed) + 1,
                planned: count as u64,
                spent: self.spent(),
            });
            Ok((outcome?, started.elapsed()))
        };
        let at_once = if self.answerer.who.endpoint().is_some() { HOSTED_AT_ONCE } else { 1 };
        let outcomes = stream::iter(0..count).map(timed).buffered(at_once).collect().await;
        watcher.see(Progress::Finished);
        outcomes
    }
}

/// How many of many questions got no answer, and why the first did not.
#[derive(Clone, Debug, Default, serde::Serialize, ToSchema)]
pub struct Failures {
    pub failed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

impl Failures {
    pub(crate) fn among<'a, T: 'a>(outcomes: impl IntoIterator<Item = &'a Result<T>>) -> Failures {
        let errors: Vec<&Error> = outcomes.into_iter().filter_map(|outcome| outcome.as_ref().err()).collect();
        Failures { failed: errors.len(), failure: errors.first().map(ToString::to_string) }
    }
}
