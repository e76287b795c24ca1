//! Resuming and reading runs, whatever their game.

use std::path::{Path, PathBuf};

use clap::Args;
use dohyo_arena::{Error, Result};
use dohyo_document::{Block, Document};
use dohyo_files::text_file;
use dohyo_game::Money;
use serde_json::json;

use crate::{
    context::{Context, DEFAULT_ADDRESS},
    exit::Exit,
    run_flags::{conclude, display_for},
    terminal::output,
};

#[derive(Debug, Args)]
pub struct Resume {
    /// [default: the newest unfinished run]
    run: Option<String>,

    /// The run's new total cap, in US dollars
    #[arg(long, value_name = "USD", allow_negative_numbers = true)]
    cap: Option<Money>,

    /// Leave the matches that failed unfinished, and go on with the others
    #[arg(long)]
    skip_failed: bool,
}

impl Resume {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let arena = &context.arena;
        let selection = match &self.run {
            Some(id) => arena.select(Some(id)).await?,
            None if arena.runs(1).await?.is_empty() => {
                return context.print(&json!({"run": null}), || Ok(arena.render_runs(&[], context.phrases)));
            }
            None => arena.select_unfinished().await?,
        };
        let matches = arena.listing(&selection).await?.matches.planned;
        let audience = context.audience(display_for(matches));
        let selection = arena.resume(&selection.skipping_failed(self.skip_failed), self.cap, &audience).await?;
        conclude(context, &selection).await
    }
}

#[derive(Debug, Args)]
pub struct List {
    /// How many to list
    #[arg(long, value_name = "N", default_value_t = 30)]
    limit: u32,
}

impl List {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let runs = context.arena.runs(self.limit).await?;
        context.print(&json!({"runs": runs}), || Ok(context.arena.render_runs(&runs, context.phrases)))
    }
}

#[derive(Debug, Args)]
pub struct Report {
    /// [default: the newest run]
    run: Option<String>,

    /// Write one self-contained page, with charts and transcripts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// How many transcripts the page has [default: 300]
    #[arg(long, value_name = "N", requires = "html")]
    transcripts: Option<usize>,

    /// Write it as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,

    /// Write its rows, one for each verdict or game, as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write its rows as JSON Lines
    #[arg(long, value_name = "FILE")]
    jsonl: Option<PathBuf>,

    /// Score duels' strength verdicts against a ranking, or a run of debates or twenty questions
    #[arg(long, value_name = "FILE|RUN")]
    yardstick: Option<String>,
}

impl Report {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let (arena, phrases) = (&context.arena, context.phrases);
        let mut selection = arena.select(self.run.as_deref()).await?;
        if let Some(source) = &self.yardstick {
            selection.yardstick = Some(arena.yardstick(source, "".as_ref(), &selection.plan).await?);
        }
        let (report, mut written) = (arena.report(&selection).await?, Document::default());
        let mut write = |path: &Path, text: String| {
            written.add(Block::Paragraph(phrases.fill("report-written", json!({"file": path.display().to_string()}))));
            text_file::write(path, &text).map_err(Error::from)
        };
        if let Some(path) = &self.html {
            write(path, arena.report_page(&selection, &report, self.transcripts, phrases).await?)?;
        }
        self.markdown
            .iter()
            .try_for_each(|path| write(path, arena.render_report(&selection, &report, phrases)?.markdown()))?;
        self.csv.iter().try_for_each(|path| write(path, report.csv()?))?;
        self.jsonl.iter().try_for_each(|path| write(path, report.json_lines()?))?;
        context.print(&report, || {
            if written.0.is_empty() { arena.render_report(&selection, &report, phrases) } else { Ok(written) }
        })
    }
}

#[derive(Debug, Args)]
pub struct Publish {
    /// [default: the newest run]
    run: Option<String>,

    /// Make it private again
    #[arg(long)]
    undo: bool,
}

impl Publish {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let selection = context.arena.select(self.run.as_deref()).await?;
        context.arena.publish(selection.run_id(), !self.undo).await?;
        let phrase = if self.undo { "run-unpublished" } else { "run-published" };
        let site = context.arena.settings().serve.url.clone().unwrap_or_else(|| format!("http://{DEFAULT_ADDRESS}"));
        let url = format!("{site}/arena/runs/{}", selection.run_id());
        context.print_line(phrase, json!({"run": selection.run_id(), "published": !self.undo, "url": url}))
    }
}

#[derive(Debug, Args)]
pub struct Show {
    /// A match or a run [default: the newest run]
    id: Option<String>,

    /// Print Markdown, fit for a blog
    #[arg(long)]
    markdown: bool,
}

impl Show {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let arena = &context.arena;
        let selection = arena.select(self.id.as_deref()).await?;
        let (matches, document) = arena.read_matches(&selection, context.phrases).await?;
        if self.markdown && !context.json {
            output::text(&document.markdown());
            return Ok(Exit::Done);
        }
        context.print(&json!({"run": selection.run_id(), "matches": matches}), || Ok(document))
    }
}

#[derive(Debug, Args)]
pub struct Export {
    /// A run or a match [default: the newest run]
    run: Option<String>,

    /// Gets a folder for each match
    #[arg(long, value_name = "DIR")]
    to: PathBuf,
}

impl Export {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let selection = context.arena.select(self.run.as_deref()).await?;
        let folders = context.arena.export(&selection, &self.to, context.phrases).await?;
        let folders: Vec<String> = folders.iter().map(|folder| folder.display().to_string()).collect();
        context.print_line("run-exported", json!({"run": selection.run_id(), "count": folders.len(), "folder": self.to.display().to_string(), "folders": folders}))
    }
}
