//! The debate league. Its git repository is the source of truth; the database holds a match only while it is played.

mod admin;
mod chat;
mod kind;
mod pages;
mod plan;
mod repo;
mod results;
mod sync;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub use admin::{
    import::{ImportRequest, Preview},
    init::InitRequest,
    verify::Verification,
};
pub use chat::{Prompt, Submission};
#[doc(hidden)]
pub use pages::render::MatchNarrative as MatchAccount;
pub use pages::{
    proposals::ProposalView,
    render::{MatchNarrative, Step},
    status::Status,
};
pub use plan::{PlayRequest, ResumeRequest};
use repo::{files::Changes, git::Git, snapshot::Snapshot};
pub use results::LeagueReport;
use serde::{Deserialize, Serialize};

use crate::{Arena, Error, Progress, Result, Watcher};

/// What a run of one league match stores beside its setup.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LeagueRun {
    pub repository: PathBuf,
    pub record: String,
}

#[derive(Clone)]
pub struct League {
    arena: Arena,
    git: Git,
    watcher: Arc<dyn Watcher>,
}

impl Arena {
    /// The league whose repository `folder` is in. `watcher` receives its warnings.
    pub async fn league(&self, folder: &Path, watcher: Arc<dyn Watcher>) -> Result<League> {
        let git = Git::containing(folder).await?;
        git.head().await?;
        Ok(League { arena: self.clone(), git, watcher })
    }
}

impl League {
    fn warn(&self, warning: &str) {
        self.watcher.see(Progress::Warning(warning));
    }

    /// The last commit, as it stands in this clone.
    async fn snapshot(&self) -> Result<Snapshot> {
        Snapshot::of(self.git.tree(&self.git.head().await?).await?)
    }

    /// Commits what a killed process left in the database, then pulls and pushes.
    pub async fn catch_up(&self) -> Result<()> {
        let _turn = self.git.take_turn().await?;
        self.commit_matches(None).await?;
        self.sync().await
    }

    /// Catches up, then commits and pushes whatever `edit` writes.
    async fn change<T>(&self, edit: impl FnOnce(&Snapshot, &mut Changes) -> Result<T>) -> Result<T> {
        let _turn = self.git.take_turn().await?;
        self.commit_matches(None).await?;
        self.sync().await?;
        let (snapshot, mut changes) = (self.snapshot().await?, Changes::default());
        let value = edit(&snapshot, &mut changes)?;
        if self.commit(&snapshot.tree, changes, &[&snapshot.tree.commit]).await? {
            self.sync().await?;
        }
        Ok(value)
    }
}

/// Always to the millisecond, so that times sort as text.
fn now() -> String {
    jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%S%.3fZ").to_string()
}

fn today() -> String {
    jiff::Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d").to_string()
}

/// The one of `options` that `typed` names, by its id or its title.
fn choose<'a>(what: &str, typed: &str, options: impl Iterator<Item = &'a dohyo_league::Sheet>) -> Result<&'a str> {
    let options: Vec<_> = options.collect();
    let found =
        options.iter().find(|it| [&it.id, &it.title].iter().any(|name| name.eq_ignore_ascii_case(typed.trim())));
    found.map(|it| it.id.as_str()).ok_or_else(|| {
        let ids: Vec<&str> = options.iter().map(|it| it.id.as_str()).collect();
        Error::Usage(format!("there is no {what} {typed:?}; use one of {}", ids.join(", ")))
    })
}
