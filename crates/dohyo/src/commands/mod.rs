//! What every command shares, and the way to each.

pub mod database;
pub mod debate;
pub mod doctor;
pub mod duel;
pub mod league;
pub mod runs;
pub mod serve;
pub mod study;
pub mod twenty;

use std::{path::PathBuf, sync::Arc};

use dohyo_arena::{Arena, Audience, Error, Phrases, Result, Watcher};
use dohyo_document::{Block, Document};
use dohyo_game::Lang;
use etcetera::BaseStrategy;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use crate::{
    args::{Args, Command},
    terminal::{Display, Person, Screen, output},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    BadUsage = 2,
    Stopped = 3,
}

pub struct Context {
    pub arena: Arena,
    pub json: bool,
    /// What `--lang` asked for.
    pub chosen_lang: Option<Lang>,
    pub phrases: Phrases,
}

impl Context {
    /// Prints a command's result in the form that was asked for.
    pub fn print(&self, data: &impl Serialize, render: impl FnOnce() -> Result<Document>) -> Result<Exit> {
        if self.json {
            output::json(data);
        } else {
            output::document(&render()?);
        }
        Ok(Exit::Done)
    }

    /// For a result that is one phrase, whose variables are the data's fields.
    pub fn print_line(&self, phrase: &str, data: serde_json::Value) -> Result<Exit> {
        self.print(&data, || Ok(Document(vec![Block::Paragraph(self.phrases.fill(phrase, data.clone()))])))
    }

    /// What `--lang` asked for, or else the locale's language if prompts ship in it.
    pub fn prompt_lang(&self) -> Lang {
        self.chosen_lang.unwrap_or(self.phrases.0.japanese_or_english())
    }

    pub fn watcher(&self, display: Display) -> Arc<dyn Watcher> {
        // Speeches would spoil the JSON on standard output.
        let display = if self.json && display == Display::Live { Display::Bar } else { display };
        Arc::new(Screen::new(display, self.arena.clone(), self.phrases))
    }

    /// From here on, Ctrl-C asks the work to stop, and a second one ends the process.
    pub fn audience(&self, display: Display) -> Audience {
        let interrupt = CancellationToken::new();
        let (token, mut signals) = (interrupt.clone(), StopSignals::listen());
        tokio::spawn(async move {
            signals.next().await;
            token.cancel();
            signals.next().await;
            std::process::exit(Exit::Stopped as i32);
        });
        Audience {
            watcher: self.watcher(display),
            person: Some(Arc::new(Person::new(self.phrases, self.json))),
            interrupt,
        }
    }
}

/// Registered when made, so that no signal slips in before the first wait.
struct StopSignals {
    #[cfg(unix)]
    signals: Option<[tokio::signal::unix::Signal; 2]>,
}

impl StopSignals {
    #[cfg(unix)]
    fn listen() -> StopSignals {
        use tokio::signal::unix::{SignalKind, signal};
        let both = signal(SignalKind::interrupt()).ok().zip(signal(SignalKind::terminate()).ok());
        StopSignals { signals: both.map(Into::into) }
    }

    #[cfg(not(unix))]
    fn listen() -> StopSignals {
        StopSignals {}
    }

    async fn next(&mut self) {
        #[cfg(unix)]
        if let Some([interrupt, terminate]) = &mut self.signals {
            return tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} };
        }
        if tokio::signal::ctrl_c().await.is_err() {
            std::future::pending().await
        }
    }
}

fn default_home() -> Result<PathBuf> {
    let folders = etcetera::base_strategy::choose_native_strategy();
    Ok(folders
        .map_err(|_| Error::Usage("there is no home folder; give one with --home".into()))?
        .data_dir()
        .join("dohyo"))
}

fn locale_lang() -> Option<Lang> {
    let set = |variable: &str| std::env::var(variable).ok().filter(|value| !value.is_empty());
    ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(set)?.parse().ok()
}

pub async fn run(args: Args) -> Result<Exit> {
    if let Command::Completions { shell } = args.command {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut <Args as clap::CommandFactory>::command(), "dohyo", &mut script);
        output::text(&String::from_utf8_lossy(&script));
        return Ok(Exit::Done);
    }
    let home = args.home.map_or_else(default_home, Ok)?;
    let context = Context {
        arena: Arena::open(&home, args.database.as_deref().filter(|url| !url.is_empty())).await?,
        json: args.json,
        chosen_lang: args.lang,
        phrases: Phrases(args.lang.or_else(locale_lang).unwrap_or(Lang::En)),
    };
    match args.command {
        Command::Duel(command) => command.run(&context).await,
        Command::Interview(command) => command.run(&context).await,
        Command::Prompts(command) => command.run(&context),
        Command::Debate(command) => command.run(&context).await,
        Command::Judge(command) => command.run(&context).await,
        Command::Twenty(command) => command.run(&context).await,
        Command::Serve(command) => command.run(&context).await,
        Command::Resume(command) => command.run(&context).await,
        Command::Runs(command) => command.run(&context).await,
        Command::Report(command) => command.run(&context).await,
        Command::Show(command) => command.run(&context).await,
        Command::Export(command) => command.run(&context).await,
        Command::Doctor(command) => command.run(&context).await,
        Command::Study(command) => command.run(&context).await,
        Command::Rate(command) => command.run(&context),
        Command::Publish(command) => command.run(&context).await,
        Command::League(command) => command.run(&context).await,
        Command::Worker(command) => command.run(&context).await,
        Command::Backup(command) => command.write(&context).await,
        Command::Restore(command) => command.restore(&context).await,
        Command::Completions { .. } => Ok(Exit::Done),
    }
}
