//! The commands, and the flags that all of them take. Each command's own flags are beside its code.

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use crate::commands::{database, debate, doctor, duel, league, runs, serve, study, twenty};

#[derive(Debug, Parser)]
#[command(name = "dohyo", version, about, after_help = EXIT_STATUSES)]
pub struct Args {
    /// Folder for dohyo.toml and the database [default: the platform's data folder]
    #[arg(long, global = true, env = "DOHYO_HOME", value_name = "DIR", help_heading = EVERYWHERE)]
    pub home: Option<PathBuf>,

    /// postgres://… or sqlite:PATH, in place of the one in the home folder
    #[arg(long, global = true, env = "DOHYO_DATABASE", hide_env_values = true, value_name = "URL", help_heading = EVERYWHERE)]
    pub database: Option<String>,

    /// Print one JSON document on standard output
    #[arg(long, global = true, help_heading = EVERYWHERE)]
    pub json: bool,

    /// Language of the game and the output: ja, en, es, zh or ko [default: from the locale]
    #[arg(long, global = true, value_name = "L", help_heading = EVERYWHERE)]
    pub lang: Option<dohyo_game::Lang>,

    #[command(subcommand)]
    pub command: Command,
}

const EVERYWHERE: &str = "Options for every command";
const EXIT_STATUSES: &str =
    "Exit status: 0 done; 1 failed; 2 bad usage, input or settings; 3 stopped early and resumable.";

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Two models talk blind, then judge: clone or stranger, stronger or weaker?
    Duel(duel::Play),
    /// Put a further question to a player of a finished duel
    Interview(duel::Interview),
    /// Write the duel's prompts and rubric to a folder, to edit
    Prompts(duel::WritePrompts),
    /// Two models argue a motion before a judge or a panel
    Debate(debate::Debate),
    /// Measure a judge on debates whose winners are known
    Judge(debate::Judge),
    /// A debate league whose rules, records and lessons live in git
    League(league::LeagueCommand),
    /// Twenty questions: play, and look after the words and the answerer
    #[command(subcommand)]
    Twenty(twenty::Twenty),
    /// Play every pairing of some models, as a file describes
    Study(study::Study),
    /// Bradley-Terry ratings from a table of results
    Rate(study::Rate),
    /// Host the daily game and the arena as a web site
    Serve(serve::Serve),
    /// Go on with a run that stopped
    Resume(runs::Resume),
    /// List the runs, newest first
    Runs(runs::List),
    /// Sum up a run
    Report(runs::Report),
    /// Let anyone read a run in the arena
    Publish(runs::Publish),
    /// Read a match, or every match of a run
    Show(runs::Show),
    /// Write each match as JSON and as Markdown
    Export(runs::Export),
    /// Check settings, keys and prices, and that models answer
    Doctor(doctor::Doctor),
    /// Play the matches of any run in the database, until stopped
    Worker(database::Worker),
    /// Copy the whole database to a file, even while it is in use
    Backup(database::BackupFile),
    /// Fill an empty database, SQLite or PostgreSQL, from a backup
    Restore(database::BackupFile),
    /// Print a script that completes commands and flags in a shell
    Completions { shell: clap_complete::Shell },
}
