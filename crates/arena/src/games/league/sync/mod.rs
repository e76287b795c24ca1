//! Moving the branch: committing, pulling and pushing. Nothing is ever forced, and no edit of the owner's is undone.

pub(crate) mod commit_matches;
mod merge;

use std::collections::BTreeSet;

use super::{
    League, pages,
    repo::{
        files::{Change, Changes, may_be_page},
        git::Tree,
        snapshot,
    },
};
use crate::{Error, Result};

/// Each failed push means that another clone's went through, so this many clones can finish at once.
const PUSH_TRIES: u32 = 8;

impl League {
    /// Commits the changes with the pages that follow from them. Returns whether there was anything to commit.
    pub(crate) async fn commit(&self, base: &Tree, mut changes: Changes, parents: &[&str]) -> Result<bool> {
        if changes.message.is_empty() {
            return Ok(false);
        }
        let files = changes.applied_to(&base.files);
        // A mistake in the owner's files must not keep a match out of git. The pages catch up once it is fixed.
        if let Ok(season) = snapshot::season(&files) {
            changes.files.extend(pages::updates(&season, &files)?);
        }
        changes
            .files
            .retain(|path, change| !matches!(change, Change::Write(bytes) if base.files.get(path) == Some(bytes)));
        if changes.files.is_empty() && parents.len() < 2 {
            return Ok(false);
        }
        let commit = self.git.write_commit(base, &changes.files, parents, &changes.message).await?;
        self.advance(parents[0], &commit).await.map(|()| true)
    }

    async fn branch(&self) -> Result<String> {
        let is_merging = self.git.own_folder.join("MERGE_HEAD").exists();
        let branch = self.git.run(&["symbolic-ref", "--quiet", "--short", "HEAD"]).await.ok().filter(|_| !is_merging);
        branch.ok_or_else(|| {
            Error::Usage(
                "the league's repository is on no branch, or is in the middle of a merge; finish that first".into(),
            )
        })
    }

    /// Moves the branch forward. A file that the owner is editing keeps those edits and gets the change too.
    async fn advance(&self, from: &str, to: &str) -> Result<()> {
        self.branch().await?;
        let Err(refusal) = self.git.run(&["merge", "--quiet", "--ff-only", "--no-autostash", to]).await else {
            return Ok(());
        };
        if from.is_empty() {
            return Err(refusal);
        }
        let (old, new, edited) = (self.git.tree(from).await?, self.git.tree(to).await?, self.git.edited_paths().await?);
        let paths: BTreeSet<&str> = old.blobs.keys().chain(new.blobs.keys()).map(String::as_str).collect();
        let changed = paths.into_iter().filter(|path| old.blobs.get(*path) != new.blobs.get(*path));
        let (contested, free): (Vec<&str>, Vec<&str>) = changed.partition(|path| edited.contains_key(*path));
        if contested.is_empty() {
            return Err(refusal);
        }
        self.git.restore(to, &free).await?;
        for path in contested {
            if !edited[path] {
                self.git.run(&["reset", "--quiet", to, "--", path]).await?;
            }
            let file = self.git.root.join(path);
            let own = std::fs::read(&file).ok().filter(|_| !file.is_symlink());
            let merged = match (&own, old.files.get(path), new.files.get(path)) {
                (Some(own), _, Some(new)) if own == new => continue,
                (Some(own), Some(old), Some(new)) => match may_be_page(path) {
                    true => None,
                    false => self.join_texts(path, [own, old, new]).await,
                },
                _ => None,
            };
            if merged.is_none_or(|merged| std::fs::write(&file, merged).is_err()) {
                self.warn(&format!(
                    "{path} has a newer commit, and your uncommitted version is left as it is; see `git diff`"
                ));
            }
        }
        // Done last, so that a crash leaves the files ahead of the branch, and never looking like a revert of it.
        self.git.run(&["update-ref", "-m", "dohyo", "HEAD", to, from]).await.map(drop)
    }

    /// The remote and its branch: the upstream, or else `origin` or the only remote, under the same name.
    async fn upstream(&self) -> Result<Option<(String, String)>> {
        let (remotes, Ok(branch)) = (self.git.run(&["remote"]).await?, self.branch().await) else { return Ok(None) };
        let remotes: Vec<&str> = remotes.lines().collect();
        let setting =
            async |key: &str| self.git.run(&["config", "--get", &format!("branch.{branch}.{key}")]).await.ok();
        let usual = remotes.iter().find(|it| **it == "origin" || remotes.len() == 1).map(|it| (*it).to_owned());
        let remote = setting("remote").await.filter(|it| remotes.contains(&it.as_str())).or(usual);
        let theirs = setting("merge").await.and_then(|it| Some(it.strip_prefix("refs/heads/")?.to_owned()));
        Ok(remote.map(|remote| (remote, theirs.unwrap_or(branch))))
    }

    /// Pulls, and pushes what the remote lacks. Trouble with the remote is a warning: every commit stays here.
    pub(crate) async fn sync(&self) -> Result<()> {
        let Some((remote, branch)) = self.upstream().await? else { return Ok(()) };
        let (mut refusal, mut last_seen) = (None, None);
        for _ in 0..PUSH_TRIES {
            if let Err(error) = self.git.run(&["fetch", "--quiet", "--no-tags", "--", &remote]).await {
                refusal = Some(error);
                break;
            }
            let theirs = self.git.resolve(&format!("refs/remotes/{remote}/{branch}")).await;
            if refusal.is_some() && theirs == last_seen {
                break;
            }
            if let Some(theirs) = &theirs {
                let ours = self.git.head().await?;
                match self.git.run(&["merge-base", &ours, theirs]).await.ok() {
                    Some(base) if base == *theirs => {}
                    Some(base) if base == ours => self.advance(&ours, theirs).await?,
                    base => {
                        if let Err(obstacle) = self.merge(base.as_deref(), &ours, theirs).await {
                            refusal = Some(obstacle);
                            break;
                        }
                    }
                }
                if self.git.head().await? == *theirs {
                    return Ok(());
                }
            }
            match self.git.run(&["push", "--quiet", "--", &remote, &format!("HEAD:refs/heads/{branch}")]).await {
                Ok(_) => return Ok(()),
                Err(error) => (refusal, last_seen) = (Some(error), theirs),
            }
        }
        let cause = refusal.map(|error| error.to_string()).unwrap_or_default();
        self.warn(&format!(
            "this clone is not in step with {remote} ({cause}). Its commits are kept, and the next command tries again"
        ));
        Ok(())
    }
}
