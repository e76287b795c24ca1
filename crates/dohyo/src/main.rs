//! The `dohyo` command: arguments in, terminal output out. The work is the arena's.

mod args;
mod commands;
mod terminal;

use args::Args;
use clap::Parser;
use commands::Exit;
use dohyo_arena::Error;
use terminal::output;

#[tokio::main]
async fn main() {
    let args = match Args::try_parse() {
        Ok(args) => args,
        Err(problem) => {
            if problem.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
                output::json(&serde_json::json!({"error": problem.to_string().trim()}));
            }
            problem.exit()
        }
    };
    let wants_json = args.json;
    let exit = commands::run(args).await.unwrap_or_else(|error| {
        output::aside(&format!("error: {error}"));
        if wants_json {
            output::json(&serde_json::json!({"error": error.to_string()}));
        }
        match error {
            Error::Usage(_) => Exit::BadUsage,
            Error::Failed(_) | Error::Unavailable(_) => Exit::Failed,
        }
    });
    // Not a return, which would wait for an embedded model to finish a reply that nobody wants any more.
    std::process::exit(exit as i32)
}
