//! An operator's changes to a sheet or to the rules. Where one speaks to a question, it alone decides. Elsewhere the
//! traits still count, so that mending one line of a sheet does not throw them all away.

use dohyo_game::{Lang, fingerprint};

use super::{EmbeddedAnswer, Evidence, Found, Inquiry, LanguageModel, REFUSAL_SETTLES, Scores, readout};
use crate::{Answer, HouseRule, ShippedWord, Word, lexicon::with_names_replaced, text::sentences};

/// New sentences speak to a question if, read alone, they move the score this far and leave it this far from even.
const SPEAKS: f32 = 0.4;

/// A rule concerns a question if it moves the word's own score this far. Any lean from even then shows what it says.
const CONCERNS: f32 = 0.3;
const LEANS: f32 = 0.1;

/// Stands for the word, where what the model knows of its name would outweigh what the operator has written.
const NAMELESS: &str = "this thing";

/// The sentences that the traits were not written from. Only a shipped word's old sheet is known.
fn new_sentences(word: &Word) -> String {
    let shipped = ShippedWord::find(word.id()).map(|it| it.word().facts);
    let old = shipped.filter(|sheet| word.traits.are_from(&fingerprint(sheet))).unwrap_or_default();
    Vec::from_iter(sentences(&word.facts).filter(|it| !sentences(&old).any(|known| known == *it))).join(" ")
}

fn decided(scores: Scores, basis: String) -> Option<EmbeddedAnswer> {
    let probabilities = Evidence { model: scores.yes, neither: scores.neither, ..Evidence::default() }.probabilities();
    (scores.refusal.0 < REFUSAL_SETTLES).then_some(EmbeddedAnswer { probabilities, basis })
}

/// A rule leaves no room for "probably", however weakly the model reads it.
fn ruled(scores: Scores, basis: String) -> Option<EmbeddedAnswer> {
    let answer = if scores.yes > 0.0 { Answer::Yes } else { Answer::No };
    (scores.refusal.0 < REFUSAL_SETTLES).then(|| Found::new(answer, basis).into())
}

impl Inquiry<'_> {
    pub(super) async fn by_the_change(&self, model: &dyn LanguageModel) -> Result<Option<EmbeddedAnswer>, String> {
        if let Some(answer) = self.by_own_rules(model).await? {
            return Ok(Some(answer));
        }
        if !self.word.traits_are_older_than_sheet() {
            return Ok(None);
        }
        let with = self.told_only(&new_sentences(self.word), model).await?;
        let moved = with.yes - self.told_only("", model).await?.yes;
        let speaks = with.yes.abs() >= SPEAKS && moved * with.yes.signum() >= SPEAKS;
        Ok(decided(with, format!("the changed sheet: model {:.2}", with.yes)).filter(|_| speaks))
    }

    async fn told_only(&self, text: &str, model: &dyn LanguageModel) -> Result<Scores, String> {
        self.scores(&readout::context(&Word::without_sheet(NAMELESS, Lang::En), text, &[]), model).await
    }

    async fn by_own_rules(&self, model: &dyn LanguageModel) -> Result<Option<EmbeddedAnswer>, String> {
        let (shipped, own): (Vec<&HouseRule>, Vec<_>) = self.rules.iter().partition(|rule| rule.is_shipped());
        if own.is_empty() {
            return Ok(None);
        }
        let now = self.scores(&self.context(), model).await?;
        let before = self.scores(&self.context_under(&shipped), model).await?;
        let moved = now.yes - before.yes;
        // A rule about dogs is about a Shiba too.
        let mut named = self.word.heading.clone();
        named.names.entry(Lang::En).or_default().extend(self.word.kinds.iter().cloned());
        for rule in own.iter().filter(|_| moved.abs() >= CONCERNS) {
            let Some(text) = with_names_replaced(&rule.text, &named, NAMELESS) else { continue };
            let said = self.told_only(&text, model).await?;
            if said.yes * moved.signum() >= LEANS {
                return Ok(ruled(said, format!("the rule {}: model {:.2}", rule.id, said.yes)));
            }
        }
        // A rule about other things also draws the score towards even, so only a move well past it counts.
        let has_moved = moved.abs() >= CONCERNS && now.yes * moved.signum() >= CONCERNS / 2.0;
        // A rule that names a word of the question is about it, even if the model agreed with the rule beforehand.
        let is_aimed_at = own.iter().any(|rule| !rule.words.is_empty()) && now.yes.abs() >= CONCERNS;
        let basis = format!("the changed rules: model {:.2}, before {:.2}", now.yes, before.yes);
        Ok(ruled(now, basis).filter(|_| has_moved || is_aimed_at))
    }
}
