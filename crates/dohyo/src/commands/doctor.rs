use clap::Args;
use dohyo_arena::{
    Result,
    doctor::{Check, Health},
};
use dohyo_document::{Block, Document};

use crate::{context::Context, exit::Exit, terminal::Display};

#[derive(Debug, Args)]
pub struct Doctor {
    /// Models to try, each with a short speech and a verdict, which are paid for [default: those in dohyo.toml]
    #[arg(value_name = "MODEL")]
    models: Vec<String>,
}

impl Doctor {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let checkup = context.arena.doctor(&self.models, &context.audience(Display::Quiet)).await?;
        let line = |check: &Check| {
            let status = match check.status {
                Health::Ok => "ok    ",
                Health::Note => "note  ",
                Health::Failed => "FAILED",
            };
            let [status, subject] = [status, &check.subject].map(|word| context.phrases.translate_word(word));
            format!("{status} {subject}: {}", context.phrases.translate(&check.detail))
        };
        let cost = serde_json::json!({"cost": context.arena.settings().show_money(checkup.cost_usd)});
        context.print(&checkup, || {
            let checks = Block::List(checkup.checks.iter().map(line).collect());
            Ok(Document(vec![checks, Block::Paragraph(context.phrases.fill("run-cost", cost))]))
        })?;
        Ok(if checkup.ok { Exit::Done } else { Exit::Failed })
    }
}
