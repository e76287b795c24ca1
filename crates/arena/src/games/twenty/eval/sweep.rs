//! One question put to every word, to show where the answers are inconsistent.

use std::collections::BTreeMap;

use dohyo_document::{Block, Document};
use dohyo_game::Money;
use dohyo_twenty::{Answer, Question};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    Phrases,
    games::twenty::session::{Failures, Session},
};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Swept {
    pub word: String,
    pub name: String,
    pub category: Option<String>,
    /// `None` if the call failed.
    pub answer: Option<Answer>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Sweep {
    pub answers: Vec<Swept>,
    #[serde(flatten)]
    pub failures: Failures,
    pub cost_usd: Money,
}

impl Session {
    pub async fn sweep(&self, question: &Question) -> Sweep {
        let headings = &Vec::from_iter(self.bank.headings());
        let ask = |at: usize| async move {
            self.answer(&self.case(&*self.bank.word(&headings[at].id).await?, question)).await
        };
        let outcomes = self.for_each(headings.len(), ask).await;
        let answers = headings.iter().zip(&outcomes).map(|(heading, outcome)| Swept {
            word: heading.id.clone(),
            name: heading.name(question.lang).to_owned(),
            category: heading.category.clone(),
            answer: outcome.as_ref().ok().map(|(answered, _)| answered.ruling.answer),
        });
        Sweep { answers: answers.collect(), failures: Failures::among(&outcomes), cost_usd: self.spent() }
    }
}

impl Sweep {
    pub fn render(&self, phrases: Phrases) -> Document {
        let mut groups: BTreeMap<Option<&str>, BTreeMap<Answer, Vec<&str>>> = BTreeMap::new();
        for (swept, answer) in self.answers.iter().filter_map(|it| Some((it, it.answer?))) {
            groups.entry(swept.category.as_deref()).or_default().entry(answer).or_default().push(&swept.name);
        }
        let mut document = Document::default();
        for (category, by_answer) in groups {
            let line = |(answer, names): (Answer, Vec<&str>)| {
                format!("{} ({}): {}", phrases.answer_label(answer), names.len(), names.join(", "))
            };
            document.add(Block::Heading(category.map_or_else(|| phrases.say("bank-no-category"), str::to_owned)));
            document.add(Block::List(by_answer.into_iter().map(line).collect()));
        }
        document
    }
}
