//! The files of a league's repository, and the changes to them that make a commit.

use std::collections::BTreeMap;

use dohyo_league::{Charter, Entry, MatchRecord};
use serde::Serialize;

use crate::Result;

pub(crate) const MATCHES: &str = "records/matches/";
pub(crate) const ENTRIES: &str = "records/owner/";
pub(crate) const MOTIONS: [&str; 4] = ["motions.csv", "motions.tsv", "motions.xlsx", "motions.jsonl"];
pub(crate) const STATE: &str = "records/state.json";

pub(crate) type Files = BTreeMap<String, Vec<u8>>;

/// Whether a file's content matters to the league.
pub(crate) fn is_read(path: &str) -> bool {
    Charter::covers(path) || MOTIONS.contains(&path) || path.starts_with("records/") || may_be_page(path)
}

pub(crate) fn may_be_page(path: &str) -> bool {
    let is_in_a_folder = ["matches/", "lessons/", "proposals/"].iter().any(|folder| path.starts_with(folder));
    ["STATUS.md", "CHANGES.md", STATE].contains(&path) || (is_in_a_folder && path.ends_with(".md"))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Blob {
    pub mode: String,
    pub id: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Change {
    Write(Vec<u8>),
    /// As another commit has it, with its content if that is read.
    Take(Blob, Option<Vec<u8>>),
    Remove,
}

#[derive(Debug, Default)]
pub(crate) struct Changes {
    pub files: BTreeMap<String, Change>,
    pub message: String,
}

impl Changes {
    pub(crate) fn write(&mut self, path: &str, text: impl Into<Vec<u8>>) {
        self.files.insert(path.to_owned(), Change::Write(text.into()));
    }

    fn write_json(&mut self, folder: &str, id: &str, value: &impl Serialize) -> Result<()> {
        self.write(&format!("{folder}{id}.json"), serde_json::to_string_pretty(value)? + "\n");
        Ok(())
    }

    pub(crate) fn write_record(&mut self, record: &MatchRecord) -> Result<()> {
        self.write_json(MATCHES, &record.id, record)
    }

    pub(crate) fn write_entry(&mut self, entry: &Entry) -> Result<()> {
        self.write_json(ENTRIES, &entry.id, entry)
    }

    pub(crate) fn applied_to(&self, files: &Files) -> Files {
        let mut files = files.clone();
        for (path, change) in &self.files {
            match change {
                Change::Write(bytes) | Change::Take(_, Some(bytes)) => files.insert(path.clone(), bytes.clone()),
                _ => files.remove(path),
            };
        }
        files
    }
}
