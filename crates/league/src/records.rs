//! The files under `records/`. Each has a random name, so that two clones never write the same one by chance.

use std::collections::BTreeMap;

use dohyo_game::{Money, Move, toml_file::FormatOne};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Draft, Observation, Stage, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = MatchKind)]
pub enum Kind {
    Test,
    /// A person plays.
    Live,
}

impl Kind {
    pub fn name(self) -> &'static str {
        if self == Kind::Test { "test" } else { "live" }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Winner(String),
    Tie,
    /// No verdict could be read: nobody's win.
    Undecided,
}

/// A move, and who made it: a model, `human`, or whoever pasted it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signed {
    #[serde(flatten)]
    pub played: Move,
    pub by: String,
}

/// What a reopening took back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Voided {
    pub at: String,
    pub by: String,
    pub reason: String,
    pub moves: Vec<Signed>,
    pub declared: Option<Outcome>,
}

/// A match's journal. Times are RFC 3339 in UTC, so they sort as text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchRecord {
    pub format: FormatOne,
    pub id: String,
    /// As in `DLM-2026-014`. It can change until it has been pushed, so records cite `id`.
    pub label: String,
    pub kind: Kind,
    pub date: String,
    pub rules_version: String,
    /// The commit whose rules, roles, skills and lessons it was given.
    pub commit: String,
    pub dohyo_version: String,
    pub began_at: String,
    pub ended_at: Option<String>,
    pub stop_reason: Option<String>,
    /// Why it counts for nothing, whatever its moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub void: Option<String>,
    /// A result that was carried over, not judged here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declared: Option<Outcome>,
    pub models: BTreeMap<String, String>,
    pub seed: u32,
    pub cap_usd: Money,
    pub cost_usd: Money,
    pub moves: Vec<Signed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub voided: Vec<Voided>,
    pub terms: Terms,
    /// All the text that it was imported from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pasted: Option<String>,
}

impl MatchRecord {
    pub fn plain_moves(&self) -> Vec<Move> {
        self.moves.iter().map(|signed| signed.played.clone()).collect()
    }

    /// Whether this is `earlier` and perhaps more: the same moves, or a reopening of them.
    pub fn continues(&self, earlier: &MatchRecord) -> bool {
        let reopenings = earlier.voided.len();
        if !self.voided.starts_with(&earlier.voided) {
            return false;
        }
        match self.voided.get(reopenings) {
            None => self.plain_moves().starts_with(&earlier.plain_moves()),
            Some(next) => {
                earlier.moves.ends_with(&next.moves) && earlier.declared == next.declared && earlier.ended_at.is_some()
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "entry", rename_all = "snake_case")]
pub enum EntryKind {
    Proposal {
        label: String,
        draft: Draft,
    },
    /// It keeps the draft, which outlives the match that it came from.
    Decision {
        proposal: String,
        label: String,
        draft: Draft,
        diff: String,
        rules_version: Option<String>,
    },
    /// `reopenings` ties it to the steps that stood when it was made.
    Strike {
        record: String,
        reopenings: usize,
        observation: String,
    },
    Observation {
        record: String,
        reopenings: usize,
        observation: Observation,
    },
    StartingStage {
        player: String,
        skill: String,
        stage: Stage,
    },
    Results {
        kind: Kind,
        players: [String; 2],
        outcome: Outcome,
        count: u32,
    },
}

/// Something that the owner did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub format: FormatOne,
    pub id: String,
    pub at: String,
    pub date: String,
    pub by: String,
    pub reason: String,
    #[serde(flatten)]
    pub kind: EntryKind,
}
