//! Renders a finished game and the answerer's replies.

use dohyo_document::{Block, Document};
use dohyo_game::Lang;
use dohyo_twenty::{Answer, Round, Ruling, Status, Turn, Word};
use serde::Serialize;
use serde_json::json;

use crate::Phrases;

#[derive(Clone, Debug, Serialize, utoipa::ToSchema)]
pub struct RevealedWord {
    pub id: String,
    pub name: String,
    pub facts: String,
    #[schema(value_type = String)]
    pub facts_lang: Lang,
    pub model_written: bool,
}

impl RevealedWord {
    pub(crate) fn of(word: &Word, lang: Lang) -> RevealedWord {
        RevealedWord {
            id: word.id().to_owned(),
            name: word.heading.name(lang).to_owned(),
            facts: word.facts.clone(),
            facts_lang: word.sheet_lang(),
            model_written: word.written_by.as_deref() == Some("model"),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct FinishedGame {
    pub status: Status,
    pub left: usize,
    pub word: RevealedWord,
    pub questions: Vec<Turn>,
}

impl FinishedGame {
    pub fn new(round: Round, word: &Word, lang: Lang) -> FinishedGame {
        let word = RevealedWord::of(word, lang);
        FinishedGame { status: round.status(), left: round.left(), word, questions: round.turns }
    }

    pub fn render_ending(&self, phrases: Phrases) -> Document {
        let ending = phrases.fill(
            if self.status == Status::Won { "twenty-won" } else { "twenty-lost" },
            json!({"name": self.word.name, "used": self.questions.len()}),
        );
        let mut document = Document(vec![Block::Heading(ending)]);
        if self.word.facts_lang == phrases.0 {
            document.quote(phrases.say("twenty-sheet"), &self.word.facts);
        }
        document
    }

    pub fn render(&self, phrases: Phrases) -> Document {
        let row = |(at, turn): (usize, &Turn)| format!("{}. {} → {}", at + 1, turn.text, phrases.ruling(&turn.ruling));
        let mut document = Document::default();
        document.add(Block::List(self.questions.iter().enumerate().map(row).collect()));
        if self.status != Status::Playing {
            document.append(self.render_ending(phrases));
        }
        document
    }
}

impl Phrases {
    /// Short enough for a table: a fixed reply goes by its name.
    pub fn answer_label(self, answer: Answer) -> String {
        if answer.uses_a_turn() { self.name("answer", answer) } else { answer.to_string() }
    }

    /// The reply that a player of twenty questions sees.
    pub fn ruling(self, ruling: &Ruling) -> String {
        let answer = self.name("answer", ruling.answer);
        match &ruling.not_the_answer {
            Some(name) => {
                format!("{answer}  {}", self.fill("twenty-not-the-answer", serde_json::json!({"name": name})))
            }
            None => answer,
        }
    }
}
