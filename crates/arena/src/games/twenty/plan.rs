//! A chat model as the guesser, in a run like any other.

use std::sync::Arc;

use dohyo_document::{Block, Document};
use dohyo_game::{Ask, Lang, Money, Seat};
use dohyo_twenty::{
    ANSWERER, Cues, GUESSER, GuessingGame, MOST_CHARACTERS, Query, Question, Round, Status, Thresholds, Turn, Word,
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    answerer::{Answerer, backend::call_size, case::Case},
    bank::Bank,
};
use crate::{
    Arena, Audience, Error, Game, Phrases, Result,
    engine::gate::{Budget, Gate, Halt},
    ids::draw,
    models::{Contestant, ModelResolver},
    run::{PlannedRun, RunPlan, Setup},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GuessingSettings {
    pub lang: Lang,
    pub thresholds: Thresholds,
    /// The contestant that answers.
    pub answerer: usize,
    answerer_input_tokens: u64,
    answerer_output_tokens: u32,
}

impl GuessingSettings {
    pub(crate) fn new(lang: Lang, thresholds: Thresholds, answerer: usize) -> GuessingSettings {
        GuessingSettings { lang, thresholds, answerer, answerer_input_tokens: 0, answerer_output_tokens: 0 }
    }

    /// Raises the forecast of the answerer's calls to cover this word.
    pub(crate) fn make_room(&mut self, answerer: &Contestant, word: &Word, bank: &Bank) -> Result<()> {
        // A script that no rule knows brings every rule, and these letters take the most bytes.
        let longest = Question::new(&"𐌰".repeat(MOST_CHARACTERS), self.lang)?;
        let (input, output) = call_size(answerer, &Query::new(word, &longest, Cues::default(), &bank.rules))?;
        (self.answerer_input_tokens, self.answerer_output_tokens) =
            (input.max(self.answerer_input_tokens), output.max(self.answerer_output_tokens));
        Ok(())
    }

    pub(crate) fn setup(word: &Word, guesser: usize, answerer: usize) -> Result<Setup> {
        Ok(Setup::new([(Seat::new(GUESSER), guesser), (Seat::new(ANSWERER), answerer)], serde_json::to_value(word)?))
    }

    pub(crate) fn rules(&self) -> GuessingGame {
        let GuessingSettings { lang, answerer_input_tokens, answerer_output_tokens, .. } = *self;
        GuessingGame { lang, answerer_input_tokens, answerer_output_tokens }
    }

    /// The answerer's move. A match's terms are its whole word, so a later edit of the bank does not change it.
    pub(crate) async fn answer<P: Budget>(
        &self,
        (arena, answerer, gate): (&Arena, &Answerer, &Gate),
        budget: &P,
        setup: &Setup,
        ask: &Ask,
        move_number: usize,
    ) -> std::result::Result<String, Halt> {
        let (bank, word) = (arena.bank().await?, setup.terms::<Word>()?);
        let question = self.rules().question_in(ask.question.as_deref().unwrap_or_default());
        let answered = answerer
            .answer(gate, budget, &Case { move_number, ..Case::new(&bank, &word, &question, self.thresholds) })
            .await?;
        Ok(serde_json::to_string(&answered.ruling)?)
    }
}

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

impl Arena {
    /// The named word, or else one drawn from the seed.
    pub async fn pick_word(&self, named: Option<&str>, seed: Option<u64>) -> Result<Arc<Word>> {
        let (bank, seed) = (self.bank().await?, seed.unwrap_or_else(rand::random));
        let drawn =
            || bank.headings().min_by_key(|heading| draw(seed, &heading.id, &[])).map(|heading| heading.id.as_str());
        bank.word(named.or_else(drawn).ok_or_else(|| Error::Usage("the bank has no words".into()))?).await
    }

    pub async fn plan_guessing(
        &self,
        (player, answerer): (&str, Option<&str>),
        word: &Word,
        (lang, seed, cap): (Lang, Option<u64>, Money),
        audience: &Audience,
    ) -> Result<PlannedRun> {
        let guesser = ModelResolver::new(self)?.resolve_chat_model(player).await?;
        let (answerer, bank) = (self.resolve_answerer(answerer, audience).await?, self.bank().await?);
        let mut settings = GuessingSettings::new(lang, self.settings.twenty.thresholds, 1);
        settings.make_room(&answerer, word, &bank)?;
        let plan = RunPlan::new(Game::Twenty(settings), vec![guesser, answerer], seed, None);
        Ok(PlannedRun { plan, setups: vec![GuessingSettings::setup(word, 0, 1)?], cap })
    }
}
