//! The embedded answerer at its best: a language model reads the word, its sheet and the house rules, and its scores
//! are weighed with the word's traits.

mod change;
mod drafting;
mod evidence;
mod measures;
mod neighbours;
mod precedents;
mod readout;
#[cfg(test)]
mod tests;
mod translation;
mod values;

use std::sync::OnceLock;

use async_trait::async_trait;
use dohyo_game::Lang;
pub use drafting::{with_traits, without_doubtful};
use evidence::{Evidence, Known, Similar, Source};
pub use neighbours::Neighbours;
pub use precedents::Precedents;
pub use readout::{Readout, Scores};
pub use translation::prepare_translation;
use values::value;

use super::{
    Doubt, EmbeddedAnswer, Found, Semantics, by_rule,
    phrasebook::{Meaning, PHRASEBOOK},
    resemblance, wording,
};
use crate::{
    Answer, HouseRule, HouseRules, Lexicon, Probabilities, Question, Thresholds, Word, catalogue::Trait, text::fold,
};

/// A trait with less of the likeness than this is not worth asking the model about.
const LEAST_SHARE: f32 = 0.05;

/// The model's score for a refusal, plus the share of the refusals that the text looks like.
const REFUSAL_SETTLES: f32 = 0.8;

/// The model's scores for sameness at which an unknown name is noted as a candidate alias, and at which it wins.
const MAY_BE_ITS_NAME: f32 = 0.3;
const IS_ITS_NAME: f32 = 0.6;

/// Errors are for people to read.
#[async_trait]
pub trait LanguageModel: Sync {
    /// The scores of each ending, read after the parts of `context`.
    async fn read(&self, context: &[String], endings: &[String]) -> Result<Vec<Scores>, String>;

    /// [`Precedents::near`] its state after the ending.
    async fn precedents(&self, context: &[String], ending: &str) -> Result<Precedents, String>;

    /// [`Neighbours::near`] its state after the ending.
    async fn neighbours(&self, context: &[String], ending: &str) -> Result<Neighbours, String>;

    /// What it writes after the ending, up to a question mark or the end of the line. `None` if that runs on.
    async fn write_question(&self, context: &[String], ending: &str) -> Result<Option<String>, String>;
}

/// The texts that decide its answers. Cached answers depend on them.
pub fn fitted_sources() -> [&'static str; 5] {
    [readout::SOURCE, evidence::SOURCE, precedents::SOURCE, neighbours::SOURCE, translation::SOURCE]
}

fn plainest(it: &Trait) -> String {
    fold::for_cache(it.phrasings.get(&Lang::En).and_then(|all| all.first()).unwrap_or(&it.meaning))
}

fn guess_at(name: &str) -> String {
    format!("is it a {}", fold::for_cache(name))
}

/// The readout was fitted on labels that follow the shipped rule for "Is it X?", and is less accurate when that is read.
fn is_read(rule: &HouseRule) -> bool {
    !(rule.naming && rule.is_shipped())
}

/// A question about a word, under the house rules that concern it.
pub struct Inquiry<'a> {
    question: Question,
    is_negated: bool,
    word: &'a Word,
    lexicon: &'a Lexicon,
    rules: Vec<&'a HouseRule>,
    by_rule: Option<Found>,
    sheet: OnceLock<String>,
}

impl<'a> Inquiry<'a> {
    pub fn new(question: &Question, word: &'a Word, lexicon: &'a Lexicon, rules: &'a HouseRules) -> Inquiry<'a> {
        let (cues, plain) = (lexicon.cues(question), wording::plainly(question));
        let is_negated = wording::is_negated(&plain);
        Inquiry {
            rules: rules.concerning(question, cues).filter(|rule| is_read(rule)).collect(),
            by_rule: by_rule::answer(&plain, word, lexicon),
            question: if is_negated { wording::positive(&plain) } else { plain },
            is_negated,
            word,
            lexicon,
            sheet: OnceLock::new(),
        }
    }

    fn is_changed(&self) -> bool {
        self.word.traits_are_older_than_sheet() || self.rules.iter().any(|rule| !rule.is_shipped())
    }

    fn doubt(&self) -> Option<Doubt> {
        self.by_rule.as_ref()?.doubt
    }

    fn names_another(&self) -> bool {
        self.doubt() == Some(Doubt::Kind)
    }

    fn rule_that_stands(&self) -> Option<EmbeddedAnswer> {
        self.by_rule.clone().filter(|it| it.doubt.is_none()).map(Into::into)
    }

    /// The answer, if it needs no model.
    pub fn settled(&self) -> Option<EmbeddedAnswer> {
        let may_be_outranked = self.is_changed() && self.by_rule.as_ref().is_some_and(|it| it.answer.is_one_of_five());
        self.rule_that_stands().filter(|_| !may_be_outranked)
    }

    pub async fn answer(&self, small: &dyn Semantics, model: &dyn LanguageModel) -> Result<EmbeddedAnswer, String> {
        if let Some(settled) = self.settled() {
            return Ok(settled);
        }
        let mut answer = match (self.by_the_change(model).await?, self.rule_that_stands()) {
            (Some(answer), _) => answer,
            (None, Some(by_rule)) => return Ok(by_rule),
            (None, None) => self.by_the_evidence(small, model).await?,
        };
        if self.is_negated {
            answer.probabilities =
                Probabilities { yes: 1.0 - answer.probabilities.yes, guess: 0.0, ..answer.probabilities };
            answer.basis.insert_str(0, "negation of ");
        }
        Ok(answer)
    }

    fn context_under(&self, rules: &[&HouseRule]) -> Vec<String> {
        let rules: Vec<&str> = rules.iter().map(|it| it.text.as_str()).collect();
        readout::context(self.word, self.sheet.get_or_init(|| readout::sheet(self.word)), &rules)
    }

    fn context(&self) -> Vec<String> {
        self.context_under(&self.rules)
    }

    async fn scores(&self, context: &[String], model: &dyn LanguageModel) -> Result<Scores, String> {
        ask(context, &self.question.folded, model).await
    }

    async fn by_the_evidence(
        &self,
        small: &dyn Semantics,
        model: &dyn LanguageModel,
    ) -> Result<EmbeddedAnswer, String> {
        let (question, scores) = (&self.question, self.scores(&self.context(), model).await?);
        if let Some(answer) = self.by_a_foreign_name(scores.yes, model).await? {
            return Ok(answer);
        }
        let (mut nearest, mut looks_refused) = (None, 0.0);
        match PHRASEBOOK.exact(question) {
            Some(Meaning::Trait(it)) if it.is_kind || self.lexicon.noun_named(question).is_none() => {
                nearest = Some((it, None))
            }
            _ if self.doubt().is_some() => {}
            _ => {
                let cosines = small.likeness_to_phrasings(&format!("{}?", question.folded)).await?;
                for it in resemblance::rank(question, &cosines) {
                    match it.meaning {
                        Meaning::Refusal(_) => looks_refused += it.share,
                        Meaning::Trait(found) if it.share >= LEAST_SHARE => {
                            _ = nearest.get_or_insert((found, Some(it.share)))
                        }
                        Meaning::Trait(_) => {}
                    }
                }
            }
        }
        let (refusal, reply) = scores.refusal;
        if refusal + looks_refused >= REFUSAL_SETTLES && !self.names_another() {
            return Ok(Found::new(reply, format!("no question: model {refusal:.2}, share {looks_refused:.2}")).into());
        }
        let (mut evidence, mut read_as) = (self.evidence(scores, nearest, model).await?, String::new());
        if evidence.is_worth_translating()
            && let Some(english) = self.translation(model).await?
        {
            evidence.translated = Some(self.score_in_english(&english, model).await?);
            read_as = format!("; translated as {english:?}");
        }
        let (mut probabilities, mut basis) = (evidence.probabilities(), format!("{evidence}{read_as}"));
        if probabilities.yes > 0.5 && self.may_be_a_guess() {
            let same = sameness(&question.folded, &guess_at(self.word.heading.name(question.lang)), model).await?;
            // Where the word has names in the player's language, the operator has said what wins.
            let can_win = !self.word.heading.names.contains_key(&question.lang);
            let Thresholds { guess, candidate_alias, .. } = Thresholds::default();
            probabilities.guess = match same {
                _ if same >= IS_ITS_NAME && can_win => f64::midpoint(guess, 1.0),
                _ if same >= MAY_BE_ITS_NAME => f64::midpoint(candidate_alias, guess),
                _ => 0.0,
            };
            basis += &format!("; its name {same:.2}");
        }
        Ok(EmbeddedAnswer { probabilities, basis })
    }

    /// A known thing may be the word itself, in a language that the word has no name in.
    async fn by_a_foreign_name(&self, yes: f32, model: &dyn LanguageModel) -> Result<Option<EmbeddedAnswer>, String> {
        let Inquiry { question, word: Word { heading, .. }, lexicon, .. } = self;
        if !self.names_another() || heading.names.contains_key(&question.lang) {
            return Ok(None);
        }
        let is_a_namesake = lexicon.names_a_namesake(heading, question);
        let own = guess_at(heading.name(question.lang));
        let is_it = yes > 0.0 && (is_a_namesake || sameness(&question.folded, &own, model).await? >= IS_ITS_NAME);
        let basis = format!("its name in another language: model {yes:.2}");
        let probabilities = Probabilities { yes: 1.0, guess: 1.0, ..Probabilities::default() };
        // One name can mean two things, so a namesake that the model doubts is neither a win nor a no.
        Ok(if is_it {
            Some(EmbeddedAnswer { probabilities, basis })
        } else {
            is_a_namesake.then(|| Found::new(Answer::Unsure, basis).into())
        })
    }

    fn may_be_a_guess(&self) -> bool {
        let Inquiry { question, word, lexicon, .. } = self;
        lexicon.noun_named(question).is_some() && !lexicon.names_something_else(word, question)
    }

    /// `nearest` is the trait that the question looks most like, with its share unless it has that very phrasing.
    async fn evidence(
        &self,
        scores: Scores,
        nearest: Option<(&'static Trait, Option<f32>)>,
        model: &dyn LanguageModel,
    ) -> Result<Evidence, String> {
        let (word, source, names_another) = (self.word, Source::of(self.word), self.names_another());
        let precedents = model.precedents(&readout::context_of_sorts(), &readout::sort(&self.question.folded)).await?;
        let (own, alike) = match source {
            Source::Traits => {
                let traits = values::of(word);
                (Some(precedents.value(&traits)), Neighbours::of(&traits))
            }
            Source::Sheet | Source::Name => (None, neighbours(word, model).await?),
        };
        let usual = Some(alike.mean(&precedents.shipped_values));
        let context = self.context();
        let in_english = match precedents.paraphrase().filter(|_| self.question.lang != Lang::En) {
            Some(text) => Some(ask(&context, &fold::for_cache(text), model).await?.yes),
            None => None,
        };
        let mut similar = None;
        if let Some((it, share)) = nearest {
            let known = match word.traits.get(&it.id) {
                Some(answer) => Known::Stored(value(answer)),
                None => Known::Estimated(ask(&context, &plainest(it), model).await?.yes),
            };
            let likeness = share.map(|share| (share, precedents.sameness(&it.id)));
            similar = Some(Similar { id: &it.id, known, likeness });
        }
        let mut compared = None;
        if self.doubt() == Some(Doubt::Measures) {
            let compare = |estimate| measures::compared(&self.question, &word.heading, estimate, self.lexicon);
            compared = measures::estimate(word, model).await?.and_then(compare);
        }
        let (Scores { yes, neither, .. }, trust) = (scores, precedents.trust());
        let read = Evidence { source, model: yes, neither, names_another, ..Evidence::default() };
        Ok(Evidence { trust, own, usual, in_english, similar, compared, ..read })
    }
}

async fn ask(context: &[String], folded: &str, model: &dyn LanguageModel) -> Result<Scores, String> {
    Ok(model.read(context, &[readout::question(folded)]).await?[0])
}

async fn sameness(one: &str, other: &str, model: &dyn LanguageModel) -> Result<f32, String> {
    Ok(model.read(&readout::context_of_pairs(), &[readout::pair(one, other)]).await?[0].same)
}

async fn neighbours(word: &Word, model: &dyn LanguageModel) -> Result<Neighbours, String> {
    model.neighbours(&readout::context_of_descriptions(), &readout::description(word)).await
}

/// Has the model read all that most questions about the word will need.
pub async fn prepare(word: &Word, rules: &HouseRules, model: &dyn LanguageModel) -> Result<(), String> {
    let rules = rules.all();
    let for_all =
        rules.iter().filter(|it| is_read(it) && !it.text.trim().is_empty() && (it.naming || it.words.is_empty()));
    let texts = |is_naming| Vec::from_iter(for_all.clone().filter(|it| is_naming || !it.naming).map(|it| &*it.text));
    let sheet = readout::sheet(word);
    let mut contexts = [false, true].map(|it| readout::context(word, &sheet, &texts(it))).to_vec();
    contexts.dedup();
    for context in contexts.iter().chain(&[readout::context_of_sorts(), readout::context_of_pairs()]) {
        model.read(context, &[]).await?;
    }
    measures::estimate(word, model).await?;
    if Source::of(word) != Source::Traits {
        neighbours(word, model).await?;
    }
    Ok(())
}
