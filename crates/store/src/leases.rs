//! Who may play a match, and the money held for it while they do.

use std::time::Duration;

use dohyo_game::Money;
use sqlx::{AnyConnection, Row};

use crate::{Result, Store, StoreError, StoredMatch, now_ms, runs::match_of, to_json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchState {
    /// In line, whether new or partly played.
    Ready,
    Playing,
    /// Parked for a person's reply, with no lease and no deadline.
    Waiting,
    /// Out of line until the run is resumed.
    Failed,
    Complete,
}

impl MatchState {
    const NAMES: [(&str, MatchState); 5] = [
        ("ready", MatchState::Ready),
        ("playing", MatchState::Playing),
        ("waiting", MatchState::Waiting),
        ("failed", MatchState::Failed),
        ("complete", MatchState::Complete),
    ];

    fn name(self) -> &'static str {
        MatchState::NAMES[self as usize].0
    }

    pub(crate) fn named(name: &str) -> Result<MatchState> {
        let found = MatchState::NAMES.iter().find(|(known, _)| *known == name);
        found.map(|(_, state)| *state).ok_or_else(|| StoreError::Unreadable(format!("unknown match state {name:?}")))
    }
}

/// The right to append to a match. It is void once the match's epoch has moved on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lease {
    pub run: String,
    pub match_id: String,
    pub(crate) epoch: i64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Admission {
    Granted(Lease),
    /// The cap cannot pay for it, counting what other matches hold.
    OverCap,
    /// Another process has it, or has changed it.
    Taken,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    pub owner: String,
    pub expired: bool,
}

fn lease_end(term: Duration) -> i64 {
    now_ms() + term.as_millis() as i64
}

/// Raises the money held in a run, unless that would pass its cap. Whatever is free is always allowed.
pub(crate) async fn hold(db: &mut AnyConnection, run: &str, amount: i64) -> Result<bool> {
    let query = sqlx::query("UPDATE runs SET held = held + $2 WHERE id = $1 AND spent + held + $2 <= cap");
    Ok(amount == 0 || query.bind(run).bind(amount).execute(db).await?.rows_affected() == 1)
}

async fn release(db: &mut AnyConnection, lease: &Lease, state: MatchState, reason: &str) -> Result<()> {
    sqlx::query(
        "UPDATE runs SET held = held - COALESCE((SELECT held FROM matches WHERE id = $2 AND epoch = $3), 0) WHERE id = $1",
    )
    .bind(&lease.run)
    .bind(&lease.match_id)
    .bind(lease.epoch)
    .execute(&mut *db)
    .await?;
    // A complete match is leased again for a follow-up question, and stays complete whatever comes of that.
    sqlx::query(
        "UPDATE matches SET owner = NULL, held = 0, epoch = epoch + 1, reason = $4, failures = failures + $5,
                state = CASE WHEN state = 'complete' THEN state ELSE $3 END
         WHERE id = $1 AND epoch = $2",
    )
    .bind(&lease.match_id)
    .bind(lease.epoch)
    .bind(state.name())
    .bind(reason)
    .bind(i64::from(state == MatchState::Failed))
    .execute(db)
    .await?;
    Ok(())
}

impl Store {
    /// The matches that are first in line. One that has failed before goes behind those that have not.
    pub async fn ready_matches(&self, run: &str, limit: usize) -> Result<Vec<StoredMatch>> {
        let query = sqlx::query(
            "SELECT * FROM matches WHERE run_id = $1 AND state = 'ready' ORDER BY failures, ordinal LIMIT $2",
        );
        query.bind(run).bind(limit as i64).fetch_all(&self.readers).await?.iter().map(match_of).collect()
    }

    /// Leases a match and holds `worst_case` for it, provided that it is still as the caller saw it.
    pub async fn admit(&self, seen: &StoredMatch, owner: &str, term: Duration, worst_case: Money) -> Result<Admission> {
        let (StoredMatch { run, id: match_id, state, moves, .. }, owner) = (seen.clone(), owner.to_owned());
        commit!(self, |db| {
            let epoch: Option<i64> = sqlx::query_scalar(
                "SELECT epoch FROM matches WHERE id = $1 AND state = $2 AND moves = $3 AND owner IS NULL",
            )
            .bind(&match_id)
            .bind(state.name())
            .bind(moves)
            .fetch_optional(&mut *db)
            .await?;
            let Some(epoch) = epoch else { return Ok(Admission::Taken) };
            if !hold(db, &run, worst_case.nanos()).await? {
                return Ok(Admission::OverCap);
            }
            sqlx::query(
                "UPDATE matches SET owner = $2, lease_until = $3, held = $4,
                        state = CASE WHEN state = 'complete' THEN state ELSE 'playing' END
                 WHERE id = $1",
            )
            .bind(&match_id)
            .bind(owner)
            .bind(lease_end(term))
            .bind(worst_case.nanos())
            .execute(db)
            .await?;
            Ok(Admission::Granted(Lease { run, match_id, epoch }))
        })
    }

    /// Ends a lease and frees what it held. Does nothing if the lease is already lost.
    pub async fn release(&self, lease: &Lease, state: MatchState, reason: Option<&str>) -> Result<()> {
        let (lease, reason) = (lease.clone(), to_json(&reason)?);
        commit!(self, |db| release(db, &lease, state, &reason).await)
    }

    pub async fn renew_leases(&self, owner: &str, term: Duration) -> Result<()> {
        let owner = owner.to_owned();
        commit!(self, |db| {
            let query = sqlx::query("UPDATE matches SET lease_until = $2 WHERE owner = $1");
            Ok(query.bind(owner).bind(lease_end(term)).execute(db).await.map(drop)?)
        })
    }

    /// The processes that hold leases in a run.
    pub async fn holders(&self, run: &str) -> Result<Vec<Holder>> {
        let query = sqlx::query_as(
            "SELECT owner, MAX(lease_until) FROM matches WHERE owner IS NOT NULL AND run_id = $1 GROUP BY owner",
        );
        let rows: Vec<(String, i64)> = query.bind(run).fetch_all(&self.readers).await?;
        Ok(rows.into_iter().map(|(owner, until)| Holder { owner, expired: until < now_ms() }).collect())
    }

    /// Puts a dead process's matches back in line. Its calls in flight stay charged at their reservations.
    pub async fn revoke_leases(&self, owner: &str) -> Result<()> {
        let (owner, reason) = (owner.to_owned(), to_json(&"the process that was playing it died")?);
        commit!(self, |db| {
            let query = sqlx::query("SELECT id, run_id, epoch FROM matches WHERE owner = $1").bind(owner);
            for row in query.fetch_all(&mut *db).await? {
                let lease = Lease { match_id: row.try_get(0)?, run: row.try_get(1)?, epoch: row.try_get(2)? };
                release(db, &lease, MatchState::Ready, &reason).await?;
            }
            Ok(())
        })
    }
}
