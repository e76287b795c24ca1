//! The database as a whole: sharing its work, and copying it.

use std::path::PathBuf;

use clap::{Args, value_parser};
use dohyo_arena::Result;
use serde_json::json;

use crate::{
    context::Context,
    exit::Exit,
    terminal::{Display, output},
};

#[derive(Debug, Args)]
pub struct Worker {
    /// Matches of one run at once [default: the run's own]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    concurrency: Option<u16>,
}

impl Worker {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let audience = context.audience(Display::Quiet);
        output::aside(&context.phrases.say("worker-waiting"));
        context.arena.work(self.concurrency.map(usize::from), &audience).await?;
        context.print_line("worker-stopped", json!({"stopped": true}))
    }
}

#[derive(Debug, Args)]
pub struct BackupFile {
    file: PathBuf,
}

impl BackupFile {
    pub async fn write(self, context: &Context) -> Result<Exit> {
        let rows = context.arena.back_up(&self.file).await?;
        context.print_line("backup-written", json!({"file": self.file.display().to_string(), "rows": rows}))
    }

    pub async fn restore(self, context: &Context) -> Result<Exit> {
        let rows = context.arena.restore(&self.file).await?;
        context.print_line("backup-restored", json!({"file": self.file.display().to_string(), "rows": rows}))
    }
}
