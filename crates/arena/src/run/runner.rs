//! Keeps as many matches going as the concurrency and the cap allow.

use std::{sync::Arc, time::Duration};

use dohyo_game::Money;
use dohyo_models::ChatModel;
use dohyo_store::{Admission, Store, StoredMatch};
use futures::future::try_join_all;
use tokio::{task::JoinSet, time::MissedTickBehavior};

use super::{
    Game, RunPlan, Selection,
    plan::Rulebook,
    presence::Presence,
    table::{Ending, Table},
};
use crate::{
    Arena, Audience, Error, Progress, Result,
    gate::{Gate, Learned},
    models::{Backing, connect_chat, key_for},
    twenty::Answerer,
};

pub(super) const LEASE_TERM: Duration = Duration::from_secs(20);
const RENEW_EVERY: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// When this many matches fail with none finishing, the cause is not theirs, and starting more would only spend.
const FAILURES_IN_A_ROW: u32 = 3;

#[derive(Clone)]
pub(super) enum Client {
    Chat(Arc<dyn ChatModel>),
    /// Works backstage: it knows the secret, and is shown no view.
    Answerer(Arc<Answerer>),
}

pub(crate) struct Runner {
    pub(super) run: String,
    pub(super) plan: RunPlan,
    pub(super) arena: Arena,
    pub(super) store: Store,
    pub(super) gate: Gate,
    /// One for each of the plan's contestants.
    pub(super) models: Vec<Client>,
    pub(super) rulebook: Rulebook,
    pub(super) presence: Presence,
}

/// Why no more matches are being started.
#[derive(Default)]
struct Obstacles {
    /// The worst case of the first match that the cap cannot pay for.
    unaffordable: Option<Money>,
    failures_in_a_row: u32,
    last_failure: Option<String>,
}

impl Runner {
    pub(super) async fn connect(
        arena: &Arena,
        run: &str,
        plan: RunPlan,
        learned: Learned,
        audience: &Audience,
    ) -> Result<Arc<Runner>> {
        // A missing key is found before any model is downloaded.
        for who in &plan.contestants {
            who.endpoint().map(|endpoint| key_for(endpoint, &who.name)).transpose()?;
        }
        let mut models: Vec<Client> = Vec::new();
        for who in &plan.contestants {
            let twin =
                plan.contestants.iter().zip(&models).find(|(other, _)| *other == who).map(|(_, model)| model.clone());
            models.push(match twin {
                _ if matches!(&plan.game, Game::Twenty(settings) if settings.answerer == models.len()) => {
                    Client::Answerer(Arc::new(Answerer::connect(arena, who.clone(), audience).await?))
                }
                Some(model) => model,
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

    /// Plays until the run is complete or has to stop, and records why it did.
    pub(super) async fn play(self: Arc<Runner>) -> Result<()> {
        self.gate.audience.watcher.see(Progress::Started { run: &self.run });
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
        let over_cap = obstacles.unaffordable.map(|worst| {
            format!("what is left of the cap cannot pay for the next match, whose worst case is {}", worst.rounded())
        });
        let reason = self.gate.closed_because().or(over_cap).or(obstacles.last_failure);
        Ok(self
            .store
            .set_stop_reason(&self.run, reason.as_deref().filter(|_| counts.complete < counts.planned))
            .await?)
    }

    /// Renews this process's leases for as long as `work` takes.
    pub(super) async fn keeping_leases<T>(&self, work: impl Future<Output = T>) -> T {
        let renew = async {
            loop {
                tokio::time::sleep(RENEW_EVERY).await;
                // If this fails, so does the work's next write, which reports it.
                let _ = self.store.renew_leases(&self.presence.name, LEASE_TERM).await;
            }
        };
        tokio::select! {
            value = work => value,
            never = renew => never,
        }
    }

    async fn keep_tables_full(self: &Arc<Runner>, tables: &mut JoinSet<Result<Ending>>) -> Result<Obstacles> {
        let mut obstacles = Obstacles::default();
        let mut saved = self.gate.learned().clone();
        let mut look = tokio::time::interval(LOOK_EVERY);
        look.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let others_play = self.reclaim_from_the_dead().await?;
            let may_start = self.gate.closed_because().is_none() && obstacles.failures_in_a_row < FAILURES_IN_A_ROW;
            let lost_a_race = may_start && self.seat_matches(tables, &mut obstacles).await?;
            let learned = self.gate.learned().clone();
            if learned != saved {
                self.store.set_learned(&self.run, &learned).await?;
                saved = learned;
            }
            if tables.is_empty() && !(may_start && (others_play || lost_a_race)) {
                self.show_standing().await?;
                return Ok(obstacles);
            }
            let mut ended = tokio::select! {
                ended = tables.join_next(), if !tables.is_empty() => ended,
                _ = look.tick() => self.show_standing().await.map(|()| None)?,
            };
            while let Some(ending) = ended {
                match ending.map_err(|panic| Error::Failed(panic.to_string()))?? {
                    Ending::Complete => obstacles.failures_in_a_row = 0,
                    Ending::Failed(reason) => {
                        obstacles.failures_in_a_row += 1;
                        obstacles.last_failure = Some(reason);
                    }
                    Ending::BackInLine => {}
                }
                ended = tables.try_join_next();
            }
        }
    }

    /// Fills the free tables from the front of the line. Returns whether another process got to a match first.
    async fn seat_matches(
        self: &Arc<Runner>,
        tables: &mut JoinSet<Result<Ending>>,
        obstacles: &mut Obstacles,
    ) -> Result<bool> {
        let free = self.plan.concurrency.saturating_sub(tables.len());
        if free == 0 {
            return Ok(false);
        }
        let mut candidates = Vec::new();
        for stored in self.store.ready_matches(&self.run, free).await? {
            let table = Table::load(self.clone(), stored).await?;
            candidates.push((table.worst_case()?, table));
        }
        let admissions =
            try_join_all(candidates.iter().map(|(worst, table)| self.admit(&table.stored, *worst))).await?;
        obstacles.unaffordable = None;
        let mut lost_a_race = false;
        for ((worst, table), admission) in candidates.into_iter().zip(admissions) {
            match admission {
                Admission::Granted(lease) => drop(tables.spawn(table.play(lease))),
                Admission::OverCap => obstacles.unaffordable = obstacles.unaffordable.or(Some(worst)),
                Admission::Taken => lost_a_race = true,
            }
        }
        Ok(lost_a_race)
    }

    pub(super) async fn admit(&self, stored: &StoredMatch, worst_case: Money) -> Result<Admission> {
        Ok(self.store.admit(stored, &self.presence.name, LEASE_TERM, worst_case).await?)
    }

    /// Takes back the matches of processes that have died. Returns whether living ones hold any.
    pub(super) async fn reclaim_from_the_dead(&self) -> Result<bool> {
        let mut others_play = false;
        for holder in self.store.holders(&self.run).await?.into_iter().filter(|it| it.owner != self.presence.name) {
            if holder.expired || self.presence.knows_dead(&holder.owner) {
                self.store.revoke_leases(&holder.owner).await?;
                self.presence.forget(&holder.owner);
            } else {
                others_play = true;
            }
        }
        Ok(others_play)
    }

    async fn show_standing(&self) -> Result<()> {
        let (counts, spent) = (self.store.match_counts(&self.run).await?, self.store.spent(&self.run).await?);
        self.gate.audience.watcher.see(Progress::Standing { done: counts.complete, planned: counts.planned, spent });
        Ok(())
    }
}
