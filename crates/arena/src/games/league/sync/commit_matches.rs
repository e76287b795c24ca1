//! From the database to git: whatever a match has gained there is committed, however its process ended.

use dohyo_league::{MatchRecord, Played, Signed};
use dohyo_store::{MatchState, StoredMatch};

use super::merge::void_copy;
use crate::{
    Arena, Error, Result,
    games::league::{
        League, now,
        repo::{files::Changes, snapshot},
    },
    run::Setup,
};

/// A match's record as the database has it. Its setup holds the record as it was when the run was made.
pub(crate) async fn league_record(arena: &Arena, stored: &StoredMatch) -> Result<MatchRecord> {
    let (selection, setup) = (arena.select(Some(&stored.run)).await?, Setup::of(stored)?);
    let mut record: MatchRecord = setup.terms()?;
    for played in arena.store.moves(&stored.id).await?.into_iter().skip(record.moves.len()) {
        let by = selection.plan.occupant(&setup, &played.seat)?.1.name.clone();
        record.moves.push(Signed { played, by });
    }
    (record.cap_usd, record.cost_usd) = (selection.run.cap, selection.run.spent);
    record.stop_reason = selection.run.stop_reason.or(stored.reason.clone());
    Ok(record)
}

/// Sets a finished record's end time. Returns its commit message.
pub(crate) fn settle(record: &mut MatchRecord) -> Result<String> {
    let played = Played::of(record.clone()).map_err(Error::Failed)?;
    let Some((seat, step)) = played.proceedings.waiting_for() else {
        (record.ended_at, record.stop_reason) = (record.ended_at.take().or_else(|| Some(now())), None);
        return Ok(format!("Record {}", record.label));
    };
    Ok(format!("Keep {} as unfinished, before {seat}'s {step}", record.label))
}

/// Editing the record of a match in play would void moves that are being paid for.
pub(crate) fn refuse_if_among(being_played: &[String], record: &MatchRecord) -> Result<()> {
    match being_played.contains(&record.id) {
        true => Err(Error::Usage(format!("{} is being played by another process", record.label))),
        false => Ok(()),
    }
}

impl League {
    pub(crate) fn address(&self) -> String {
        self.git.root.to_string_lossy().into_owned()
    }

    /// Skips a match that a live process is playing, unless it belongs to the run `own`.
    pub(crate) async fn commit_matches(&self, own: Option<&str>) -> Result<()> {
        for kept in self.arena.store.kept_matches(&self.address()).await? {
            let (stored, is_own) = (&kept.stored, Some(kept.stored.run.as_str()) == own);
            if !is_own && (!kept.is_behind || self.arena.is_playing(&stored.run).await?) {
                continue;
            }
            let (tree, mut changes) = (self.git.tree(&self.git.head().await?).await?, Changes::default());
            let (mut ours, records) = (league_record(&self.arena, stored).await?, snapshot::records(&tree.files)?);
            // The folder may hold another league by now.
            if self.git.resolve(&ours.commit).await.is_none() && !records.iter().any(|it| it.id == ours.id) {
                continue;
            }
            match records.iter().find(|record| record.id == ours.id) {
                None => {
                    self.relabel(&mut ours, &records.iter().map(|it| it.label.clone()).collect::<Vec<_>>());
                }
                Some(committed) if committed.continues(&ours) => {
                    let has_news = committed.moves.len() == ours.moves.len() && ours.cost_usd >= committed.cost_usd;
                    let news = MatchRecord { moves: committed.moves.clone(), ..ours };
                    ours = committed.clone();
                    if has_news && news.voided == ours.voided {
                        (ours.cap_usd, ours.cost_usd, ours.stop_reason) =
                            (news.cap_usd, news.cost_usd, news.stop_reason);
                    }
                }
                Some(committed) if ours.continues(committed) => {
                    // The repository knows who pasted the moves that were replayed into the database.
                    ours.moves.splice(..committed.moves.len(), committed.moves.clone());
                    ours.label.clone_from(&committed.label);
                }
                Some(committed) => {
                    ours = void_copy(ours, committed);
                    self.warn(&format!(
                        "{} went on elsewhere first; what was played here is kept, void, as {}",
                        committed.label, ours.label
                    ));
                }
            }
            changes.message = settle(&mut ours)?;
            changes.write_record(&ours)?;
            self.commit(&tree, changes, &[&tree.commit]).await?;
            self.arena.store.mark_kept(stored).await?;
        }
        Ok(())
    }

    /// The ids of the records that live processes are playing from this home folder.
    pub(crate) async fn being_played(&self) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for kept in self.arena.store.kept_matches(&self.address()).await? {
            if kept.stored.state == MatchState::Playing && self.arena.is_playing(&kept.stored.run).await? {
                ids.push(kept.record);
            }
        }
        Ok(ids)
    }

    /// Whether the repository has this match just as the database does, and not moved on or reopened.
    pub(crate) async fn agrees_with(&self, stored: &StoredMatch) -> Result<bool> {
        self.catch_up().await?;
        let (ours, snapshot) = (league_record(&self.arena, stored).await?, self.snapshot().await?);
        Ok(snapshot
            .season
            .find(&ours.id)
            .is_some_and(|it| it.record.voided == ours.voided && ours.continues(&it.record)))
    }

    /// Commits and pushes a run's match once its playing has ended, complete or not.
    pub(crate) async fn save(&self, run: &str) -> Result<()> {
        let _turn = self.git.take_turn().await?;
        self.commit_matches(Some(run)).await?;
        self.sync().await
    }
}
