//! Playing from chat windows. Standard output is only what is to be pasted, so it can be piped to the clipboard.

use std::path::PathBuf;

use clap::Subcommand;
use dohyo_arena::{
    Result,
    league::{League, Submission},
};
use dohyo_document::{Block, Document, without_controls};
use dohyo_files::text_file;
use serde_json::json;

use super::new_match::NewMatch;
use crate::{
    context::Context,
    exit::Exit,
    terminal::{Display, output},
};

#[derive(Debug, Subcommand)]
pub enum Chat {
    /// Print what a role needs to know, for a fresh chat
    Brief {
        /// A player's id, referee, evaluator, recorder, operator, an added role, or owner
        role: String,
    },
    /// Print the prompt of the role that a match is waiting for. With no unfinished match, one begins
    Next {
        /// [default: the newest unfinished match]
        id: Option<String>,
        /// Begin a match even if one is unfinished
        #[arg(long, conflicts_with = "id")]
        new: bool,
        #[command(flatten)]
        terms: NewMatch,
    },
    /// Hand in the waiting role's reply
    Submit {
        /// [default: standard input]
        file: Option<PathBuf>,
        /// [default: the newest unfinished match]
        #[arg(long = "match", value_name = "ID")]
        id: Option<String>,
        /// Who wrote it, for the record [default: chat]
        #[arg(long, value_name = "NAME")]
        by: Option<String>,
        /// Refuse it unless the match is waiting for this role
        #[arg(long)]
        role: Option<String>,
        /// Refuse it unless the match is waiting for this move
        #[arg(long = "move", value_name = "N")]
        number: Option<usize>,
        /// Record a form that cannot be read as a failed try, as a model's would be
        #[arg(long)]
        as_is: bool,
    },
}

fn print_for_pasting(context: &Context, data: &impl serde::Serialize, text: &str) -> Result<Exit> {
    match context.json {
        true => output::json(data),
        false => output::text(&format!("{}\n", without_controls(text))),
    }
    Ok(Exit::Done)
}

impl Chat {
    pub async fn run(self, context: &Context, league: &League) -> Result<Exit> {
        let phrases = context.phrases;
        match self {
            Chat::Brief { role } => {
                let brief = league.brief(&role).await?;
                print_for_pasting(context, &brief, brief["brief"].as_str().unwrap_or_default())
            }
            Chat::Next { id, new, terms } => {
                let next = league.next(id.as_deref(), new, &terms.request()).await?;
                print_for_pasting(context, &next, &next.prompt)?;
                output::aside(&format!(
                    "\n{}",
                    phrases.fill("league-next", json!({"id": next.label, "number": next.number, "role": next.role}))
                ));
                Ok(Exit::Done)
            }
            Chat::Submit { file, id, by, role, number, as_is } => {
                let reply = file
                    .filter(|it| it.as_os_str() != "-")
                    .map_or_else(text_file::read_input, |it| text_file::read(&it))?;
                let submission = Submission { id, reply, by, number, role, as_is };
                let (id, was_refused, next) = league.submit(&submission, &context.audience(Display::Silent)).await?;
                let status = if next.is_some() { "unfinished" } else { "complete" };
                context.print(&json!({"match": id, "status": status, "end_refused": was_refused, "next": next}), || {
                    let line = match &next {
                        Some(it) => phrases.fill(
                            "league-submitted",
                            json!({"id": id, "role": it.role, "step": phrases.name("league-move", it.step)}),
                        ),
                        None => phrases.fill("league-submitted-last", json!({"id": id})),
                    };
                    Ok(Document(
                        was_refused
                            .then(|| phrases.say("league-end-refused"))
                            .into_iter()
                            .chain([line])
                            .map(Block::Paragraph)
                            .collect(),
                    ))
                })
            }
        }
    }
}
