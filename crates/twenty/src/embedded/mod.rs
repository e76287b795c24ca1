//! The keyless answerer. No small model is good enough alone, so it tries, from the surest means to the least:
//! exact phrasings, measurements, names of other things, the most similar trait, and inference from the sheet.

mod by_rule;
mod compare;
pub(crate) mod phrasebook;
mod quantity;
mod resemblance;
mod wording;

use async_trait::async_trait;
use dohyo_game::Lang;
use phrasebook::{Meaning, PHRASEBOOK};

use crate::{Answer, Lexicon, Probabilities, Question, Word};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inference {
    pub entails: f32,
    pub contradicts: f32,
}

/// The two small models. Errors are for people to read.
#[async_trait]
pub trait Semantics: Sync {
    /// The cosine of `text` with each of [`phrasings`], in order.
    async fn likeness_to_phrasings(&self, text: &str) -> Result<Vec<f32>, String>;

    async fn likeness(&self, text: &str, others: &[&str]) -> Result<Vec<f32>, String>;

    async fn infer(&self, premise: &str, claim: &str) -> Result<Inference, String>;
}

/// Every shipped phrasing, as it is embedded.
pub fn phrasings() -> Vec<String> {
    PHRASEBOOK.phrasings.iter().map(|it| crate::text::fold::for_cache(it.text) + "?").collect()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub probabilities: Probabilities,
    /// How it was reached, for an operator.
    pub basis: String,
}

#[derive(Clone, Debug, PartialEq)]
struct Found(Answer, String);

impl From<Found> for Reading {
    fn from(Found(answer, basis): Found) -> Reading {
        Reading { probabilities: Probabilities::meaning(answer), basis }
    }
}

/// What can be answered without either model.
pub fn read_by_rule(question: &Question, word: &Word, lexicon: &Lexicon) -> Option<Reading> {
    by_rule::answer(&wording::plainly(question), word, lexicon).map(Reading::from)
}

pub async fn read_by_models(
    question: &Question,
    word: &Word,
    lexicon: &Lexicon,
    models: &dyn Semantics,
) -> Result<Reading, String> {
    let question = wording::plainly(question);
    let is_negated = wording::is_negated(&question);
    let question = if is_negated { wording::positive(&question) } else { question };
    let text = format!("{}?", question.folded);
    let ranked = resemblance::rank(&question, &models.likeness_to_phrasings(&text).await?);
    let answer_of = |meaning| match meaning {
        Meaning::Trait(it) => word.traits.get(&it.id),
        Meaning::Refusal(answer) => Some(answer),
    };
    let all: Vec<_> = ranked
        .iter()
        .take(25)
        .map(|it| {
            serde_json::json!([it.meaning.id(), answer_of(it.meaning), it.cosine, it.letters, it.abroad, it.coverage])
        })
        .collect();
    let sentences: Vec<&str> =
        word.facts.split_inclusive(['。', '\n']).map(str::trim).filter(|it| !it.is_empty()).collect();
    let sims = models.likeness(&text, &sentences).await?;
    let mut order: Vec<usize> = (0..sentences.len()).collect();
    order.sort_by(|&a, &b| sims[b].total_cmp(&sims[a]));
    let premise = format!(
        "{}：{}",
        word.heading.name(Lang::Ja),
        order.iter().take(2).map(|&at| sentences[at]).collect::<String>()
    );
    let claim = wording::claim(&question, word);
    let basis = serde_json::json!({"ranked": all, "neg": is_negated, "premise": premise, "claim": claim, "sim": order.first().map(|&at| sims[at]), "noun": lexicon.noun_named(&question), "related": crate::lexicon::related_to(&question).next()}).to_string();
    Ok(Found(Answer::Unsure, basis).into())
}
