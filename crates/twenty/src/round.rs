//! One player's game: which questions use a turn, and when it is over.

use serde::{Deserialize, Serialize};

use crate::{Answer, Question, text::fold};

pub const LIMIT: usize = 20;

/// The reply that a player sees.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    pub answer: Answer,
    pub not_the_answer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub text: String,
    #[serde(flatten)]
    pub ruling: Ruling,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Playing,
    Won,
    Lost,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Round {
    /// Only the questions that used a turn.
    pub turns: Vec<Turn>,
    pub gave_up: bool,
}

impl Round {
    pub fn left(&self) -> usize {
        LIMIT.saturating_sub(self.turns.len())
    }

    pub fn status(&self) -> Status {
        match self.turns.last() {
            Some(last) if last.ruling.answer == Answer::Correct => Status::Won,
            _ if self.gave_up || self.left() == 0 => Status::Lost,
            _ => Status::Playing,
        }
    }

    /// The turn in which the same thing was asked before.
    pub fn earlier(&self, question: &Question) -> Option<&Turn> {
        self.turns.iter().find(|turn| fold::for_cache(&turn.text) == question.folded)
    }

    /// Returns whether it used a turn.
    pub fn record(&mut self, question: &Question, ruling: &Ruling) -> bool {
        let counts =
            self.status() == Status::Playing && ruling.answer.uses_a_turn() && self.earlier(question).is_none();
        self.turns.extend(counts.then(|| Turn { text: question.shown.clone(), ruling: ruling.clone() }));
        counts
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::question;

    fn play(round: &mut Round, text: &str, answer: Answer) -> bool {
        round.record(&question(text), &Ruling { answer, not_the_answer: None })
    }

    #[test]
    fn repeats_and_fixed_replies_are_free() {
        let mut round = Round::default();
        assert!(play(&mut round, "Is it big?", Answer::No));
        assert!(!play(&mut round, "is it BIG", Answer::No));
        assert!(!play(&mut round, "hello", Answer::Chitchat) && !play(&mut round, "odd?", Answer::Unsure));
        assert_eq!(round.left(), 19);
    }

    #[test]
    fn the_twentieth_question_can_win_and_there_is_no_other_after_it() {
        for (last, status) in [(Answer::Correct, Status::Won), (Answer::Yes, Status::Lost)] {
            let mut round = Round::default();
            (1..20).for_each(|number| assert!(play(&mut round, &format!("q{number}"), Answer::No)));
            assert!(play(&mut round, "last", last) && !play(&mut round, "more", Answer::Correct));
            assert_eq!((round.status(), round.left()), (status, 0));
        }
    }
}
