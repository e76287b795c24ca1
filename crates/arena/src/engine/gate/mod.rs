//! The one way to call a model: reserve the worst case, call, settle. Retries and deadlines live here alone.

mod bill;
mod chat;
mod learned;
mod record;
mod reply;

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::{Duration, Instant},
};

use async_trait::async_trait;
use backon::{BackoffBuilder, ExponentialBuilder};
pub(crate) use chat::ChatCall;
use dohyo_game::{Ask, Money};
use dohyo_models::{Billing, CallNotes, Fault, FaultKind, Receipt};
use futures::future::BoxFuture;
use jiff::Timestamp;
pub(crate) use learned::Learned;
use parking_lot::{Mutex, MutexGuard};
pub use record::{CallRecord, Outcome, PaidCall};
pub(crate) use reply::form_text;
use tokio_util::sync::CancellationToken;

use crate::{Audience, Error, Progress, models::Contestant};

/// A provider that asks for a longer wait than this is treated as unavailable.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// A rate-limited try costs nothing, so it is retried more often than other faults.
const RATE_LIMIT_TRIES: u32 = 10;

/// How long calls in flight get to finish after Ctrl-C.
const GRACE: Duration = Duration::from_secs(2);

/// Why a call was given up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Halt {
    /// The gate is closing, and holds the reason.
    Closed,
    OverCap {
        on_retry: bool,
    },
    LeaseLost,
    /// The embedded answerer's queue is full.
    Busy,
    Fault {
        reason: String,
        kind: FaultKind,
    },
    Broken(Error),
}

/// Whether trying again later would be no use.
pub(crate) fn is_hopeless(kind: FaultKind) -> bool {
    matches!(kind, FaultKind::ContextTooLong | FaultKind::Refused | FaultKind::Rejected)
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(error: E) -> Halt {
        Halt::Broken(error.into())
    }
}

/// The budget that a call is charged to.
#[async_trait]
pub(crate) trait Budget: Sync {
    type Ticket: Send;

    /// `unplanned` marks a call that no forecast counted, which must not use up the money of those that were.
    async fn reserve(&self, amount: Money, unplanned: bool, record: &CallRecord) -> Result<Self::Ticket, Halt>;

    async fn settle(&self, ticket: Self::Ticket, charge: Money, record: &CallRecord) -> Result<(), Halt>;
}

pub(crate) struct Call<'a> {
    pub who: &'a Contestant,
    pub input_tokens: u64,
    /// Not counting room for reasoning.
    pub output_tokens: u32,
    pub is_repeat: bool,
    /// What a chat model is asked. A decision model has no such thing.
    pub ask: Option<&'a Ask>,
    pub record: CallRecord,
}

pub(crate) struct Try {
    pub max_tokens: u32,
    /// How many useless replies came before. Each needs a new seed, or a cache would give the same again.
    pub variation: u32,
    pub notes: CallNotes,
}

/// The result of a try, and the notes that the client made on it.
pub(crate) type Tried<T> = (Result<(T, Receipt), Fault>, CallNotes);

/// A reply that has yet to be settled, so that the caller can commit the two together.
pub(crate) struct Answered<T, Ticket> {
    pub value: T,
    pub ticket: Ticket,
    pub charge: Money,
    pub record: CallRecord,
}

pub(crate) struct Gate {
    pub audience: Audience,
    closing: CancellationToken,
    closed_because: Mutex<Option<String>>,
    was_overbilled: AtomicBool,
    learned: Mutex<Learned>,
}

impl Gate {
    pub(crate) fn new(audience: &Audience, learned: Learned) -> Gate {
        Gate {
            closing: audience.interrupt.child_token(),
            audience: audience.clone(),
            closed_because: Mutex::default(),
            was_overbilled: AtomicBool::new(false),
            learned: Mutex::new(learned),
        }
    }

    /// Lets calls in flight finish, and starts no more.
    pub(crate) fn close(&self, reason: String) {
        self.closed_because.lock().get_or_insert(reason);
        self.closing.cancel();
    }

    pub(crate) fn closed_because(&self) -> Option<String> {
        let reason = self.closed_because.lock().clone();
        reason.or_else(|| self.closing.is_cancelled().then(|| "interrupted".into()))
    }

    /// Whether a bill passed its reservation. Every process of the run has the same wrong price.
    pub(crate) fn was_overbilled(&self) -> bool {
        self.was_overbilled.load(Relaxed)
    }

    pub(crate) fn learned(&self) -> MutexGuard<'_, Learned> {
        self.learned.lock()
    }

    /// Turns a halt into an error for the user.
    pub(crate) fn explain(&self, halt: Halt) -> Error {
        Error::Failed(match halt {
            Halt::Closed => self.closed_because().unwrap_or_default(),
            Halt::OverCap { on_retry: true } => "the cap cannot pay for another try".into(),
            Halt::OverCap { on_retry: false } => "the cap cannot pay for the next call".into(),
            Halt::LeaseLost => "another process has taken the match over".into(),
            Halt::Busy => "the embedded answerer is busy".into(),
            Halt::Fault { reason, .. } => reason,
            Halt::Broken(error) => return error,
        })
    }

    pub(crate) fn worst_case(&self, who: &Contestant, input_tokens: u64, output_tokens: u32) -> Money {
        self.learned().worst_case(who, input_tokens, output_tokens)
    }

    fn warn_once(&self, who: &Contestant, topic: &str, message: impl FnOnce() -> String) {
        let added = self.learned().add_warning(format!("{topic} {}", who.name), message);
        if let Some(message) = added {
            self.audience.watcher.see(Progress::Warning(&message));
        }
    }

    pub(crate) async fn call<'a, T: Send, P: Budget>(
        &self,
        budget: &P,
        call: Call<'_>,
        attempt: impl Fn(Try) -> BoxFuture<'a, Tried<T>> + Send,
    ) -> Result<Answered<T, P::Ticket>, Halt> {
        let who = call.who;
        let pauses = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(400))
            .with_max_delay(Duration::from_secs(20));
        let mut pauses = pauses.with_jitter().without_max_times().build();
        let (mut failures, mut waits, mut variation, mut unplanned) = (0, 0, 0, call.is_repeat);
        loop {
            if self.closing.is_cancelled() {
                return Err(Halt::Closed);
            }
            let room = self.learned().reasoning_room(who);
            let max_tokens = call.output_tokens.saturating_add(room);
            let reserved = self.worst_case(who, call.input_tokens, call.output_tokens);
            let mut record = CallRecord { started_at: Timestamp::now(), ..call.record.clone() };
            let ticket = budget.reserve(reserved, unplanned, &record).await?;
            let (started, mut notes) = (Instant::now(), CallNotes::default());
            (notes.adaptations, notes.reasoning_tokens) = (self.learned().adaptations_of(who), room);
            let outcome = match self.within_deadline(who, attempt(Try { max_tokens, variation, notes })).await {
                Ok((outcome, notes)) => {
                    call.ask.into_iter().for_each(|ask| self.record_notes(who, ask, &notes, &mut record));
                    outcome
                }
                Err(fault) => Err(fault),
            };
            record.latency_ms = Some(started.elapsed().as_millis() as u64);
            let limits = bill::Limits { reserved, input_tokens: call.input_tokens, max_tokens };
            let fault = match outcome {
                Ok((value, receipt)) => {
                    let charge = self.bill(who, receipt, limits, &mut record);
                    call.ask.into_iter().for_each(|ask| self.detect_cut_prompt(who, ask, &mut record));
                    return Ok(Answered {
                        value,
                        ticket,
                        charge,
                        record: CallRecord { outcome: Outcome::Replied, ..record },
                    });
                }
                Err(fault) => fault,
            };
            let charge = match fault.billing.clone() {
                Billing::Nothing => Money::ZERO,
                Billing::Unknown => reserved,
                Billing::Metered(receipt) => {
                    variation += 1;
                    self.bill(who, *receipt, limits, &mut record)
                }
            };
            budget
                .settle(
                    ticket,
                    charge,
                    &CallRecord { outcome: Outcome::Failed, fault: Some(fault.message.clone()), ..record },
                )
                .await?;
            unplanned |= charge > Money::ZERO;
            *if fault.kind == FaultKind::RateLimited { &mut waits } else { &mut failures } += 1;
            if fault.kind == FaultKind::NoRoom {
                self.learned().widen_reasoning_room(who, room);
                self.warn_once(who, "room", || {
                    format!("{}: {fault}; it now gets more room (see reasoning_tokens)", who.name)
                });
            }
            let tries_left = failures < who.endpoint().map_or(3, |endpoint| endpoint.tries) && waits < RATE_LIMIT_TRIES;
            let pause = self.pause_after(who, &fault, tries_left, pauses.next().unwrap_or_default())?;
            self.audience.watcher.see(Progress::Retrying(&format!("{}: {fault}", who.name)));
            self.closing.run_until_cancelled(tokio::time::sleep(pause)).await;
        }
    }

    async fn within_deadline<T>(&self, who: &Contestant, attempt: BoxFuture<'_, T>) -> Result<T, Fault> {
        let deadline = who.deadline();
        let abandoned = async {
            self.audience.interrupt.cancelled().await;
            tokio::time::sleep(if deadline.is_some() { GRACE } else { Duration::ZERO }).await;
        };
        tokio::select! {
            outcome = attempt => Ok(outcome),
            () = abandoned => Err(Fault::lost("interrupted")),
            () = tokio::time::sleep(deadline.unwrap_or_default()), if deadline.is_some() => {
                Err(Fault::lost(format!("timed out: no whole reply in {:?} (see timeout_seconds)", deadline.unwrap_or_default())))
            }
        }
    }

    /// How long to wait before another try, or why there will be none.
    fn pause_after(
        &self,
        who: &Contestant,
        fault: &Fault,
        tries_left: bool,
        backoff: Duration,
    ) -> Result<Duration, Halt> {
        let reason = format!("{}: {fault}", who.name);
        match (fault.kind, fault.retry_after) {
            _ if self.audience.interrupt.is_cancelled() => {}
            (FaultKind::OutOfCredit | FaultKind::Denied | FaultKind::Left, _) => self.close(reason),
            (kind, _) if is_hopeless(kind) => return Err(Halt::Fault { reason, kind }),
            (_, Some(wait)) if wait > LONGEST_WAIT => {
                self.close(format!("{reason}; it asks for a wait of {} s", wait.as_secs()))
            }
            _ if !tries_left => {
                return Err(Halt::Fault { reason: format!("{reason}, on every try"), kind: fault.kind });
            }
            (FaultKind::NoRoom, _) => return Ok(Duration::ZERO),
            (_, wait) => return Ok(wait.unwrap_or(backoff)),
        }
        Err(Halt::Closed)
    }
}
