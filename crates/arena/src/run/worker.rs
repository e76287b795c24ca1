//! A worker process, which helps to play any open run in the database.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use tokio::task::JoinSet;

use super::reconnect;
use crate::{Arena, Audience, Error, Progress, Result, engine::RunnerRole, models::check_reach};

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// A run that this worker could not play is left to the others for this long.
const LEAVE_ALONE_FOR: Duration = Duration::from_secs(60);

impl Arena {
    /// Plays until the audience interrupts. `concurrency` takes the place of each run's own.
    pub async fn work(&self, concurrency: Option<usize>, audience: &Audience) -> Result<()> {
        let mut helping = JoinSet::new();
        // The runs to skip, each with a time if it failed here, or `None` while this worker is playing it.
        let mut passed_over: HashMap<String, Option<Instant>> = HashMap::new();
        let warn = |warning: String| audience.watcher.see(Progress::Warning(&warning));
        while !audience.interrupt.is_cancelled() {
            while let Some(ended) = helping.try_join_next() {
                let (run, outcome): (String, Result<()>) = ended.map_err(|panic| Error::Failed(panic.to_string()))?;
                let was_stopped = self.store.run_state(&run).await.is_ok_and(|state| state.stop_reason.is_some());
                match outcome {
                    Err(error) if !was_stopped && !matches!(error, Error::Unavailable(_)) => {
                        warn(format!("leaving {run} to others: {error}"));
                        passed_over.insert(run, Some(Instant::now()))
                    }
                    _ => passed_over.remove(&run),
                };
            }
            passed_over.retain(|_, since| since.is_none_or(|since| since.elapsed() < LEAVE_ALONE_FOR));
            let open = match self.store.open_runs().await.map_err(Error::from) {
                Err(Error::Unavailable(_)) => Vec::new(),
                open => open?,
            };
            for run in open {
                if passed_over.contains_key(&run) {
                    continue;
                }
                passed_over.insert(run.clone(), None);
                let (arena, audience) = (self.clone(), audience.clone());
                helping.spawn(async move {
                    let outcome = arena.help(&run, concurrency, &audience).await;
                    (run, outcome)
                });
            }
            audience.interrupt.run_until_cancelled(tokio::time::sleep(POLL_INTERVAL)).await;
        }
        helping.join_all().await;
        Ok(())
    }

    async fn help(&self, run: &str, concurrency: Option<usize>, audience: &Audience) -> Result<()> {
        let mut selection = self.select(Some(run)).await?;
        if selection.plan.seats_a_person() || selection.plan.game.has_outside_record() {
            return Err(Error::Usage("it needs a person or a league's repository".into()));
        }
        for endpoint in selection.plan.contestants.iter().filter_map(|who| who.endpoint()) {
            check_reach(endpoint).await?;
        }
        selection.plan.concurrency = concurrency.unwrap_or(selection.plan.concurrency);
        reconnect(self, &selection, audience).await?.play(RunnerRole::Helper).await
    }
}
