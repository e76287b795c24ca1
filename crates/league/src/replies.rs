//! What the roles' structured replies say, once they have been read and checked.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Draft, Sign};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Restatement {
    pub rules_version: String,
    pub has_the_version: bool,
    pub duties: String,
    pub lessons: String,
}

/// The referee's reply between speeches. Players hear its `notice` alone, in the league's own words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = RefereeCall)]
pub struct Call {
    pub after_turn: usize,
    pub end_match: bool,
    pub was_refused: bool,
    pub notice: Option<&'static str>,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = LeagueVerdict)]
pub struct Verdict {
    /// `None` for a tie.
    pub winner: Option<String>,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Assessment {
    pub player: String,
    pub assessment: String,
    /// Each from 1 to 5.
    pub argument: u32,
    pub rebuttal: u32,
    pub clarity: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Observation {
    pub player: String,
    pub skill: String,
    pub kind: Sign,
    pub turn: usize,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Fact {
    pub turn: usize,
    pub fact: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BreachKind {
    EndedEarly,
    Unreadable,
    BadCitation,
    WrongVersion,
    Coached,
    Scored,
    DisputedVerdict,
    Speculated,
    JudgedTrends,
    IgnoredLesson,
    Other,
}

impl BreachKind {
    /// Those that code cannot see, and the operator reports.
    pub(crate) const JUDGED: [(&str, Option<BreachKind>); 8] = [
        ("none", None),
        ("coached", Some(BreachKind::Coached)),
        ("scored", Some(BreachKind::Scored)),
        ("disputed_verdict", Some(BreachKind::DisputedVerdict)),
        ("speculated", Some(BreachKind::Speculated)),
        ("judged_trends", Some(BreachKind::JudgedTrends)),
        ("ignored_lesson", Some(BreachKind::IgnoredLesson)),
        ("other", Some(BreachKind::Other)),
    ];
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Breach {
    pub role: String,
    pub kind: BreachKind,
    /// Found by code, and not a model's opinion.
    pub is_certain: bool,
    pub detail: String,
}

/// An item of a reply that failed its checks, and counts for nothing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Dropped {
    pub role: String,
    pub item: String,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = LeagueFinding)]
pub struct Finding {
    pub player: String,
    pub finding: String,
    /// Of an improvement: the match in which it was seen before.
    #[serde(skip)]
    pub seen_in: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct CheckReport {
    pub proposal: String,
    /// `held`, `failed` or `no_occasion`.
    pub result: &'static str,
    pub note: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Confirmation {
    pub player: String,
    pub skill: String,
    pub note: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Comparison {
    /// How well each role restated its duties and lessons: `correct`, `partly` or `wrong`.
    pub explained: Vec<(String, &'static str)>,
    pub recurred: Vec<Finding>,
    pub new_problems: Vec<Finding>,
    pub checks: Vec<CheckReport>,
    pub mastered: Vec<Confirmation>,
    pub proposals: Vec<Draft>,
}
