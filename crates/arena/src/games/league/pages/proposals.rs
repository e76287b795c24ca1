//! A proposal with its diff, its decision and its checks, as data and for people.

use std::collections::BTreeMap;

use dohyo_document::{Block, Document};
use dohyo_league::{EntryKind, Season};
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use crate::Phrases;

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Decision {
    pub date: String,
    pub by: String,
    pub reason: String,
    pub rules_version: Option<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = ProposalCheck)]
pub struct Check {
    #[serde(rename = "match")]
    pub label: String,
    pub result: &'static str,
    pub note: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ProposalView {
    pub id: String,
    #[serde(skip)]
    pub(crate) key: String,
    pub title: String,
    pub reason: String,
    pub check: String,
    pub evidence: Vec<String>,
    pub single_match: bool,
    pub state: &'static str,
    pub diff: String,
    /// Why it can no longer be adopted.
    pub obstacle: Option<String>,
    pub decision: Option<Decision>,
    pub checks: Vec<Check>,
}

pub(crate) fn diff(before: &BTreeMap<String, String>, after: &BTreeMap<String, String>) -> String {
    let paths: std::collections::BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let file = |path: &String| {
        let [(old, from), (new, to)] = [(before, "a"), (after, "b")].map(|(files, side)| {
            files.get(path).map_or(("", "/dev/null".into()), |text| (text, format!("{side}/{path}")))
        });
        similar::TextDiff::from_lines(old, new).unified_diff().context_radius(2).header(&from, &to).to_string()
    };
    paths.into_iter().filter(|path| before.get(*path) != after.get(*path)).map(file).collect()
}

impl ProposalView {
    pub(crate) fn all(season: &Season, files: &BTreeMap<String, String>) -> Vec<ProposalView> {
        let view = |it: dohyo_league::Proposal| {
            let (diff, obstacle) = match it.decision.map(|entry| &entry.kind) {
                Some(EntryKind::Decision { diff, .. }) => (diff.clone(), None),
                _ => it
                    .draft
                    .applied_to(files)
                    .map_or_else(|cause| (String::new(), Some(cause)), |after| (diff(files, &after), None)),
            };
            let rules_version = it.adopted_as().map(str::to_owned);
            ProposalView {
                state: it.decision.map_or("open", |_| if rules_version.is_some() { "adopted" } else { "rejected" }),
                decision: it.decision.map(|by| Decision {
                    date: by.date.clone(),
                    by: by.by.clone(),
                    reason: by.reason.clone(),
                    rules_version,
                }),
                checks: it
                    .checks
                    .iter()
                    .map(|(label, it)| Check { label: (*label).into(), result: it.result, note: it.note.clone() })
                    .collect(),
                evidence: it.draft.evidence.iter().map(|id| season.label_of(id).to_owned()).collect(),
                single_match: it.draft.evidence.len() == 1,
                id: it.label,
                key: it.key,
                title: it.draft.title,
                reason: it.draft.reason,
                check: it.draft.check,
                diff,
                obstacle,
            }
        };
        season.proposals().into_iter().map(view).collect()
    }

    /// Everything but its heading.
    pub fn render(&self, phrases: Phrases) -> Document {
        let mut facts = vec![match &self.decision {
            None => phrases.fill("league-proposal-open", json!({"id": self.id})),
            Some(Decision { date, by, rules_version: Some(version), .. }) => {
                phrases.fill("league-proposal-adopted", json!({"date": date, "by": by, "version": version}))
            }
            Some(Decision { date, by, .. }) => {
                phrases.fill("league-proposal-rejected", json!({"date": date, "by": by}))
            }
        }];
        let mut say =
            |id: &str, text: &str| facts.extend((!text.is_empty()).then(|| phrases.fill(id, json!({"text": text}))));
        say("league-proposal-owners-reason", self.decision.as_ref().map_or("", |it| &it.reason));
        say("league-proposal-reason", &self.reason);
        say(
            if self.single_match { "league-proposal-single-match" } else { "league-proposal-evidence" },
            &self.evidence.join(", "),
        );
        say("league-proposal-check", &self.check);
        say("league-proposal-obstacle", self.obstacle.as_deref().unwrap_or_default());
        let mut document = Document(vec![Block::List(facts)]);
        document.0.extend((!self.diff.is_empty()).then(|| Block::Diff(self.diff.clone())));
        let row = |it: &Check| vec![it.label.clone(), phrases.name("league-check", it.result), it.note.clone()];
        document.table(phrases.columns("league", &["match", "check", "note"]), self.checks.iter().map(row));
        document
    }

    pub fn heading(&self) -> String {
        format!("{}: {}", self.id, self.title)
    }
}
