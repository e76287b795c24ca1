//! Keeps as many matches going as the concurrency and the cap allow.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use dohyo_game::Money;
use dohyo_models::ChatModel;
use dohyo_store::{Admission, MatchState, Store};
use tokio::{task::JoinSet, time::MissedTickBehavior};

use super::{
    gate::{Gate, Learned},
    match_runner::{Ending, Table},
    process_lock::{Presence, is_dead},
};
use crate::{
    Arena, Audience, Error, Progress, Result,
    games::{Rulebook, twenty::Answerer},
    models::{Backing, CHAT, Contestant, connect_chat},
    run::{RunPlan, Selection},
};

pub(crate) const LEASE_TERM: Duration = Duration::from_secs(20);
const RENEW_EVERY: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// How long a run waits for a database that has gone away.
const LONGEST_OUTAGE: Duration = Duration::from_secs(60);

/// When this many matches fail with none finishing, the cause is not theirs, and starting more would only spend.
const FAILURES_IN_A_ROW: u32 = 3;

#[derive(Clone)]
pub(crate) enum Client {
    Chat(Arc<dyn ChatModel>),
    /// Works backstage: it knows the secret, and is shown no view.
    Answerer(Arc<Answerer>),
    /// A person who is not here, and replies from a browser or by `league submit`.
    Elsewhere,
}

/// Whether a process answers for a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Duty {
    /// Whatever stops it stops the run.
    Lead,
    /// Its own troubles, such as a refused key or a shutdown, leave the run to the others.
    Help,
}

pub(crate) struct Runner {
    pub(crate) run: String,
    pub(crate) plan: RunPlan,
    pub(crate) arena: Arena,
    pub(crate) store: Store,
    pub(crate) gate: Gate,
    /// One for each of the plan's contestants.
    pub(crate) models: Vec<Client>,
    pub(crate) rulebook: Rulebook,
    pub(crate) presence: Presence,
}

/// Why no more matches are being started.
#[derive(Default)]
struct Obstacles {
    /// The worst case of the first match that the cap cannot pay for.
    unaffordable: Option<Money>,
    failures_in_a_row: u32,
    last_failure: Option<String>,
    /// A match waits for a person, who plays one at a time.
    is_parked: bool,
    was_stopped_elsewhere: bool,
    last_outage: Option<Instant>,
}

impl Runner {
    pub(crate) async fn connect(
        arena: &Arena,
        run: &str,
        plan: RunPlan,
        learned: Learned,
        audience: &Audience,
    ) -> Result<Arc<Runner>> {
        // A missing key is found before any model is downloaded.
        plan.check_keys()?;
        let mut models: Vec<Client> = Vec::new();
        for who in &plan.contestants {
            let is_twin =
                |(other, model): &(&Contestant, &Client)| *other == who && !matches!(model, Client::Answerer(_));
            let twin = plan.contestants.iter().zip(&models).find(is_twin).map(|(_, model)| model.clone());
            models.push(match twin {
                _ if plan.game.answerer().is_some_and(|settings| settings.answerer == models.len()) => {
                    Client::Answerer(Arc::new(Answerer::connect(arena, who.clone(), audience).await?))
                }
                Some(model) => model,
                None if who.is_person() && (audience.person.is_none() || who.name == CHAT) => Client::Elsewhere,
                None => Client::Chat(connect_chat(arena, who, audience).await?),
            });
        }
        Ok(Arc::new(Runner {
            run: run.to_owned(),
            arena: arena.clone(),
            store: arena.store.clone(),
            gate: Gate::new(audience, learned),
            rulebook: plan.game.rulebook()?,
            presence: Presence::announce(&arena.home)?,
            models,
            plan,
        }))
    }

    pub(crate) async fn reconnect(arena: &Arena, selection: &Selection, audience: &Audience) -> Result<Arc<Runner>> {
        let learned = serde_json::from_value(selection.run.learned.clone())?;
        let mut plan = selection.plan.clone();
        // How long to wait is no part of the experiment, and mending it is how a run that timed out goes on.
        for who in &mut plan.contestants {
            let present = who.name.split_once('/').and_then(|(provider, _)| arena.settings.providers.get(provider));
            if let (Backing::Hosted { endpoint, .. }, Some(present)) = (&mut who.backing, present) {
                (endpoint.timeout_seconds, endpoint.tries) = (present.timeout_seconds, present.tries);
            }
        }
        Runner::connect(arena, selection.run_id(), plan, learned, audience).await
    }

    /// Plays until the run is complete, waits for someone elsewhere, or has to stop, and records why it did.
    pub(crate) async fn play(self: Arc<Runner>, duty: Duty) -> Result<()> {
        self.gate
            .audience
            .watcher
            .see(Progress::Started { run: &self.run, seats_a_person: self.plan.seats_a_person() });
        let mut tables = JoinSet::new();
        let outcome = self.keeping_leases(self.keep_tables_full(&mut tables)).await;
        if let Err(error) = &outcome {
            // Replies in flight are paid for, so they get their chance to be stored.
            self.gate.close(error.to_string());
            while tables.join_next().await.is_some() {}
        }
        self.gate.audience.watcher.see(Progress::Finished);
        let obstacles = outcome?;
        let counts = self.store.match_counts(&self.run).await?;
        // A stop that came from the database must not be written back: the run may have been resumed since.
        if counts.complete == counts.planned || obstacles.was_stopped_elsewhere {
            return Ok(());
        }
        let over_cap = obstacles.unaffordable.map(|worst| {
            format!("what is left of the cap cannot pay for the next match, whose worst case is {}", worst.rounded())
        });
        let (closed, has_given_up) = (self.gate.closed_because(), obstacles.failures_in_a_row >= FAILURES_IN_A_ROW);
        if duty == Duty::Help && !self.gate.was_overbilled() && (closed.is_some() || has_given_up || over_cap.is_none())
        {
            return closed.or(obstacles.last_failure).map_or(Ok(()), |reason| Err(Error::Failed(reason)));
        }
        let mut reason = closed.or(over_cap).or(obstacles.last_failure);
        if reason.is_none() && counts.waiting == 0 {
            let matches = self.store.matches(&self.run).await?;
            reason = matches.into_iter().find(|it| it.state == MatchState::Failed).and_then(|it| it.reason);
        }
        if counts.not_started > 0 && self.is_open() && self.store.holds_back_new_matches(&self.run).await? {
            let advice = "No new match begins until those that failed are finished; `dohyo resume --skip-failed` goes on without them";
            reason = reason.map(|reason| format!("{}. {advice}", reason.trim_end_matches('.')));
        }
        match reason {
            Some(reason) => Ok(self.store.stop_run(&self.run, &reason).await?),
            None => Ok(()),
        }
    }

    /// Renews this process's leases for as long as `work` takes.
    pub(crate) async fn keeping_leases<T>(&self, work: impl Future<Output = T>) -> T {
        let renew = async {
            loop {
                tokio::time::sleep(RENEW_EVERY).await;
                // If this fails, so does the work's next write, which reports it.
                let _ = self.store.renew_leases(&self.run, &self.presence.name, LEASE_TERM).await;
            }
        };
        tokio::select! {
            value = work => value,
            never = renew => never,
        }
    }

    async fn keep_tables_full(self: &Arc<Runner>, tables: &mut JoinSet<Result<Ending>>) -> Result<Obstacles> {
        let (mut obstacles, mut last_reached) = (Obstacles::default(), Instant::now());
        let mut look = tokio::time::interval(LOOK_EVERY);
        look.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            match self.make_a_round(tables, &mut obstacles).await {
                Ok(false) => return self.show_standing().await.map(|()| obstacles),
                Ok(true) => last_reached = Instant::now(),
                Err(Error::Unavailable(_)) if last_reached.elapsed() < LONGEST_OUTAGE && self.is_open() => {
                    obstacles.last_outage = Some(Instant::now())
                }
                Err(error) => return Err(error),
            }
            let mut ended = tokio::select! {
                ended = tables.join_next(), if !tables.is_empty() => ended,
                // A database that is failing shows in the next round.
                _ = look.tick() => self.show_standing().await.ok().and(None),
            };
            while let Some(ending) = ended {
                match ending.map_err(|panic| Error::Failed(panic.to_string()))? {
                    Ok(Ending::Complete) => obstacles.failures_in_a_row = 0,
                    Ok(Ending::Failed(reason)) => {
                        obstacles.failures_in_a_row += 1;
                        obstacles.last_failure = Some(reason);
                    }
                    Ok(Ending::Parked) => obstacles.is_parked = true,
                    Ok(Ending::BackInLine) | Err(Error::Unavailable(_)) => {}
                    Err(error) => return Err(error),
                }
                ended = tables.try_join_next();
            }
        }
    }

    fn is_open(&self) -> bool {
        self.gate.closed_because().is_none()
    }

    /// Catches up with the other processes and fills the free tables. Returns whether there is more to wait for.
    async fn make_a_round(
        self: &Arc<Runner>,
        tables: &mut JoinSet<Result<Ending>>,
        obstacles: &mut Obstacles,
    ) -> Result<bool> {
        obstacles.was_stopped_elsewhere |= self.compare_notes().await?;
        // An outage lets everyone's leases run out, so the living get time to renew theirs.
        let is_settling = obstacles.last_outage.is_some_and(|it| it.elapsed() < RENEW_EVERY + LOOK_EVERY);
        let mut others_play = is_settling || self.reclaim_from_the_dead(tables.is_empty()).await?;
        let may_start = self.is_open() && !obstacles.is_parked && obstacles.failures_in_a_row < FAILURES_IN_A_ROW;
        if may_start {
            self.seat_matches(tables, obstacles).await?;
            // Another process may have claimed the last match just now.
            others_play = others_play || (tables.is_empty() && self.reclaim_from_the_dead(true).await?);
        }
        Ok(!tables.is_empty() || (may_start && others_play))
    }

    /// Shares what calls have shown, and stops if the run has been stopped elsewhere. Returns whether it has.
    async fn compare_notes(&self) -> Result<bool> {
        let state = self.store.run_state(&self.run).await?;
        let stored: Learned = serde_json::from_value(state.learned)?;
        self.gate.learned().absorb(&stored);
        let learned = self.gate.learned().clone();
        if learned != stored {
            self.store.set_learned(&self.run, &learned).await?;
        }
        let is_stopped = state.stop_reason.is_some();
        match (state.stop_reason, self.gate.closed_because()) {
            (Some(reason), _) => self.gate.close(reason),
            (None, Some(reason)) if self.gate.was_overbilled() => self.store.stop_run(&self.run, &reason).await?,
            _ => {}
        }
        Ok(is_stopped)
    }

    /// Fills the free tables from the front of the line.
    async fn seat_matches(
        self: &Arc<Runner>,
        tables: &mut JoinSet<Result<Ending>>,
        obstacles: &mut Obstacles,
    ) -> Result<()> {
        // After a failure, one match at a time shows whether it will happen again, until one finishes.
        let most = if obstacles.failures_in_a_row == 0 { self.plan.concurrency } else { 1 };
        let free = most.saturating_sub(tables.len());
        if free == 0 {
            return Ok(());
        }
        let mut candidates = Vec::new();
        for (stored, lease) in self.store.claim(&self.run, &self.presence.name, LEASE_TERM, free).await? {
            let mut table = Table::load(self.clone(), stored).await?;
            candidates.push((table.worst_case()?, table, lease));
        }
        let wanted = candidates.iter().map(|(worst, _, lease)| (lease.clone(), *worst)).collect();
        let admissions = self.store.fund(&self.run, wanted).await?;
        obstacles.unaffordable = None;
        for ((worst, table, _), admission) in candidates.into_iter().zip(admissions) {
            match admission {
                Admission::Granted(lease) => drop(tables.spawn(table.play(lease))),
                Admission::OverCap => obstacles.unaffordable = obstacles.unaffordable.or(Some(worst)),
                Admission::Taken => {}
            }
        }
        Ok(())
    }

    /// Takes back the matches of processes that have died, and when idle those that an outage left in our own name.
    /// Returns whether living processes hold any.
    pub(crate) async fn reclaim_from_the_dead(&self, is_idle: bool) -> Result<bool> {
        let mut others_play = false;
        for holder in self.store.holders(&self.run).await? {
            if holder.owner == self.presence.name {
                if is_idle {
                    self.store.revoke_leases(&self.run, &holder.owner).await?;
                }
            } else if is_dead(&self.arena.home, &holder) {
                self.store.revoke_leases(&self.run, &holder.owner).await?;
                self.presence.forget(&holder.owner);
            } else {
                others_play = true;
            }
        }
        Ok(others_play)
    }

    async fn show_standing(&self) -> Result<()> {
        let (counts, state) = (self.store.match_counts(&self.run).await?, self.store.run_state(&self.run).await?);
        let standing = Progress::Standing { done: counts.complete, planned: counts.planned, spent: state.spent };
        self.gate.audience.watcher.see(standing);
        Ok(())
    }
}
