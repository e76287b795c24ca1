//! Runs: many matches of one game under one cap. Nothing here knows any game's rules.

mod account;
mod plan;
mod presence;
mod runner;
mod summary;
mod table;

use dohyo_game::Money;
use dohyo_store::{NewMatch, StoredMatch, StoredRun};
pub use plan::{Estimate, Game, Proposal, RunPlan, Setup};
pub(crate) use runner::Runner;
pub use summary::{RunListing, RunStatus, RunSummary, VerdictCounts};

use crate::{Arena, Audience, Error, Result, ids::random_id};

pub const DEFAULT_CAP: Money = Money::from_whole_dollars(5);

/// A run, or one match of it.
#[derive(Clone, Debug)]
pub struct Selection {
    pub(crate) run: StoredRun,
    pub plan: RunPlan,
    pub(crate) only: Option<StoredMatch>,
}

impl Selection {
    fn of(run: StoredRun, only: Option<StoredMatch>) -> Result<Selection> {
        Ok(Selection { plan: serde_json::from_value(run.plan.clone())?, run, only })
    }

    pub fn run_id(&self) -> &str {
        &self.run.id
    }

    pub(crate) fn whole_run(&self) -> Selection {
        Selection { only: None, ..self.clone() }
    }
}

impl Arena {
    /// Finds a run or a match by its id. With none, the newest run.
    pub async fn select(&self, id: Option<&str>) -> Result<Selection> {
        let Some(id) = id.map(str::trim) else {
            let newest = self.store.recent_runs(1).await?.pop();
            return Selection::of(
                newest.ok_or_else(|| Error::Usage("there are no runs yet; start one with `dohyo duel`".into()))?,
                None,
            );
        };
        let only = self.store.match_by_id(id).await?;
        let run = self.store.run(only.as_ref().map_or(id, |only| &only.run)).await?;
        Selection::of(
            run.ok_or_else(|| Error::Usage(format!("there is no run or match {id:?}; `dohyo runs` lists them")))?,
            only,
        )
    }

    /// The run that `resume` goes on with: the newest unfinished one, or else the newest.
    pub async fn select_unfinished(&self) -> Result<Selection> {
        match self.store.newest_unfinished_run().await? {
            Some(run) => Selection::of(run, None),
            None => self.select(None).await,
        }
    }

    /// The selected matches that have begun, in the run's order.
    pub(crate) async fn begun_matches(&self, selection: &Selection) -> Result<Vec<StoredMatch>> {
        let mut matches = match &selection.only {
            Some(only) => Vec::from_iter(self.store.match_by_id(&only.id).await?),
            None => self.store.matches(&selection.run.id).await?,
        };
        matches.retain(|stored| stored.started);
        Ok(matches)
    }

    /// Plays a proposed run until it is complete or has to stop.
    pub async fn start(&self, proposal: Proposal, audience: &Audience) -> Result<Selection> {
        let id = random_id("run", 8);
        // Keys and models come first, so that a run that cannot begin leaves nothing behind.
        let runner = Runner::connect(self, &id, proposal.plan.clone(), Default::default(), audience).await?;
        let new = |setup: &Setup| Ok(NewMatch { id: random_id("match", 10), setup: serde_json::to_value(setup)? });
        let matches = proposal.setups.iter().map(new).collect::<Result<_>>()?;
        self.store.create_run(&id, &proposal.plan, proposal.cap, matches).await?;
        runner.play().await?;
        self.select(Some(&id)).await
    }

    /// Goes on with a run as it was planned. `cap` is its new total.
    pub async fn resume(&self, selection: &Selection, cap: Option<Money>, audience: &Audience) -> Result<Selection> {
        let counts = self.store.match_counts(selection.run_id()).await?;
        if counts.complete < counts.planned {
            let runner = Runner::reconnect(self, selection, audience).await?;
            self.store.reopen_run(selection.run_id(), cap).await?;
            runner.play().await?;
        } else if cap.is_some() {
            // Further interviews are paid from it.
            self.store.reopen_run(selection.run_id(), cap).await?;
        }
        self.select(Some(selection.run_id())).await
    }
}
