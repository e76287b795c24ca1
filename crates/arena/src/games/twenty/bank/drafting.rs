//! A model writes a new word, or what an imported one lacks.

use dohyo_game::{Lang, Money};
use dohyo_twenty::{Question, Word, drafting, embedded};
use serde::Serialize;

use super::editing::{Writing, version_of};
use crate::{
    Arena, Audience, Error, Progress, Result,
    engine::{budget::InMemoryBudget, structured_caller::StructuredCaller},
    games::twenty::answerer::embedded::Large,
    models::{EMBEDDED, JAPANESE_MODEL},
};

#[derive(Clone, Debug, Serialize)]
pub struct Filled {
    pub filled: Vec<String>,
    pub cost_usd: Money,
}

enum Writer<'a> {
    Chat(Box<StructuredCaller>),
    /// The answerer's model gives the traits. A chat model is loaded if a word needs names or a sheet.
    Embedded(Box<Large>, &'a Arena, &'a Audience),
}

async fn described(writer: &StructuredCaller, budget: &InMemoryBudget, word: &Word) -> Result<Word> {
    writer.ask(budget, drafting::ask_description(word)?, |reply| drafting::take_description(word, reply)).await
}

impl<'a> Writer<'a> {
    async fn connect(arena: &'a Arena, model: &str, audience: &'a Audience) -> Result<Writer<'a>> {
        if model != EMBEDDED {
            return Ok(Writer::Chat(StructuredCaller::connect(arena, model, audience).await?.into()));
        }
        Large::check_memory()?;
        audience.watcher.expect_download(Large::missing_bytes(audience).await?);
        Ok(Writer::Embedded(Box::new(Large::load(audience).await?), arena, audience))
    }

    async fn describe(&self, budget: &InMemoryBudget, word: &Word) -> Result<Word> {
        match self {
            Writer::Chat(writer) => described(writer, budget, word).await,
            Writer::Embedded(model, arena, audience) => {
                let name = JAPANESE_MODEL.split_once('/').map_or(JAPANESE_MODEL, |(_, name)| name);
                audience.watcher.expect_download(crate::models::local_needs(name, audience).await?.0);
                let writer = StructuredCaller::connect(arena, JAPANESE_MODEL, audience).await?;
                let draft = described(&writer, budget, word).await?;
                embedded::without_doubtful(draft, word, &**model).await.map_err(Error::Failed)
            }
        }
    }

    async fn complete(&self, budget: &InMemoryBudget, mut word: Word) -> Result<Word> {
        if drafting::needs_description(&word) {
            word = self.describe(budget, &word).await?;
        }
        let batches = drafting::traits_wanted(&word);
        // The embedded model weighs the traits against each other, so it takes them all at once.
        let is_whole = matches!(self, Writer::Embedded(..)) && !batches.is_empty();
        for ids in if is_whole { vec![batches.concat()] } else { batches } {
            word = match self {
                Writer::Chat(writer) => {
                    let ask = drafting::ask_traits(&word, &ids)?;
                    writer.ask(budget, ask, |reply| drafting::take_traits(&word, &ids, reply)).await?
                }
                Writer::Embedded(model, ..) => {
                    embedded::with_traits(&word, &ids, &**model).await.map_err(Error::Failed)?
                }
            };
        }
        Ok(word)
    }
}

impl Arena {
    /// The word is for review, and is not put in the bank. Also gives the cost.
    pub async fn draft_word(
        &self,
        name: &str,
        lang: Lang,
        model: &str,
        cap: Money,
        audience: &Audience,
    ) -> Result<(Word, Money)> {
        let named = Question::new(name, lang)?;
        let (writer, budget) = (Writer::connect(self, model, audience).await?, InMemoryBudget::new(cap));
        let word = writer.complete(&budget, Word::without_sheet(&named.shown, named.lang)).await?;
        Ok((word, *budget.spent()))
    }

    /// With no ids, every word that lacks something. Each is saved as it is done, so a failure loses one at most.
    pub async fn fill_words(&self, ids: &[String], model: &str, cap: Money, audience: &Audience) -> Result<Filled> {
        let (bank, mut lacking) = (self.bank().await?, Vec::new());
        for id in bank.chosen(ids)? {
            let word = bank.word(id).await?;
            if drafting::needs_description(&word) || !drafting::traits_wanted(&word).is_empty() {
                lacking.push(id.to_owned());
            }
        }
        if lacking.is_empty() && model == EMBEDDED {
            return Ok(Filled { filled: lacking, cost_usd: Money::ZERO });
        }
        let (writer, budget) = (Writer::connect(self, model, audience).await?, InMemoryBudget::new(cap));
        for (done, id) in lacking.iter().enumerate() {
            audience.watcher.see(Progress::Standing {
                done: done as u64,
                planned: lacking.len() as u64,
                spent: *budget.spent(),
            });
            let present = self.bank().await?.word(id).await?;
            let mut word = writer.complete(&budget, Word::clone(&present)).await?;
            word.heading.id.clone_from(id);
            self.write_words(&[word], Writing::AsGiven, Some(&version_of(&present))).await?;
        }
        audience.watcher.see(Progress::Finished);
        let cost_usd = *budget.spent();
        Ok(Filled { filled: lacking, cost_usd })
    }
}
