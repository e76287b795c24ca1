//! From what the user asked for to a priced run.

use std::path::Path;

use dohyo_debate::{DebateSettings, Prompts, Side, Speech, Terms, Winner, judge_seat};
use dohyo_game::{Lang, Money};
use serde::Deserialize;

use super::Staged;
use crate::{
    Arena, Error, Result,
    models::Roster,
    rows::{self, Columns, Row},
    run::{Game, Proposal, RunPlan, Setup},
};

#[derive(Clone, Debug)]
pub struct RunTerms {
    pub judges: Vec<String>,
    pub lang: Lang,
    pub seed: Option<u64>,
    pub concurrency: Option<usize>,
    pub cap: Money,
}

#[derive(Clone, Debug)]
pub struct DebateRequest {
    pub motion: String,
    /// Who argues each side in the first match.
    pub debaters: [String; 2],
    /// In place of "for" and "against".
    pub stances: Option<[String; 2]>,
    pub rounds: u32,
    pub max_tokens: u32,
    pub repeats: u32,
}

#[derive(Deserialize)]
struct KnownTurn {
    side: String,
    text: String,
}

fn known_debate(row: &Row) -> std::result::Result<Staged, String> {
    let speech = |KnownTurn { side, text }| {
        Ok(Speech { side: rows::label_in(&side, &[("pro", Side::Pro), ("con", Side::Con)])?, text })
    };
    let given = row
        .json::<Vec<KnownTurn>>("turns")?
        .into_iter()
        .map(speech)
        .collect::<std::result::Result<Vec<_>, String>>()?;
    let opener = given.first().ok_or("the debate has no turns")?.side;
    let (motion, context) = (row.text("motion")?.into(), row.optional("context").unwrap_or_default().into());
    let winner = row.label("winner", &[("pro", Winner::Pro), ("con", Winner::Con), ("tie", Winner::Tie)])?;
    Ok(Staged { terms: Terms { motion, context, opener, given }, known_winner: Some(winner) })
}

impl Arena {
    /// The debaters come first among the contestants, then the judges.
    async fn debate_plan(&self, settings: DebateSettings, debaters: &[String], run: &RunTerms) -> Result<RunPlan> {
        if !matches!(run.lang, Lang::Ja | Lang::En) {
            return Err(Error::Usage(format!("debate prompts ship in ja and en, not in {}", run.lang)));
        }
        let (mut roster, mut contestants) = (Roster::new(self)?, Vec::new());
        for name in debaters.iter().chain(&run.judges) {
            contestants.push(roster.resolve_talker(name).await?);
        }
        let (debaters, judges) = contestants.split_at(debaters.len());
        let kin = judges
            .iter()
            .filter_map(|judge| Some((&judge.name, &debaters.iter().find(|it| it.is_kin_of(judge))?.name)));
        let mut warnings = roster.warnings;
        warnings.extend(kin.map(|(judge, kin)| {
            format!("the judge {judge} is of the same family as the debater {kin}, and may favour it")
        }));
        Ok(RunPlan { warnings, ..RunPlan::new(Game::Debate(settings), contestants, run.seed, run.concurrency) })
    }

    /// Each repeat swaps the sides, and every second one who opens, so four make a balanced set.
    pub async fn propose_debate(&self, request: &DebateRequest, run: &RunTerms) -> Result<Proposal> {
        let mut prompts = Prompts::shipped(run.lang);
        if request.stances.iter().flatten().chain([&request.motion]).any(|text| text.trim().is_empty()) {
            return Err(Error::Usage("the motion and the stances cannot be empty".into()));
        }
        prompts.stances.extend([Side::Pro, Side::Con].into_iter().zip(request.stances.clone().into_iter().flatten()));
        let DebateRequest { rounds, max_tokens, .. } = *request;
        let settings = DebateSettings { rounds, max_tokens, judges: run.judges.len(), checks_labels: false, prompts };
        let setup = |ordinal: usize| {
            let opener = [Side::Pro, Side::Con][ordinal / 2 % 2];
            let terms = Terms { motion: request.motion.clone(), context: String::new(), opener, given: Vec::new() };
            let debaters = [(Side::Pro.seat(), ordinal % 2), (Side::Con.seat(), 1 - ordinal % 2)];
            let seats = debaters.into_iter().chain((0..run.judges.len()).map(|judge| (judge_seat(judge), 2 + judge)));
            Ok(Setup { seats: seats.collect(), terms: serde_json::to_value(Staged { terms, known_winner: None })? })
        };
        let setups = (0..request.repeats as usize).map(setup).collect::<Result<_>>()?;
        Ok(Proposal { plan: self.debate_plan(settings, &request.debaters, run).await?, setups, cap: run.cap })
    }

    /// A match for each debate in the file, judged under both labellings.
    pub async fn propose_judging(&self, file: &Path, run: &RunTerms) -> Result<Proposal> {
        let setups = rows::read_some(file, Columns::new(&["motion", "turns", "winner"], &["context"]), |row| {
            let seats = (0..run.judges.len()).map(|judge| (judge_seat(judge), judge)).collect();
            Ok(Setup { seats, terms: serde_json::json!(known_debate(row)?) })
        })?;
        let prompts = Prompts::shipped(run.lang);
        let settings =
            DebateSettings { rounds: 0, max_tokens: 300, judges: run.judges.len(), checks_labels: true, prompts };
        Ok(Proposal { plan: self.debate_plan(settings, &[], run).await?, setups, cap: run.cap })
    }
}
