//! The keyless answerers. Both first try rules: exact phrasings, measurements and names. For the rest, one asks a
//! language model, and the light one tries the most similar trait and then inference from the sheet.

mod by_models;
pub(crate) mod by_rule;
pub(crate) mod compare;
mod language_model;
pub(crate) mod phrasebook;
pub(crate) mod quantity;
mod resemblance;
pub(crate) mod wording;

use async_trait::async_trait;
pub use language_model::{
    Inquiry, LanguageModel, Neighbours, Precedents, Readout, Scores, fitted_sources, prepare, prepare_translation,
    with_traits, without_doubtful,
};
use phrasebook::PHRASEBOOK;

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

/// The text of the rules that read a question's wording. Cached answers depend on it.
pub fn grammar_source() -> &'static str {
    crate::text::grammar::SOURCE
}

#[derive(Clone, Debug, PartialEq)]
pub struct EmbeddedAnswer {
    pub probabilities: Probabilities,
    /// How it was reached, for an operator.
    pub basis: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Found {
    pub answer: Answer,
    basis: String,
    doubt: Option<Doubt>,
}

/// What a language model may know better than the rule or the small models that gave an answer.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Doubt {
    /// The question names another thing, but a word's file may not list all that it is a kind of.
    Kind,
    /// The question is a comparison that the stored measures cannot settle.
    Measures,
    /// The question may use a name that the word's file lacks.
    Name,
}

impl Found {
    fn new(answer: Answer, basis: String) -> Found {
        Found { answer, basis, doubt: None }
    }

    /// Yes agrees with a negative question, as it does in Japanese, Chinese and Korean.
    fn negated(self) -> Found {
        Found { answer: self.answer.reversed(), basis: format!("negation of {}", self.basis), ..self }
    }
}

#[doc(hidden)]
pub use EmbeddedAnswer as Reading;

impl From<Found> for EmbeddedAnswer {
    fn from(Found { answer, basis, doubt }: Found) -> EmbeddedAnswer {
        // Enough to be kept as a candidate alias.
        let guess = if doubt == Some(Doubt::Name) { 0.6 } else { 0.0 };
        EmbeddedAnswer { probabilities: Probabilities { guess, ..Probabilities::meaning(answer) }, basis }
    }
}

/// What can be answered without either model.
pub fn read_by_rule(question: &Question, word: &Word, lexicon: &Lexicon) -> Option<EmbeddedAnswer> {
    by_rule::answer(&wording::plainly(question), word, lexicon).map(EmbeddedAnswer::from)
}

pub async fn read_by_models(
    question: &Question,
    word: &Word,
    lexicon: &Lexicon,
    models: &dyn Semantics,
) -> Result<EmbeddedAnswer, String> {
    let question = wording::plainly(question);
    if !wording::is_negated(&question) {
        return Ok(by_models::answer(&question, word, lexicon, models).await?.into());
    }
    Ok(by_models::answer(&wording::positive(&question), word, lexicon, models).await?.negated().into())
}
