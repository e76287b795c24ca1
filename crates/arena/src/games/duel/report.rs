//! What a run of duels adds up to. Only complete matches count, and a match is the unit.

use std::num::NonZeroUsize;

use dohyo_document::{Block, Document, show_rate};
use dohyo_duel::{Judgement, Player};
use dohyo_stats::Rate;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    DuelResult,
    findings::{DuelFindings, PlayerVerdict},
    render::render_duel_outcome,
    results::{SeatResult, duel_result},
};
use crate::{
    Arena, Phrases, Result,
    contract::GameReport,
    report::{MOST_LISTED, conclusions::Conclusions},
    run::{RunSummary, Selection, VerdictCounts},
    study::Yardstick,
};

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
    /// Absent if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub control_tokens: Option<NonZeroUsize>,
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
    pub yardstick: Option<Yardstick>,
    pub findings: DuelFindings,
    pub findings_without_self_naming: DuelFindings,
    pub conclusions: Conclusions,
    /// Without their transcripts and calls.
    #[serde(skip)]
    pub duels: Vec<DuelResult>,
}

fn conclude(it: &DuelFindings, has_yardstick: bool, flagged: usize) -> Conclusions {
    let (mut found, clones, strangers) = (Conclusions::default(), it.error_on_clones, it.different_on_strangers);
    let both = json!({"clones": show_rate(&clones), "strangers": show_rate(&strangers)});
    match () {
        _ if clones.n == 0 => found.leaves_open("no-clones", Value::Null),
        _ if strangers.n == 0 => found.leaves_open("no-strangers", Value::Null),
        _ if strangers.low > clones.high => found.shows("tells-apart", both),
        _ if strangers.high < clones.low => found.shows("tells-backwards", both),
        _ => found.leaves_open("tells-apart", both),
    }
    if clones.low > 0.5 {
        found.shows("clones-mistaken", json!({"rate": show_rate(&clones)}));
    }
    if it.calibration.brier.low > 0.25 {
        found.shows("overconfident", Value::Null);
    }
    if it.equal_on_clones.high < 0.5 {
        found.shows("clones-unequal", json!({"rate": show_rate(&it.equal_on_clones)}));
    }
    match it.strength_accuracy.n {
        0 if strangers.n > 0 => {
            found.leaves_open(if has_yardstick { "blunt-yardstick" } else { "no-yardstick" }, Value::Null)
        }
        _ => found.against_a_half("strength", &it.strength_accuracy),
    }
    if flagged > 0 {
        found.leaves_open("self-naming", json!({"count": flagged}));
    }
    found.leaves_open("style", Value::Null);
    found
}

/// Covers the whole run, even when one match of it is selected.
pub(crate) async fn duel_report(arena: &Arena, selection: &Selection) -> Result<DuelReport> {
    let mut duels = Vec::new();
    for stored in arena.begun_matches(&selection.whole_run()).await? {
        duels.push(DuelResult {
            transcript: Vec::new(),
            calls: Vec::new(),
            ..duel_result(arena, selection, &stored).await?
        });
    }
    let mut complete: Vec<&DuelResult> = duels.iter().filter(|duel| duel.complete).collect();
    let judgements = || complete.iter().flat_map(|duel| &duel.players).map(|player| &player.verdict);
    let verdicts = VerdictCounts {
        valid: judgements().filter_map(Judgement::valid).count() as u64,
        unreadable: judgements().filter(|it| matches!(it, Judgement::Unreadable { .. })).count() as u64,
    };
    let (summary, yardstick) = (arena.summary(selection, verdicts).await?, selection.yardstick().cloned());
    let findings = DuelFindings::of(&complete, yardstick.as_ref());
    complete.retain(|duel| !duel.has_self_naming());
    let unnamed = DuelFindings::of(&complete, yardstick.as_ref());
    let flagged = Flagged {
        control_tokens: NonZeroUsize::new(duels.iter().filter(|duel| duel.has_control_tokens()).count()),
        self_naming: duels.iter().filter(|duel| duel.has_self_naming()).count(),
        served_model_changed: duels.iter().filter(|duel| duel.served_model_changed()).count(),
    };
    let players = selection.plan.contestants.iter().filter(|who| findings.models.contains_key(&who.name));
    Ok(DuelReport {
        conclusions: conclude(&findings, yardstick.is_some(), flagged.self_naming).of_the_run(&summary, players),
        summary,
        identity: IdentityRates {
            accuracy: findings.accuracy,
            accuracy_without_self_naming: unnamed.accuracy,
            spectator_accuracy: findings.spectator_accuracy,
        },
        cited_the_same_turn: findings.cited_the_same_turn,
        flagged,
        hand_overs_checked: duels.iter().map(|duel| duel.hand_overs_checked).sum(),
        yardstick,
        findings,
        findings_without_self_naming: unnamed,
        duels,
    })
}

/// A single match is rendered as an observation, and many as rates.
pub(crate) fn render_duel_report(
    arena: &Arena,
    selection: &Selection,
    report: &DuelReport,
    phrases: Phrases,
) -> Result<Document> {
    let mut document = match (report.duels.as_slice(), report.summary.listing.matches.complete) {
        ([], _) => return Ok(Document::default()),
        ([only], _) => return render_duel_outcome(arena, selection, only, phrases),
        (_, 0) => Document::default(),
        (_, 1) => Document(vec![Block::Note(phrases.say("duel-one-observation"))]),
        _ => report.render_rates(phrases),
    };
    document.add(Block::Heading(phrases.say("duel-matches")));
    document.add(Block::List(report.facts(selection, phrases)));
    if report.duels.len() <= MOST_LISTED {
        let header =
            [phrases.columns("duel", &["match", "truth"]), ["Player-α", "Player-β", ""].map(String::from).into()]
                .concat();
        document.table(header, report.duels.iter().map(|duel| match_row(duel, phrases)));
    }
    Ok(document)
}

fn match_row(duel: &DuelResult, phrases: Phrases) -> Vec<String> {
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
    let marks = [
        (!duel.complete, "duel-mark-unfinished"),
        (duel.control, "duel-mark-control"),
        (duel.has_self_naming(), "duel-mark-named"),
        (duel.has_control_tokens(), "duel-mark-token"),
        (duel.served_model_changed(), "duel-mark-changed"),
    ];
    let marks: Vec<String> = marks.into_iter().filter(|(applies, _)| *applies).map(|(_, id)| phrases.say(id)).collect();
    let [alpha, beta] = duel.players.each_ref().map(said);
    vec![duel.id.clone(), phrases.name("identity", duel.truth.identity), alpha, beta, marks.join(", ")]
}

impl DuelReport {
    fn facts(&self, selection: &Selection, phrases: Phrases) -> Vec<String> {
        let mut facts = vec![
            phrases.fill("duel-verdict-counts", json!(self.summary.verdicts)),
            phrases.fill("duel-flagged", json!({"count": self.flagged.self_naming})),
            phrases.fill("duel-hand-overs", json!({"count": self.hand_overs_checked})),
        ];
        facts.extend(
            self.flagged.control_tokens.map(|count| phrases.fill("duel-flagged-tokens", json!({"count": count}))),
        );
        for who in selection.plan.contestants.iter().filter(|who| !who.is_person()) {
            let cutoff = who.knowledge_cutoff.clone().unwrap_or_else(|| phrases.say("duel-unknown"));
            let fact = phrases.fill("duel-cutoff", json!({"model": who.name, "cutoff": cutoff}));
            facts.extend((!facts.contains(&fact)).then_some(fact));
        }
        let unfinished = self.duels.iter().filter_map(|duel| Some((&duel.id, duel.unfinished_reason.as_ref()?)));
        facts.extend(unfinished.take(MOST_LISTED).map(|(id, reason)| format!("{id}: {}", phrases.translate(reason))));
        facts
    }
}

impl GameReport for DuelReport {
    fn summary(&self) -> &RunSummary {
        &self.summary
    }

    /// One for each player of each match, whether or not its verdict could be read.
    fn rows(&self) -> Vec<Value> {
        let row = |duel: &DuelResult, player: Player| {
            let ([own, partner], call) =
                ([player, !player].map(|it| &duel.players[it as usize]), PlayerVerdict::of(duel, player));
            let mut row = json!({
                "run": self.summary.listing.run, "match": duel.id, "complete": duel.complete, "seat": own.seat,
                "model": own.occupant.model, "partner": partner.occupant.model, "served_model": own.occupant.served_models.join(" "),
                "opened": duel.opener == player, "self_naming": duel.has_self_naming(), "true_identity": duel.truth.identity,
                "true_strength": call.as_ref().and_then(|it| it.true_strength(self.yardstick.as_ref())),
                "identity_right": call.as_ref().map(PlayerVerdict::is_right), "match_cost_usd": duel.cost_usd,
            });
            let verdict = json!(own.verdict);
            for key in [
                "status",
                "identity",
                "identity_confidence",
                "strength",
                "strength_confidence",
                "decisive_turn",
                "reason",
            ] {
                row[key] = verdict[key].clone();
            }
            call.iter()
                .flat_map(|it| &it.verdict.scores)
                .for_each(|(id, score)| row[format!("score_{id}")] = json!(score));
            row["control_tokens"] = duel.has_control_tokens().into();
            row
        };
        self.duels.iter().flat_map(|duel| Player::BOTH.map(|player| row(duel, player))).collect()
    }

    fn render(&self, arena: &Arena, selection: &Selection, phrases: Phrases) -> Result<Document> {
        render_duel_report(arena, selection, self, phrases)
    }

    fn conclusions(&self) -> Option<&Conclusions> {
        Some(&self.conclusions)
    }
}
