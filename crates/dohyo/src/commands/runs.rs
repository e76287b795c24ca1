//! Starting, resuming and reading runs, whatever their game.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use dohyo_arena::{
    Error, Result,
    run::{DEFAULT_CAP, PlannedRun, REPEATS, RunStatus, Selection},
};
use dohyo_document::{Block, Document};
use dohyo_files::text_file;
use dohyo_game::Money;
use serde_json::json;

use super::{Context, Exit, serve::DEFAULT_ADDRESS};
use crate::terminal::{Display, output};

#[derive(Debug, Args)]
pub struct Repeats {
    /// Matches to play
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(REPEATS))]
    pub repeats: u32,
}

#[derive(Debug, Args)]
pub struct RunFlags {
    /// Matches at once [default: 8, or 1 with an embedded model, Ollama, LM Studio or a person]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    concurrency: Option<u16>,

    /// The most to spend, in US dollars
    #[arg(long, value_name = "USD", default_value_t = DEFAULT_CAP, allow_negative_numbers = true)]
    pub cap: Money,

    /// Decides seats, openers and sampling [default: random]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// Print the estimate and spend nothing
    #[arg(long)]
    dry_run: bool,
}

impl RunFlags {
    pub fn concurrency(&self) -> Option<usize> {
        self.concurrency.map(usize::from)
    }

    pub async fn carry_out(&self, context: &Context, planned: PlannedRun) -> Result<Exit> {
        carry_out(context, planned, self.dry_run).await
    }
}

pub async fn carry_out(context: &Context, planned: PlannedRun, dry_run: bool) -> Result<Exit> {
    if dry_run {
        let estimate = planned.estimate()?;
        return context.print(&estimate, || Ok(context.arena.render_estimate(&estimate, context.phrases)));
    }
    planned.plan.all_warnings().iter().for_each(|warning| output::aside(&format!("warning: {warning}")));
    let audience = context.audience(display_for(planned.setups.len() as u64));
    conclude(context, &context.arena.start(planned, &audience).await?).await
}

pub fn display_for(matches: u64) -> Display {
    if matches == 1 { Display::Live } else { Display::Bar }
}

pub async fn conclude(context: &Context, selection: &Selection) -> Result<Exit> {
    let report = context.arena.report(selection).await?;
    context.print(&report, || context.arena.render_report(selection, &report, context.phrases))?;
    if !context.json && report.summary().listing.matches.complete > 1 {
        output::aside(&format!("\n{}", context.phrases.fill("report-hint", json!({"run": selection.run_id()}))));
    }
    if report.summary().listing.status == RunStatus::Complete {
        return Ok(Exit::Done);
    }
    if context.json {
        let reason =
            context.arena.listing(selection).await?.stop_reason.unwrap_or_else(|| "it is waiting for a person".into());
        output::aside(&format!("stopped: {reason}; go on with `dohyo resume {}`", selection.run_id()));
    }
    Ok(Exit::Stopped)
}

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
