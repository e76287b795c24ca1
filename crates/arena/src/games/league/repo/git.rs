//! The `git` program, which brings the user's own credentials. Commits are built apart from the work tree and the
//! index, so that nothing of the owner's gets into them.

use std::{
    collections::BTreeMap,
    fs::File,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use tokio::{io::AsyncWriteExt, process::Command};

use super::files::{Blob, Change, is_read};
use crate::{Error, Result, ids::random_id};

const DEADLINE: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, Default)]
pub(crate) struct Tree {
    /// Empty before the first commit.
    pub commit: String,
    pub blobs: BTreeMap<String, Blob>,
    /// The contents of those that are the league's.
    pub files: BTreeMap<String, Vec<u8>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Git {
    pub root: PathBuf,
    /// Usually `.git`.
    pub own_folder: PathBuf,
}

/// A file in git's own folder that is removed when dropped.
pub(crate) struct Scratch(pub PathBuf);

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
    }
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).arg("--literal-pathspecs").args(arguments).kill_on_drop(true);
    for inherited in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(inherited);
    }
    if !std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        command.env("GIT_TERMINAL_PROMPT", "0");
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// A command's output, or its error message.
async fn output(mut command: Command, input: &[u8]) -> Result<Vec<u8>> {
    let mut child =
        command.spawn().map_err(|error| Error::Usage(format!("a league needs the git program: {error}")))?;
    let stdin = child.stdin.take();
    // If git stops reading, its exit status says why.
    let feed = async move { stdin?.write_all(input).await.ok() };
    let both = tokio::time::timeout(DEADLINE, async { tokio::join!(feed, child.wait_with_output()).1 });
    let ended = both.await.map_err(|_| Error::Failed("git gave no answer in two minutes".into()))?;
    let ended = ended.map_err(|error| Error::Failed(format!("git: {error}")))?;
    let complaint = String::from_utf8_lossy(&ended.stderr);
    let complaint: Vec<&str> =
        complaint.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("hint:")).collect();
    if ended.status.success() { Ok(ended.stdout) } else { Err(Error::Failed(format!("git: {}", complaint.join("; ")))) }
}

fn line(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).trim_end_matches(['\r', '\n']).to_owned()
}

impl Git {
    pub(crate) async fn containing(folder: &Path) -> Result<Git> {
        let found = output(command(folder, &["rev-parse", "--show-toplevel", "--absolute-git-dir"]), b"").await;
        let found = line(found.map_err(|error| match error {
            Error::Failed(cause) => Error::Usage(format!(
                "{} is not a league; make one with `dohyo league init`, or name one with --repo ({cause})",
                folder.display()
            )),
            other => other,
        })?);
        let (root, own_folder) = found.split_once('\n').unwrap_or_default();
        Ok(Git { root: root.into(), own_folder: own_folder.into() })
    }

    pub(crate) async fn init(folder: &Path) -> Result<Git> {
        if !folder.join(".git").exists() {
            output(command(folder, &["init", "--quiet", "--initial-branch=main"]), b"").await?;
        }
        Git::containing(folder).await
    }

    pub(crate) async fn feed(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        output(command(&self.root, arguments), input).await
    }

    pub(crate) async fn run(&self, arguments: &[&str]) -> Result<String> {
        self.feed(arguments, b"").await.map(line)
    }

    /// Locks this clone against other Dohyo processes, waiting if need be. Closing the file releases the lock.
    pub(crate) async fn take_turn(&self) -> Result<File> {
        let path = self.own_folder.join("dohyo.lock");
        let locking = tokio::task::spawn_blocking(move || File::create(path).inspect(|file| drop(file.lock())));
        let file = locking.await.map_err(std::io::Error::other).flatten();
        file.map_err(|error| Error::Failed(format!("cannot write to {}: {error}", self.own_folder.display())))
    }

    pub(crate) fn scratch(&self) -> Scratch {
        Scratch(self.own_folder.join(random_id("dohyo", 8)))
    }

    pub(crate) async fn resolve(&self, name: &str) -> Option<String> {
        self.run(&["rev-parse", "--quiet", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]).await.ok()
    }

    pub(crate) async fn head(&self) -> Result<String> {
        let unborn = || {
            Error::Usage(format!(
                "{} has no commit on this branch; check out the league's, as in `git switch main`",
                self.root.display()
            ))
        };
        self.resolve("HEAD").await.ok_or_else(unborn)
    }

    pub(crate) async fn tree(&self, commit: &str) -> Result<Tree> {
        let listing = self.run(&["ls-tree", "-r", "-z", "--full-tree", commit]).await?;
        let entry = |entry: &str| {
            let (about, path) = entry.split_once('\t')?;
            let [mode, _, id] = about.split(' ').collect::<Vec<_>>().try_into().ok()?;
            Some((path.to_owned(), Blob { mode: mode.into(), id: id.into() }))
        };
        let blobs: BTreeMap<String, Blob> = listing.split('\0').filter_map(entry).collect();
        let wanted = || blobs.iter().filter(|(path, blob)| is_read(path) && blob.mode.starts_with("100"));
        let ids: String = wanted().map(|(_, blob)| format!("{}\n", blob.id)).collect();
        let batch = self.feed(&["cat-file", "--batch=%(objectsize)"], ids.as_bytes()).await?;
        let (mut rest, mut files) = (batch.as_slice(), BTreeMap::new());
        for (path, _) in wanted() {
            let mut next = || {
                let start = rest.iter().position(|&byte| byte == b'\n')? + 1;
                let end = start + std::str::from_utf8(&rest[..start - 1]).ok()?.parse::<usize>().ok()?;
                let content = rest.get(start..end)?.to_vec();
                rest = rest.get(end + 1..)?;
                Some(content)
            };
            files.insert(path.clone(), next().ok_or_else(|| Error::Failed(format!("git cannot read {path}")))?);
        }
        Ok(Tree { commit: commit.to_owned(), blobs, files })
    }

    /// Makes a commit that no branch has yet.
    pub(crate) async fn write_commit(
        &self,
        base: &Tree,
        changes: &BTreeMap<String, Change>,
        parents: &[&str],
        message: &str,
    ) -> Result<String> {
        let index = self.scratch();
        let indexed = |arguments: &[&str]| {
            let mut command = command(&self.root, arguments);
            command.env("GIT_INDEX_FILE", &index.0);
            command
        };
        output(indexed(&["read-tree", if base.commit.is_empty() { "--empty" } else { &base.commit }]), b"").await?;
        let mut entries = String::new();
        for (path, change) in changes {
            let Blob { mode, id } = match change {
                Change::Write(bytes) => {
                    let arguments = ["-c", "core.fsync=loose-object", "hash-object", "-w", "--stdin"];
                    Blob { mode: "100644".into(), id: line(self.feed(&arguments, bytes).await?) }
                }
                Change::Take(blob, _) => blob.clone(),
                Change::Remove => Blob { mode: "0".into(), id: "0".repeat(base.commit.len()) },
            };
            entries.push_str(&format!("{mode} {id}\t{path}\0"));
        }
        output(indexed(&["update-index", "-z", "--index-info"]), entries.as_bytes()).await?;
        let tree = line(output(indexed(&["-c", "core.fsync=loose-object", "write-tree"]), b"").await?);
        let mut arguments = vec!["-c", "core.fsync=loose-object"];
        if self.run(&["-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"]).await.is_err() {
            arguments.extend(["-c", "user.name=Dohyo", "-c", "user.email=dohyo@localhost"]);
        }
        arguments.extend(["commit-tree", &tree]);
        arguments.extend(parents.iter().filter(|it| !it.is_empty()).flat_map(|parent| ["-p", parent]));
        self.feed(&arguments, message.as_bytes()).await.map(line)
    }

    /// A three-way merge of one file's text. With `union`, lines that conflict are both kept.
    pub(crate) async fn merge_text(&self, [ours, base, theirs]: [&[u8]; 3], union: bool) -> Option<Vec<u8>> {
        let files = [self.scratch(), self.scratch(), self.scratch()];
        for (file, content) in files.iter().zip([ours, base, theirs]) {
            std::fs::write(&file.0, content).ok()?;
        }
        let mut command =
            command(&self.root, if union { &["merge-file", "-p", "--union"] } else { &["merge-file", "-p"] });
        command.args(files.iter().map(|file| &file.0));
        output(command, b"").await.ok()
    }

    /// The paths that differ from the last commit, each with whether the index holds a version of its own.
    pub(crate) async fn edited_paths(&self) -> Result<BTreeMap<String, bool>> {
        let listing =
            self.run(&["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "-uall"]).await?;
        let entry = |entry: &str| Some((entry.get(3..)?.to_owned(), !entry.get(..2)?.contains([' ', '?'])));
        Ok(listing.split('\0').filter_map(entry).collect())
    }

    /// Makes these paths, in the index and the work tree, what they are in `commit`.
    pub(crate) async fn restore(&self, commit: &str, paths: &[&str]) -> Result<()> {
        let source = format!("--source={commit}");
        let arguments = ["restore", &source, "--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul"];
        if paths.is_empty() { Ok(()) } else { self.feed(&arguments, paths.join("\0").as_bytes()).await.map(drop) }
    }
}
