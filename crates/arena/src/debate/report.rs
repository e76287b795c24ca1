//! What a run of debates adds up to. A debate with no result is in no rate.

use std::collections::BTreeMap;

use dohyo_debate::{Ballot, DebateSettings, Side, Winner};
use dohyo_stats::Rate;
use serde::Serialize;
use serde_json::json;

use super::result::DebateResult;
use crate::{
    Arena, Phrases, Result,
    document::{Block, Document, show_rate},
    run::{RunSummary, Selection, VerdictCounts},
};

const MOST_LISTED: usize = 50;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Findings {
    /// How often each model won, of the debates with a result.
    Wins { wins: BTreeMap<String, Rate>, ties: Rate },
    /// Of debates whose winners are known. Accuracy and error are those of the first labelling.
    Judging { n: usize, accuracy: Rate, rmse: Option<f64>, swap_consistency: Rate },
}

#[derive(Clone, Debug, Serialize)]
pub struct DebateReport {
    #[serde(flatten)]
    pub summary: RunSummary,
    #[serde(flatten)]
    pub findings: Findings,
    /// Without their transcripts, which `show` and `export` give.
    pub debates: Vec<DebateResult>,
}

fn findings(complete: &[&DebateResult], is_judging: bool) -> Findings {
    let decided = || complete.iter().filter_map(|debate| Some((*debate, debate.winner?)));
    if is_judging {
        let errors: Vec<f64> =
            decided().filter_map(|(debate, winner)| Some(winner.score() - debate.known_winner?.score())).collect();
        return Findings::Judging {
            n: complete.len(),
            accuracy: Rate::of(errors.iter().map(|error| *error == 0.0)),
            rmse: (!errors.is_empty())
                .then(|| (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt()),
            swap_consistency: Rate::of(
                decided().filter_map(|(debate, winner)| Some(debate.winner_with_labels_swapped? == winner)),
            ),
        };
    }
    let mut outcomes: BTreeMap<String, Vec<bool>> = BTreeMap::new();
    for (debate, winner) in decided() {
        let model = |side: Side| debate.seats.get(&side.seat());
        // A model against itself would always win half.
        for side in [Side::Pro, Side::Con].into_iter().filter(|_| model(Side::Pro) != model(Side::Con)) {
            outcomes.entry(model(side).cloned().unwrap_or_default()).or_default().push(winner == side.into());
        }
    }
    let wins = outcomes.into_iter().map(|(model, won)| (model, Rate::of(won))).collect();
    Findings::Wins { wins, ties: Rate::of(decided().map(|(_, winner)| winner == Winner::Tie)) }
}

impl Arena {
    pub(crate) async fn debate_report(&self, selection: &Selection, settings: &DebateSettings) -> Result<DebateReport> {
        let mut debates = self.debate_results(&selection.whole_run(), settings).await?;
        debates.iter_mut().for_each(|debate| debate.transcript = Vec::new());
        let complete: Vec<&DebateResult> = debates.iter().filter(|debate| debate.complete).collect();
        let valid = complete.iter().flat_map(|it| &it.ballots).filter_map(Ballot::winner).count() as u64;
        let verdicts = VerdictCounts { valid, unreadable: (complete.len() * settings.judges) as u64 - valid };
        let summary = RunSummary { listing: self.listing(selection).await?, verdicts };
        Ok(DebateReport { summary, findings: findings(&complete, settings.checks_labels), debates })
    }
}

impl DebateReport {
    pub(crate) fn tell(&self, phrases: Phrases) -> Document {
        let rates: Vec<(String, String)> = match (&self.findings, self.debates.as_slice()) {
            (_, []) => return Document::default(),
            (Findings::Wins { .. }, [only]) => return only.tell_outcome(phrases),
            (Findings::Wins { wins, ties }, _) => {
                let wins = wins
                    .iter()
                    .map(|(model, rate)| (phrases.fill("debate-wins", json!({"model": model})), show_rate(rate)));
                wins.chain([(phrases.say("debate-tie"), show_rate(ties))]).collect()
            }
            (Findings::Judging { accuracy, rmse, swap_consistency, .. }, _) => vec![
                (phrases.say("debate-accuracy"), show_rate(accuracy)),
                (phrases.say("debate-swap"), show_rate(swap_consistency)),
                (phrases.say("debate-rmse"), rmse.map_or("–".into(), |rmse| format!("{rmse:.3}"))),
            ],
        };
        let header = vec![phrases.say("duel-column-match"), phrases.say("debate-column-winner")];
        let rows = self.debates.iter().take(MOST_LISTED).map(|it| vec![it.id.clone(), it.outcome(it.winner, phrases)]);
        let rates = rates.into_iter().map(|(name, value)| vec![name, value]);
        Document(vec![
            Block::Table([header].into_iter().chain(rows).collect()),
            Block::Table([vec![String::new(), phrases.say("run-rate-header")]].into_iter().chain(rates).collect()),
            Block::Paragraph(phrases.fill("debate-ballots", json!(self.summary.verdicts))),
        ])
    }
}
