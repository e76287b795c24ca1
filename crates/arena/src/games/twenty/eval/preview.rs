//! What a change of rule, threshold or sheet would do, before it is made.

use std::collections::HashSet;

use dohyo_document::{Block, Document};
use dohyo_game::{Lang, Money, tokens};
use dohyo_models::Usage;
use dohyo_twenty::{Answer, Example, HouseRule, HouseRules, Question, Thresholds, Word};
use serde::Serialize;
use serde_json::json;
use utoipa::ToSchema;

use crate::{
    Phrases, Result,
    games::twenty::{
        answerer::case::Case,
        session::{Failures, Session},
        stored,
    },
};

const COMMONEST: u32 = 200;

#[derive(Clone, Debug, Default)]
pub struct Change {
    pub word: Option<Word>,
    /// In place of the operator's own.
    pub rules: Option<Vec<HouseRule>>,
    pub thresholds: Option<Thresholds>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Flip {
    pub word: String,
    pub question: String,
    pub lang: Lang,
    pub before: Answer,
    pub after: Answer,
    /// The label or the pin, where there is one.
    pub expected: Option<Answer>,
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct BeforeAndAfter {
    pub before: u64,
    pub after: u64,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Preview {
    pub asked: usize,
    pub flips: Vec<Flip>,
    /// An estimate of the mean for one call.
    pub input_tokens: BeforeAndAfter,
    /// Negative for a saving.
    pub added_cost_per_question_usd: String,
    pub cost_usd: Money,
    #[serde(flatten)]
    pub failures: Failures,
}

struct Probe {
    word: std::sync::Arc<Word>,
    question: Question,
    expected: Option<Answer>,
}

impl Session {
    /// The pins, the examples and the commonest questions, each once.
    async fn probes(&self, examples: &[Example], only: Option<&str>) -> Result<Vec<Probe>> {
        let mut wanted: Vec<(Example, bool)> = Vec::new();
        for pin in self.arena.pins().await? {
            wanted.push((Example { word: pin.word, question: pin.question, label: pin.answer, lang: Lang::En }, true));
        }
        wanted.extend(examples.iter().map(|example| (example.clone(), true)));
        for asked in self.arena.store.commonest_questions(only, COMMONEST).await? {
            wanted.push((
                Example {
                    word: asked.word,
                    question: asked.question,
                    label: Answer::Unsure,
                    lang: stored(&asked.lang)?,
                },
                false,
            ));
        }
        let (mut probes, mut seen) = (Vec::new(), HashSet::new());
        for (example, is_labelled) in wanted {
            let is_concerned = |id: &&str| only.is_none_or(|only| only == *id);
            // Folding can lengthen a question past the limit.
            let (Some(id), Ok(question)) =
                (self.bank.find(&example.word).filter(is_concerned), Question::new(&example.question, example.lang))
            else {
                continue;
            };
            if seen.insert((id, question.folded.clone())) {
                probes.push(Probe {
                    word: self.bank.word(id).await?,
                    question,
                    expected: is_labelled.then_some(example.label),
                });
            }
        }
        Ok(probes)
    }

    /// Pins are set aside, to show whether they would still be needed. What the change leaves alone comes from the cache.
    pub async fn preview(&self, change: &Change, examples: &[Example]) -> Result<Preview> {
        let is_of_one_word = change.rules.is_none() && change.thresholds.is_none();
        let probes = self.probes(examples, change.word.as_ref().filter(|_| is_of_one_word).map(Word::id)).await?;
        let rules = change.rules.as_deref().map(HouseRules::with);
        let before: Vec<Case<'_>> =
            probes.iter().map(|it| Case { uses_pins: false, ..self.case(&it.word, &it.question) }).collect();
        let after = before.iter().map(|case| Case {
            word: change.word.as_ref().filter(|word| word.id() == case.word.id()).unwrap_or(case.word),
            rules: rules.as_ref().unwrap_or(case.rules),
            thresholds: change.thresholds.unwrap_or(case.thresholds),
            ..*case
        });
        let cases = [before.clone(), after.collect()].concat();
        let outcomes = self.for_each(cases.len(), |at| self.answer(&cases[at])).await;
        let answer_at = |at: usize| outcomes[at].as_ref().ok().map(|(answered, _)| answered.ruling.answer);
        let flips = probes.iter().enumerate().filter_map(|(at, Probe { word, question, expected })| {
            let (before, after) = (answer_at(at)?, answer_at(at + probes.len())?);
            let (word, lang, question) = (word.id().to_owned(), question.lang, question.shown.clone());
            (before != after).then_some(Flip { word, question, lang, before, after, expected: *expected })
        });
        let mean = |cases: &[Case<'_>]| {
            cases.iter().map(|case| tokens::typical(&case.query().text())).sum::<u64>() / cases.len().max(1) as u64
        };
        let input_tokens = BeforeAndAfter { before: mean(&before), after: mean(&cases[probes.len()..]) };
        let cost = |input_tokens| {
            self.answerer.who.price.cost(&Usage { input_tokens, ..Usage::default() }, jiff::Timestamp::now()).dollars()
        };
        Ok(Preview {
            asked: probes.len(),
            flips: flips.collect(),
            input_tokens,
            added_cost_per_question_usd: (cost(input_tokens.after) - cost(input_tokens.before)).normalize().to_string(),
            cost_usd: self.spent(),
            failures: Failures::among(&outcomes),
        })
    }
}

impl Preview {
    pub fn render(&self, phrases: Phrases) -> Document {
        let BeforeAndAfter { before, after } = self.input_tokens;
        let mut document = Document(vec![Block::List(vec![
            phrases.fill("preview-flips", json!({"flips": self.flips.len(), "asked": self.asked})),
            phrases.fill(
                "preview-cost",
                json!({"before": before, "after": after, "added": self.added_cost_per_question_usd}),
            ),
        ])]);
        let header = phrases.columns("bank", &["word", "question", "before", "after", "expected"]);
        let row = |flip: &Flip| {
            let [before, after] = [flip.before, flip.after].map(|answer| phrases.answer_label(answer));
            let expected = flip.expected.map(|answer| phrases.answer_label(answer)).unwrap_or_default();
            vec![flip.word.clone(), flip.question.clone(), before, after, expected]
        };
        document.table(header, self.flips.iter().map(row));
        document
    }
}
