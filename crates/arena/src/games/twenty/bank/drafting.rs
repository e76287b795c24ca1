//! A chat model writes a new word, or what an imported one lacks.

use dohyo_game::{Lang, Money};
use dohyo_twenty::{Question, Word, drafting};
use serde::Serialize;

use crate::{
    Arena, Audience, Progress, Result,
    engine::{budget::InMemoryBudget, structured_caller::StructuredCaller},
};

#[derive(Clone, Debug, Serialize)]
pub struct Filled {
    pub filled: Vec<String>,
    pub cost_usd: Money,
}

async fn complete(writer: &StructuredCaller, budget: &InMemoryBudget, mut word: Word) -> Result<Word> {
    if drafting::needs_description(&word) {
        word = writer
            .ask(budget, drafting::ask_description(&word)?, |reply| drafting::take_description(&word, reply))
            .await?;
    }
    for ids in drafting::traits_wanted(&word) {
        word = writer
            .ask(budget, drafting::ask_traits(&word, &ids)?, |reply| drafting::take_traits(&word, &ids, reply))
            .await?;
    }
    Ok(word)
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
        let (writer, budget) = (StructuredCaller::connect(self, model, audience).await?, InMemoryBudget::new(cap));
        let word = complete(&writer, &budget, Word::without_sheet(&named.shown, named.lang)).await?;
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
        let (writer, budget) = (StructuredCaller::connect(self, model, audience).await?, InMemoryBudget::new(cap));
        for (done, id) in lacking.iter().enumerate() {
            audience.watcher.see(Progress::Standing {
                done: done as u64,
                planned: lacking.len() as u64,
                spent: *budget.spent(),
            });
            let word = complete(&writer, &budget, Word::clone(&*bank.word(id).await?)).await?;
            self.store.put_words([(word.id(), &word.heading, &word)]).await?;
        }
        audience.watcher.see(Progress::Finished);
        let cost_usd = *budget.spent();
        Ok(Filled { filled: lacking, cost_usd })
    }
}
