//! What a duel's moves amount to.

use dohyo_game::{Move, RuleError, Utterance, hand_over};
use serde::Serialize;

use crate::{DuelSettings, Player, SPECTATOR, Verdict, step, verdict::VerdictKind};

/// A verdict is asked for once, and once more if it cannot be read.
const VERDICT_TRIES: usize = 2;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Judgement {
    /// Not given yet. `problem` says what was wrong with a first try.
    Pending {
        problem: Option<String>,
    },
    Valid(Verdict),
    Unreadable {
        problem: String,
        replies: Vec<String>,
    },
}

impl Judgement {
    pub fn verdict(&self) -> Option<&Verdict> {
        match self {
            Judgement::Valid(verdict) => Some(verdict),
            _ => None,
        }
    }

    fn of(moves: &[Move], seat: &str, kind: VerdictKind, settings: &DuelSettings) -> Judgement {
        let replies: Vec<&Move> = moves.iter().filter(|m| m.step == step::VERDICT && m.seat.name() == seat).collect();
        match replies.last().map(|last| kind.read(settings, &last.text)) {
            None => Judgement::Pending { problem: None },
            Some(Ok(verdict)) => Judgement::Valid(verdict),
            Some(Err(problem)) if replies.len() < VERDICT_TRIES => Judgement::Pending { problem: Some(problem) },
            Some(Err(problem)) => {
                Judgement::Unreadable { problem, replies: replies.iter().map(|m| m.text.clone()).collect() }
            }
        }
    }
}

/// An answer given after the verdict. Without a `question`, it answers the standard interview.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Exchange {
    pub question: Option<String>,
    pub answer: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub transcript: Vec<Utterance>,
    judgements: [Judgement; 2],
    interviews: [Vec<Exchange>; 2],
    pub spectator: Option<Judgement>,
}

impl Record {
    /// Every utterance passes the two-key check here, whether it is bound for a seat or an export.
    pub fn of(settings: &DuelSettings, moves: &[Move]) -> Result<Record, RuleError> {
        let transcript = moves
            .iter()
            .filter(|m| m.step == step::SPEECH)
            .map(|m| hand_over(&Utterance { speaker: m.seat.name().to_owned(), text: m.text.clone() }))
            .collect::<Result<_, _>>()?;
        let interview = |player: Player| {
            moves
                .iter()
                .filter(|m| m.seat.name() == player.name() && [step::INTERVIEW, step::FOLLOW_UP].contains(&&*m.step))
                .map(|m| Exchange { question: m.question.clone(), answer: m.text.clone() })
                .collect()
        };
        Ok(Record {
            transcript,
            judgements: Player::BOTH.map(|player| Judgement::of(moves, player.name(), VerdictKind::Player, settings)),
            interviews: Player::BOTH.map(interview),
            spectator: settings.spectator.then(|| Judgement::of(moves, SPECTATOR, VerdictKind::Spectator, settings)),
        })
    }

    pub fn judgement(&self, player: Player) -> &Judgement {
        &self.judgements[player as usize]
    }

    pub fn interview(&self, player: Player) -> &[Exchange] {
        &self.interviews[player as usize]
    }

    /// The turns that the players cited, when both verdicts could be read.
    pub fn cited_turns(&self) -> Option<[u32; 2]> {
        let [alpha, beta] = &self.judgements;
        Some([alpha.verdict()?.decisive_turn, beta.verdict()?.decisive_turn])
    }
}
