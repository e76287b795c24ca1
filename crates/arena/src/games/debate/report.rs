//! Summarises and renders a run of debates.

use std::collections::BTreeSet;

use dohyo_debate::{Ballot, DebateSettings, judge_seat};
use dohyo_document::{Block, Document, show_rate};
use dohyo_stats::Rate;
use serde::Serialize;
use serde_json::{Value, json};

use super::{
    findings::{Bias, Contest, Findings},
    results::{DebateResult, debate_results},
};
use crate::{
    Arena, Phrases, Result,
    contract::GameReport,
    models::same_family_warnings,
    ratings::RatingTable,
    report::{MOST_LISTED, conclusions::Conclusions},
    run::{RunSummary, Selection, VerdictCounts},
    study::Mark,
};

#[derive(Clone, Debug, Serialize)]
pub struct DebateReport {
    #[serde(flatten)]
    pub summary: RunSummary,
    #[serde(flatten)]
    pub findings: Findings,
    pub conclusions: Conclusions,
    /// Without their transcripts, which `show` and `export` give.
    pub debates: Vec<DebateResult>,
}

fn named(bias: &Bias) -> [(&'static str, Rate); 3] {
    [("pro", bias.pro), ("last", bias.last_speaker), ("longer", bias.longer_speaker)]
}

fn conclude(selection: &Selection, findings: &Findings, debates: &[DebateResult], summary: &RunSummary) -> Conclusions {
    let (mut found, contestants) = (Conclusions::default(), &selection.plan.contestants);
    let self_named = debates.iter().filter(|debate| !debate.named_itself_in.is_empty()).count();
    if self_named > 0 {
        found.leaves_open("named-debater", json!({"count": self_named}));
    }
    let names: BTreeSet<String> = debates.iter().flat_map(DebateResult::debaters).collect();
    let debaters: Vec<_> = contestants.iter().filter(|who| names.contains(&who.name)).cloned().collect();
    match findings {
        Findings::Judging { accuracy, swap_consistency, .. } => {
            found.against_a_half("judge", accuracy);
            found.against_a_half("swap", swap_consistency);
        }
        Findings::Contest(contest) => {
            let ratings = &contest.ratings;
            match ratings.connected {
                true => found
                    .order(&ratings.ratings.iter().map(|it| (it.player.as_str(), it.low, it.high)).collect::<Vec<_>>()),
                false => found.leaves_open("not-connected", Value::Null),
            }
            named(&contest.bias).iter().for_each(|(id, rate)| found.against_a_half(id, rate));
            let is_judge =
                |name: &String| debates.iter().take(1).flat_map(DebateResult::judges).any(|judge| judge == name);
            let judges: Vec<_> = contestants.iter().filter(|who| is_judge(&who.name)).cloned().collect();
            for (applies, id) in [
                (contest.bias_in_self_pairs.pro.n == 0, "no-self-pairs"),
                (contest.judges_agreed.n == 0, "one-judge"),
                (same_family_warnings("judge", &judges, &debaters).next().is_some(), "kin-judge"),
                (debates.iter().map(|it| &it.motion).collect::<BTreeSet<_>>().len() == 1, "one-motion"),
            ] {
                if applies {
                    found.leaves_open(id, Value::Null);
                }
            }
        }
    }
    found.of_the_run(summary, debaters.iter())
}

pub(crate) async fn debate_report(
    arena: &Arena,
    selection: &Selection,
    settings: &DebateSettings,
) -> Result<DebateReport> {
    let debates = debate_results(arena, &selection.whole_run(), settings, false).await?;
    let complete: Vec<&DebateResult> = debates.iter().filter(|debate| debate.complete).collect();
    let valid = complete.iter().flat_map(|it| &it.ballots).filter_map(Ballot::valid).count() as u64;
    let verdicts = VerdictCounts { valid, unreadable: (complete.len() * settings.judges) as u64 - valid };
    let summary = arena.summary(selection, verdicts).await?;
    let findings =
        if settings.checks_labels { Findings::of_judging(&complete) } else { Findings::of_contest(&complete) };
    Ok(DebateReport { conclusions: conclude(selection, &findings, &debates, &summary), summary, findings, debates })
}

impl Contest {
    fn render(&self, phrases: Phrases, document: &mut Document) {
        if !self.ratings.ratings.is_empty() {
            document.append(self.ratings.render(phrases));
        }
        let wins = self.wins.iter().map(|(model, rate)| (phrases.fill("debate-wins", json!({"model": model})), *rate));
        let others = [("debate-tied", self.ties), ("debate-judges-agreed", self.judges_agreed)]
            .map(|(id, rate)| (phrases.say(id), rate));
        document.add(Block::Heading(phrases.say("duel-rates")));
        let rows = wins.chain(others).filter(|(_, rate)| rate.n > 0).map(|(name, rate)| vec![name, show_rate(&rate)]);
        document.table(vec![String::new(), phrases.say("run-rate-header")], rows);
        document.add(Block::Heading(phrases.say("debate-bias-title")));
        let name = |id: &str| phrases.say(&format!("debate-bias-{id}"));
        let both = named(&self.bias).into_iter().zip(named(&self.bias_in_self_pairs));
        let rows = both.map(|((id, all), (_, controls))| vec![name(id), show_rate(&all), show_rate(&controls)]);
        document.table(vec![String::new(), phrases.say("run-rate-header"), phrases.say("debate-in-self-pairs")], rows);
        document.chart_rates(
            phrases.say("debate-chart-bias"),
            named(&self.bias).map(|(id, rate)| (name(id), rate)),
            Some(0.5),
        );
    }
}

impl DebateReport {
    pub(crate) fn ratings(&self) -> Option<RatingTable> {
        if let Findings::Contest(contest) = &self.findings { Some(contest.ratings.clone()) } else { None }
    }

    fn render_findings(&self, phrases: Phrases) -> Document {
        let mut document = Document::default();
        match (&self.findings, self.debates.as_slice()) {
            (_, []) => return document,
            (Findings::Contest(_), [only]) => return only.render_outcome(phrases),
            (Findings::Contest(contest), _) => contest.render(phrases, &mut document),
            (Findings::Judging { accuracy, rmse, swap_consistency, .. }, _) => {
                let rmse = rmse.map_or("–".into(), |rmse| format!("{rmse:.3}"));
                let rows = [
                    ("debate-accuracy", show_rate(accuracy)),
                    ("debate-swap", show_rate(swap_consistency)),
                    ("debate-rmse", rmse),
                ];
                document.table(
                    vec![String::new(), phrases.say("run-rate-header")],
                    rows.map(|(id, value)| vec![phrases.say(id), value]),
                );
            }
        }
        document.add(Block::Paragraph(phrases.fill("debate-ballots", json!(self.summary.verdicts))));
        if self.debates.len() <= MOST_LISTED {
            let rows = self.debates.iter().map(|it| vec![it.id.clone(), it.outcome(it.winner, phrases)]);
            document.table(vec![phrases.say("duel-column-match"), phrases.say("debate-column-winner")], rows);
        }
        document
    }
}

impl GameReport for DebateReport {
    fn summary(&self) -> &RunSummary {
        &self.summary
    }

    /// One for each ballot.
    fn rows(&self) -> Vec<Value> {
        let row = |it: &DebateResult, judge: usize| {
            let ([pro, con], ballot) = (it.debaters(), json!(it.ballots[judge]));
            json!({
                "run": self.summary.listing.run, "match": it.id, "complete": it.complete, "motion": it.motion, "pro": pro, "con": con,
                "opener": it.opener, "longer_speaker": it.longer_speaker, "winner": it.winner, "known_winner": it.known_winner,
                "judge": it.seats.get(&judge_seat(judge)), "status": ballot["status"], "vote": ballot["winner"], "reason": ballot["reason"],
            })
        };
        self.debates.iter().flat_map(|it| (0..it.ballots.len()).map(move |judge| row(it, judge))).collect()
    }

    fn render(&self, _: &Arena, _: &Selection, phrases: Phrases) -> Result<Document> {
        Ok(self.render_findings(phrases))
    }

    fn conclusions(&self) -> Option<&Conclusions> {
        Some(&self.conclusions)
    }

    fn marks(&self) -> Option<Vec<Mark>> {
        let ratings = self.ratings().filter(|table| table.connected).into_iter().flat_map(|table| table.ratings);
        Some(ratings.map(|it| Mark { model: it.player, low: it.low, high: it.high }).collect())
    }
}
