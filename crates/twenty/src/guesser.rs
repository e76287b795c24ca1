//! A game with a chat model as the guesser, for the runner. These rules never learn the word.

use dohyo_game::{Ask, Forecast, Lang, Move, Next, RuleError, Rules, Seat, View, tokens};
use serde_json::json;

use crate::{Answer, LIMIT, MOST_CHARACTERS, Question, Round, Ruling, Status, prompt::render};

pub const GUESSER: &str = "Guesser";
pub const ANSWERER: &str = "Answerer";

/// The names of the game's steps in the journal.
pub mod step {
    pub const QUESTION: &str = "question";
    /// Its text is a [`Ruling`](crate::Ruling) in JSON.
    pub const ANSWER: &str = "answer";
}

/// Some questions use no turn, and a model could ask those for ever.
const MOST_TRIES: usize = 2 * LIMIT;
const QUESTION_TOKENS: u32 = 60;
const REPLY_TOKENS: u64 = 160;

#[derive(Clone, Debug)]
pub struct GuessingGame {
    pub lang: Lang,
    /// The most input that one of the answerer's calls can take.
    pub answerer_input_tokens: u64,
    pub answerer_output_tokens: u32,
}

impl GuessingGame {
    /// A model may think aloud first, so its last question counts.
    pub fn question_in(&self, reply: &str) -> Question {
        let lines = || reply.lines().map(|line| line.trim().trim_matches('*')).filter(|line| !line.is_empty());
        let line = lines().rfind(|line| line.contains(['?', '？'])).or(lines().next_back()).unwrap_or("?");
        let unnumbered = line.trim_start_matches(['Q', 'q']).trim_start_matches(|it: char| it.is_ascii_digit());
        let line = unnumbered.strip_prefix(['.', ':', ')']).filter(|rest| rest.starts_with(' ')).unwrap_or(line);
        Question::of_any_length(&line.chars().take(MOST_CHARACTERS).collect::<String>(), self.lang)
    }

    pub fn round(&self, moves: &[Move]) -> Result<Round, RuleError> {
        self.replay(moves).map(|(round, _)| round)
    }

    fn replay(&self, moves: &[Move]) -> Result<(Round, View), RuleError> {
        let language = ["Japanese", "English", "Spanish", "Chinese", "Korean"][self.lang as usize];
        let mut view = View::new(render("guesser", json!({"limit": LIMIT, "language": language}))?);
        view.hear(&render("guesser_opening", json!({}))?);
        let mut round = Round::default();
        for exchange in moves.chunks_exact(2) {
            let question = self.question_in(&exchange[0].text);
            let ruling: Ruling =
                serde_json::from_str(&exchange[1].text).map_err(|error| RuleError(error.to_string()))?;
            let repeated = round.earlier(&question).is_some();
            round.record(&question, &ruling);
            let Ruling { answer, not_the_answer } = ruling;
            view.say(&exchange[0].text);
            let values =
                json!({"answer": answer, "not_the_answer": not_the_answer, "left": round.left(), "repeated": repeated});
            view.hear(&render("guesser_reply", values)?);
        }
        round.gave_up =
            moves.len() >= 2 * MOST_TRIES && round.turns.last().is_none_or(|it| it.ruling.answer != Answer::Correct);
        Ok((round, view))
    }
}

impl Rules for GuessingGame {
    fn next(&self, moves: &[Move]) -> Result<Next, RuleError> {
        let (round, view) = self.replay(moves)?;
        let ask = match moves.last() {
            _ if round.status() != Status::Playing => return Ok(Next::Over),
            Some(last) if last.step == step::QUESTION => Ask {
                question: Some(self.question_in(&last.text).shown),
                ..Ask::new(Seat::new(ANSWERER), step::ANSWER, View::default(), self.answerer_output_tokens)
            },
            _ => Ask::new(Seat::new(GUESSER), step::QUESTION, view, QUESTION_TOKENS),
        };
        Ok(Next::Ask(Box::new(ask)))
    }

    fn forecast(&self, moves: &[Move]) -> Result<Vec<Forecast>, RuleError> {
        if self.round(moves)?.status() != Status::Playing {
            return Ok(Vec::new());
        }
        let start = tokens::prompt_at_most(&self.replay(&[])?.1, None);
        let exchange = tokens::quoted(None, QUESTION_TOKENS, true) + REPLY_TOKENS;
        let call = |number: usize| match number % 2 {
            0 => Forecast {
                seat: Seat::new(GUESSER),
                input_tokens: start + exchange * number as u64 / 2,
                output_tokens: QUESTION_TOKENS,
            },
            _ => Forecast {
                seat: Seat::new(ANSWERER),
                input_tokens: self.answerer_input_tokens,
                output_tokens: self.answerer_output_tokens,
            },
        };
        Ok((moves.len()..2 * MOST_TRIES).map(call).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: GuessingGame = GuessingGame { lang: Lang::En, answerer_input_tokens: 0, answerer_output_tokens: 0 };

    #[test]
    fn the_last_question_of_a_reply_counts() {
        for reply in ["Is it a cat?", "3. Is it a cat?", "Furry, then.\n**Q12: Is it a cat?**\nGood luck"] {
            assert_eq!(GAME.question_in(reply).shown, "Is it a cat?");
        }
    }

    #[test]
    fn a_guesser_that_only_repeats_itself_loses_in_the_end() {
        let mut moves = Vec::new();
        while let Next::Ask(ask) = GAME.next(&moves).unwrap() {
            assert_eq!(GAME.forecast(&moves).unwrap()[0].seat, ask.seat);
            moves.push(ask.answered(if ask.step == step::QUESTION { "Big?" } else { r#"{"answer":"no"}"# }));
        }
        let round = GAME.round(&moves).unwrap();
        assert_eq!((moves.len(), round.left(), round.status()), (80, 19, Status::Lost));
    }

    proptest::proptest! {
        #![proptest_config(proptest::prelude::ProptestConfig::with_cases(12))]

        #[test]
        fn whatever_is_asked_and_answered_twenty_is_the_limit(script in proptest::collection::vec((0..40_u8, "yes|no|no|neither|unsure|meta"), 40), right in 0..60_usize) {
            let mut moves = Vec::new();
            while let Next::Ask(ask) = GAME.next(&moves).unwrap() {
                let (question, answer) = &script[moves.len() / 2];
                let answer = if moves.len() / 2 == right { "correct" } else { answer };
                moves.push(ask.answered(if ask.step == step::QUESTION { format!("Is it {question}?") } else { json!({"answer": answer}).to_string() }));
            }
            let round = GAME.round(&moves).unwrap();
            let distinct: std::collections::BTreeSet<_> = round.turns.iter().map(|it| &it.text).collect();
            assert!(distinct.len() == round.turns.len() && distinct.len() <= LIMIT && round.turns.iter().all(|it| it.ruling.answer.uses_a_turn()));
            let wins = round.turns.iter().filter(|it| it.ruling.answer == Answer::Correct).count();
            assert_eq!((round.status() == Status::Won, round.status() == Status::Lost), (wins == 1, wins == 0));
        }
    }
}
