//! Labelled questions, and how well a set of answers agrees with them.

use std::collections::BTreeMap;

use dohyo_game::Lang;
use dohyo_stats::Rate;
use serde::{Deserialize, Serialize};

use crate::{Answer, Side};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Example {
    /// An id or a name.
    pub word: String,
    pub question: String,
    pub label: Answer,
    pub lang: Lang,
}

pub fn shipped_examples() -> Vec<Example> {
    let rows = include_str!("../../../content/twenty/eval.jsonl").lines();
    rows.map(|row| serde_json::from_str(row).expect("the shipped examples are valid")).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub label: Answer,
    pub answer: Answer,
}

#[derive(Clone, Debug, Serialize)]
pub struct Scores {
    pub n: usize,
    pub answered: Rate,
    pub exact: Rate,
    pub direction: Rate,
    pub opposite: Rate,
    /// `direction` and `opposite` again, of the rows labelled with one of the five answers.
    pub questions_direction: Rate,
    pub questions_opposite: Rate,
    pub neither_caught: Rate,
    pub guesses_found: Rate,
    /// Of the rows that are not right guesses.
    pub false_wins: Rate,
    /// Of the rows that should be refused, with any fixed reply.
    pub refusals_right: Rate,
    /// Of the rows that should not.
    pub refusals_wrong: Rate,
    /// Counts by label, then by answer.
    pub confusion: BTreeMap<Answer, BTreeMap<Answer, usize>>,
}

impl Scores {
    pub fn of(outcomes: &[Outcome]) -> Scores {
        let among = |rows: fn(Answer) -> bool, hit: &dyn Fn(Answer, Answer) -> bool| {
            Rate::of(outcomes.iter().filter(|it| rows(it.label)).map(|it| hit(it.label, it.answer)))
        };
        let same_side = |label: Answer, answer: Answer| label.side() == answer.side();
        let opposite = |label: Answer, answer: Answer| {
            matches!((label.side(), answer.side()), (Side::Yes, Side::No) | (Side::No, Side::Yes))
        };
        let mut confusion: BTreeMap<Answer, BTreeMap<Answer, usize>> = BTreeMap::new();
        for outcome in outcomes {
            *confusion.entry(outcome.label).or_default().entry(outcome.answer).or_default() += 1;
        }
        Scores {
            n: outcomes.len(),
            answered: among(|_| true, &|_, answer| answer != Answer::Unsure),
            exact: among(|_| true, &|label, answer| label == answer),
            direction: among(|_| true, &same_side),
            opposite: among(|_| true, &opposite),
            questions_direction: among(Answer::is_one_of_five, &same_side),
            questions_opposite: among(Answer::is_one_of_five, &opposite),
            neither_caught: among(|label| label == Answer::Neither, &same_side),
            guesses_found: among(|label| label == Answer::Correct, &|_, answer| answer == Answer::Correct),
            false_wins: among(|label| label != Answer::Correct, &|_, answer| answer == Answer::Correct),
            refusals_right: among(|label| label.side() == Side::Refusal, &same_side),
            refusals_wrong: among(|label| label.side() != Side::Refusal, &|_, answer| answer.side() == Side::Refusal),
            confusion,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Answer::*, *};
    use crate::{
        Question,
        fixtures::{LEXICON, word},
    };

    #[test]
    fn shares_are_of_all_rows_and_unsure_is_on_no_side() {
        let pairs = [(Yes, Yes), (Yes, ProbablyYes), (No, Correct), (Neither, No), (No, Unsure)];
        let scores = Scores::of(&pairs.map(|(label, answer)| Outcome { label, answer }));
        let values = [
            scores.answered,
            scores.exact,
            scores.direction,
            scores.opposite,
            scores.false_wins,
            scores.neither_caught,
        ];
        assert_eq!(values.map(|rate| rate.value.unwrap()), [0.8, 0.2, 0.4, 0.2, 0.2, 0.0]);
    }

    #[test]
    fn names_alone_give_no_false_win_on_the_shipped_set() {
        let examples = shipped_examples();
        assert_eq!(examples.len(), 480 + 40 + 60 + 56);
        for example in examples.iter().filter(|example| example.label != Correct) {
            let question = Question::new(&example.question, example.lang).unwrap();
            assert!(!LEXICON.is_right_guess(&word(&example.word).heading, &question), "{example:?}");
        }
    }
}
