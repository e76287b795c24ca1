//! The rest: the most similar traits, and where they do not settle it, inference from the sheet.

use dohyo_game::Lang;

use super::{
    Doubt, Found, Inference, Semantics,
    phrasebook::Meaning,
    quantity,
    resemblance::{self, Likeness},
    wording,
};
use crate::{
    Answer, Lexicon, Question, Side, Word,
    text::{fold, sentences},
};

/// The share of the similar traits that must agree, and the share at which the answer is not softened.
const TRAITS_SETTLE: f32 = 0.8;
const TRAITS_ARE_SURE: f32 = 0.9;
const REFUSAL_SETTLES: f32 = 0.35;

/// The log-odds of yes from: traits for, traits against, entailment, contradiction, being an unknown noun, and 1.
const EVIDENCE_WEIGHTS: [f32; 6] = [1.76, -0.71, 1.87, -1.10, -1.48, -0.21];
const EVIDENCE_SETTLES: f32 = 0.7;

/// The whole sheet does no better than its two nearest sentences, at four times the cost.
const SENTENCES_READ: usize = 2;

/// An unknown name this like the word's own may be an alias, and "no" to that would end the game in effect.
const LIKE_ITS_NAME: f32 = 0.88;

struct Votes<'a> {
    ranked: Vec<Likeness>,
    word: &'a Word,
}

impl Votes<'_> {
    fn answer_of(&self, meaning: Meaning) -> Option<Answer> {
        match meaning {
            Meaning::Trait(it) => self.word.traits.get(&it.id),
            Meaning::Refusal(answer) => Some(answer),
        }
    }

    fn share(&self, side: Side) -> f32 {
        self.ranked
            .iter()
            .filter(|it| self.answer_of(it.meaning).map(Answer::side) == Some(side))
            .map(|it| it.share)
            .sum()
    }

    fn verdict(&self) -> Option<Found> {
        let best = self.ranked.first()?.meaning;
        let answer = self.answer_of(best)?;
        let share = self.share(answer.side());
        let basis = format!("like {} ({share:.2})", best.id());
        match resemblance::rival_opposite(&self.ranked) {
            Some(rival) if self.answer_of(rival).map(Answer::side) != Some(answer.side()) => None,
            _ if share >= TRAITS_ARE_SURE || (answer.side() == Side::Refusal && share >= REFUSAL_SETTLES) => {
                Some(Found::new(answer, basis))
            }
            _ => (share >= TRAITS_SETTLE).then(|| Found::new(answer.softened(), basis)),
        }
    }
}

async fn may_be_its_name(
    question: &Question,
    word: &Word,
    lexicon: &Lexicon,
    models: &dyn Semantics,
) -> Result<bool, String> {
    let Some(named) = lexicon.one_thing_named(question) else { return Ok(false) };
    let (key, own) = (fold::name_key(&named), word.heading.name(question.lang));
    // A name with a little left over is a guess in a frame that the grammar lacks, as in ねこだ.
    let has_a_tail = |(_, name)| {
        key.strip_prefix(&fold::name_key(name))
            .is_some_and(|tail| tail.chars().count() <= 2 && named.ends_with(fold::is_hiragana))
    };
    let is_noun = lexicon.noun_named(question).is_some() && !key.contains(&fold::name_key(own));
    Ok(word.heading.all_names().any(has_a_tail)
        || (is_noun && models.likeness(&named, &[own]).await?[0] >= LIKE_ITS_NAME))
}

async fn infer(question: &Question, text: &str, word: &Word, models: &dyn Semantics) -> Result<Inference, String> {
    let sentences: Vec<&str> = sentences(&word.facts).collect();
    if sentences.is_empty() {
        return Ok(Inference::default());
    }
    let mut nearest: Vec<(f32, &str)> = models.likeness(text, &sentences).await?.into_iter().zip(sentences).collect();
    nearest.sort_by(|a, b| b.0.total_cmp(&a.0));
    let premise: String = nearest.into_iter().take(SENTENCES_READ).map(|(_, sentence)| sentence).collect();
    models.infer(&format!("{}：{premise}", word.heading.name(Lang::Ja)), &wording::claim(question, word)).await
}

/// `question` is not negated.
pub(super) async fn answer(
    question: &Question,
    word: &Word,
    lexicon: &Lexicon,
    models: &dyn Semantics,
) -> Result<Found, String> {
    let text = format!("{}?", question.folded);
    let votes = Votes { ranked: resemblance::rank(question, &models.likeness_to_phrasings(&text).await?), word };
    if let Some(found) = votes.verdict() {
        return Ok(found);
    }
    if may_be_its_name(question, word, lexicon, models).await? {
        return Ok(Found {
            answer: Answer::Unsure,
            basis: "perhaps another name for it".into(),
            doubt: Some(Doubt::Name),
        });
    }
    if !quantity::counts(question).is_empty() {
        return Ok(Found::new(Answer::Unsure, "it has a number, which inference cannot weigh".into()));
    }
    let Inference { entails, contradicts } = infer(question, &text, word, models).await?;
    let is_noun = f32::from(u8::from(lexicon.noun_named(question).is_some()));
    let evidence = [votes.share(Side::Yes), votes.share(Side::No), entails, contradicts, is_noun, 1.0];
    let yes =
        1.0 / (1.0 + (-evidence.iter().zip(EVIDENCE_WEIGHTS).map(|(sign, weight)| sign * weight).sum::<f32>()).exp());
    let answer = match yes {
        _ if yes >= EVIDENCE_SETTLES => Answer::ProbablyYes,
        _ if 1.0 - yes >= EVIDENCE_SETTLES => Answer::ProbablyNo,
        _ => Answer::Unsure,
    };
    Ok(Found::new(answer, format!("inferred from the sheet ({yes:.2})")))
}
