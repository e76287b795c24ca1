//! What a run of duels adds up to. Only complete matches count, and a match is the unit.

use dohyo_duel::Judgement;
use dohyo_stats::Rate;
use serde::Serialize;
use serde_json::json;

use super::{DuelResult, result::SeatResult};
use crate::{
    Arena, Phrases, Result,
    document::{Block, Document, show_rate},
    run::{RunSummary, Selection, VerdictCounts},
};

/// A report lists no more matches than fit on a screen or two; an export has them all.
const MOST_LISTED: usize = 50;

#[derive(Clone, Debug, Serialize)]
pub struct IdentityRates {
    pub accuracy: Rate,
    pub accuracy_without_self_naming: Rate,
    pub spectator_accuracy: Rate,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Flagged {
    pub self_naming: usize,
    pub served_model_changed: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct DuelReport {
    #[serde(flatten)]
    pub summary: RunSummary,
    pub identity: IdentityRates,
    pub cited_the_same_turn: Rate,
    /// Counts of matches.
    pub flagged: Flagged,
    pub hand_overs_checked: u64,
    #[serde(skip)]
    pub duels: Vec<DuelResult>,
}

impl Arena {
    /// Covers the whole run, even when one match of it is selected.
    pub async fn duel_report(&self, selection: &Selection) -> Result<DuelReport> {
        let duels = self.duel_results(&selection.whole_run()).await?;
        let complete = || duels.iter().filter(|duel| duel.complete);
        let judgements = || complete().flat_map(|duel| &duel.players).map(|player| &player.verdict);
        let verdicts = VerdictCounts {
            valid: judgements().filter_map(Judgement::verdict).count() as u64,
            unreadable: judgements().filter(|it| matches!(it, Judgement::Unreadable { .. })).count() as u64,
        };
        let spectator_is_right =
            |duel: &DuelResult| Some(duel.spectator.as_ref()?.verdict.verdict()?.identity == duel.truth.identity);
        Ok(DuelReport {
            summary: RunSummary { listing: self.listing(selection).await?, verdicts },
            identity: IdentityRates {
                accuracy: Rate::clustered(complete().map(DuelResult::identity_tally)),
                accuracy_without_self_naming: Rate::clustered(
                    complete().filter(|duel| !duel.has_self_naming()).map(DuelResult::identity_tally),
                ),
                spectator_accuracy: Rate::of(complete().filter_map(spectator_is_right)),
            },
            cited_the_same_turn: Rate::of(complete().filter_map(|duel| duel.cited_the_same_turn)),
            flagged: Flagged {
                self_naming: duels.iter().filter(|duel| duel.has_self_naming()).count(),
                served_model_changed: duels.iter().filter(|duel| duel.served_model_changed()).count(),
            },
            hand_overs_checked: duels.iter().map(|duel| duel.hand_overs_checked).sum(),
            duels,
        })
    }

    /// A lone match is told as an observation, and many as rates.
    pub fn tell_duel_report(&self, selection: &Selection, report: &DuelReport, phrases: Phrases) -> Result<Document> {
        let mut document = Document::default();
        let complete: Vec<&DuelResult> = report.duels.iter().filter(|duel| duel.complete).collect();
        match (report.duels.as_slice(), complete.as_slice()) {
            ([], _) => {}
            ([only], _) => document.append(self.tell_duel_outcome(selection, only, phrases)?),
            (_, complete) => {
                document.add(Block::Heading(phrases.say("duel-matches")));
                document.add(Block::Table(match_rows(&report.duels, phrases)));
                if report.duels.len() > MOST_LISTED {
                    document.add(Block::Note(
                        phrases.fill("duel-more-matches", json!({"count": report.duels.len() - MOST_LISTED})),
                    ));
                }
                match complete {
                    [] => {}
                    [_] => document.add(Block::Note(phrases.say("duel-one-observation"))),
                    _ => tell_rates(&mut document, report, phrases),
                }
                document.add(Block::List(run_facts(selection, report, phrases)));
                document.add(Block::Note(phrases.say("duel-style-caveat")));
            }
        }
        Ok(document)
    }
}

fn match_rows(duels: &[DuelResult], phrases: Phrases) -> Vec<Vec<String>> {
    let said = |player: &SeatResult| {
        let verdict = match &player.verdict {
            Judgement::Valid(it) => {
                format!("{} / {}", phrases.name("identity", it.identity), phrases.name("strength", it.strength))
            }
            Judgement::Unreadable { .. } => phrases.say("duel-unreadable"),
            Judgement::Pending { .. } => "–".into(),
        };
        format!("{}: {verdict}", player.occupant.model)
    };
    let row = |duel: &DuelResult| {
        let marks = [
            (!duel.complete, "duel-mark-unfinished"),
            (duel.control, "duel-mark-control"),
            (duel.has_self_naming(), "duel-mark-named"),
            (duel.served_model_changed(), "duel-mark-changed"),
        ];
        let marks: Vec<String> =
            marks.into_iter().filter(|(applies, _)| *applies).map(|(_, id)| phrases.say(id)).collect();
        let [alpha, beta] = duel.players.each_ref().map(said);
        vec![duel.id.clone(), phrases.name("identity", duel.truth.identity), alpha, beta, marks.join(", ")]
    };
    let header = vec![
        phrases.say("duel-column-match"),
        phrases.say("duel-column-truth"),
        "Player-α".into(),
        "Player-β".into(),
        String::new(),
    ];
    [header].into_iter().chain(duels.iter().take(MOST_LISTED).map(row)).collect()
}

fn tell_rates(document: &mut Document, report: &DuelReport, phrases: Phrases) {
    let rates = [
        ("duel-rate-identity", report.identity.accuracy, true),
        ("duel-rate-identity-unnamed", report.identity.accuracy_without_self_naming, report.flagged.self_naming > 0),
        ("duel-rate-spectator", report.identity.spectator_accuracy, report.identity.spectator_accuracy.n > 0),
        ("duel-rate-same-turn", report.cited_the_same_turn, true),
    ];
    let rows =
        rates.into_iter().filter(|(.., shown)| *shown).map(|(id, rate, _)| vec![phrases.say(id), show_rate(&rate)]);
    document.add(Block::Heading(phrases.say("duel-rates")));
    document.add(Block::Table([vec![String::new(), phrases.say("run-rate-header")]].into_iter().chain(rows).collect()));
}

fn run_facts(selection: &Selection, report: &DuelReport, phrases: Phrases) -> Vec<String> {
    let VerdictCounts { valid, unreadable } = report.summary.verdicts;
    let mut facts = vec![
        phrases.fill("duel-verdict-counts", json!({"valid": valid, "unreadable": unreadable})),
        phrases.fill("duel-hand-overs", json!({"count": report.hand_overs_checked})),
    ];
    for who in selection.plan.contestants.iter().filter(|who| !who.is_person()) {
        let cutoff = who.knowledge_cutoff.clone().unwrap_or_else(|| phrases.say("duel-unknown"));
        let fact = phrases.fill("duel-cutoff", json!({"model": who.name, "cutoff": cutoff}));
        if !facts.contains(&fact) {
            facts.push(fact);
        }
    }
    let unfinished = report.duels.iter().filter_map(|duel| Some((&duel.id, duel.unfinished_reason.as_ref()?)));
    facts.extend(unfinished.take(MOST_LISTED).map(|(id, reason)| format!("{id}: {reason}")));
    facts
}
