use std::path::PathBuf;

use clap::{Args, Subcommand};
use dohyo_arena::{Error, Result, twenty::vector_file};
use dohyo_document::without_controls;
use dohyo_files::rows;
use dohyo_twenty::{Answer, Question};
use serde_json::json;

use super::read_rules;
use crate::{
    context::Context,
    exit::Exit,
    terminal::{Display, output},
};

#[derive(Debug, Subcommand)]
pub enum Pins {
    /// List the pins
    List,
    /// Fix the answer to one question about one word
    Add { word: String, question: String, answer: Answer },
    /// Take a pin out
    Remove { word: String, question: String },
    /// Add pins from rows of {"word", "question", "answer"}
    Import {
        #[arg(value_name = "FILE.jsonl")]
        file: PathBuf,
    },
    /// Write every pin
    Export {
        #[arg(long, value_name = "FILE.jsonl")]
        to: PathBuf,
    },
}

impl Pins {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let arena = &context.arena;
        match self {
            Pins::List => {
                let pins = arena.pins().await?;
                let rows = pins
                    .iter()
                    .map(|pin| vec![pin.word.clone(), pin.question.clone(), context.phrases.answer_label(pin.answer)]);
                return context.print_table(&json!({"pins": pins}), &["word", "question", "answer"], rows);
            }
            Pins::Import { file } => {
                return context.print_line("bank-pins-imported", json!({"count": arena.import_pins(&file).await?}));
            }
            Pins::Export { to } => {
                let pins = arena.pins().await?;
                rows::write(&to, &pins)?;
                return context
                    .print_line("bank-written", json!({"path": to.display().to_string(), "count": pins.len()}));
            }
            Pins::Add { word, question, answer } => arena.set_pin(&word, &question, Some(answer)).await?,
            Pins::Remove { word, question } => arena.set_pin(&word, &question, None).await?,
        }
        context.print_line("bank-done", json!({}))
    }
}

#[derive(Debug, Subcommand)]
pub enum Rules {
    /// Print the rules in force, as a file to edit
    Show,
    /// Make a file's rules the operator's. Shipped rules stay, unless it has one with the same id
    Import { file: PathBuf },
}

impl Rules {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        if let Rules::Import { file } = &self {
            context.arena.set_house_rules(read_rules(file)?).await?;
        }
        let bank = context.arena.bank().await?;
        if matches!(self, Rules::Show) && !context.json {
            output::text(&without_controls(&bank.rules().to_toml()));
            return Ok(Exit::Done);
        }
        context.print_line("bank-rules-saved", json!({"rules": bank.rules().all(), "count": bank.rules().all().len()}))
    }
}

#[derive(Debug, Subcommand)]
pub enum Aliases {
    /// List the candidates, commonest first
    List,
    /// Make a name one of a word's own
    Adopt { word: String, name: String },
    /// Take a candidate off the list for good
    Dismiss { word: String, name: String },
}

impl Aliases {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let arena = &context.arena;
        match self {
            Aliases::List => {
                let candidates = arena.alias_candidates().await?;
                let rows = candidates.iter().map(|it| {
                    vec![it.word.clone(), it.name.clone(), it.lang.clone(), it.guess.to_string(), it.count.to_string()]
                });
                return context.print_table(
                    &json!({"candidates": candidates}),
                    &["word", "name", "lang", "guess", "count"],
                    rows,
                );
            }
            Aliases::Adopt { word, name } => {
                arena.settle_alias(&word, &name, Some(Question::new(&name, context.phrases.0)?.lang)).await?
            }
            Aliases::Dismiss { word, name } => arena.settle_alias(&word, &name, None).await?,
        }
        context.print_line("bank-done", json!({}))
    }
}

#[derive(Debug, Subcommand)]
pub enum Cache {
    /// List the newest stored answers
    List { word: Option<String> },
    /// Forget stored answers, for one word or all. Pins stay
    Clear { word: Option<String> },
}

impl Cache {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        match self {
            Cache::Clear { word } => {
                context.print_line("bank-cleared", json!({"count": context.arena.clear_cache(word.as_deref()).await?}))
            }
            Cache::List { word } => {
                let page = context.arena.cached_answers(word.as_deref()).await?;
                output::aside(&context.phrases.fill("bank-cached", json!({"count": page.total})));
                let rows = page.entries.iter().map(|it| {
                    vec![
                        it.word.clone(),
                        it.question.clone(),
                        context.phrases.answer_label(it.answer),
                        it.model.clone(),
                    ]
                });
                context.print_table(&page, &["word", "question", "answer", "model"], rows)
            }
        }
    }
}

#[derive(Debug, Args)]
pub struct Vectors {
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
}

impl Vectors {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let bytes = vector_file(&context.audience(Display::Quiet)).await?;
        std::fs::write(&self.to, bytes)
            .map_err(|error| Error::Failed(format!("cannot write {}: {error}", self.to.display())))?;
        context.print_line("bank-done", json!({}))
    }
}
