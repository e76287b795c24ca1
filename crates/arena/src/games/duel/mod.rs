//! Blind duels: planning a run, and reading, showing and exporting its results.

mod export;
mod findings;
mod kind;
mod plan;
mod render;
mod render_report;
mod report;
mod results;
mod study;
mod yardstick;

use std::sync::Arc;

use dohyo_duel::{Duel, DuelSettings, Exchange, Player, Script};
pub use plan::{DuelRequest, write_shipped_prompts};
pub use report::DuelReport;
pub use results::DuelResult;
pub(crate) use study::DuelStudy;

use crate::{
    Arena, Audience, Error, Game, Result,
    run::{Selection, Setup, reconnect},
};

fn settings_of(selection: &Selection) -> Result<&DuelSettings> {
    match &selection.plan.game {
        Game::Duel(settings) => Ok(settings),
        _ => Err(Error::Usage(format!("{} is not a run of duels", selection.run_id()))),
    }
}

impl Arena {
    /// Puts a further question to a player of a finished duel, paid from its run's cap.
    pub async fn interview(
        &self,
        selection: &Selection,
        player: Player,
        question: &str,
        audience: &Audience,
    ) -> Result<Exchange> {
        if question.trim().is_empty() {
            return Err(Error::Usage("the question is empty".into()));
        }
        let Ok([stored]) = <[_; 1]>::try_from(self.begun_matches(selection).await?) else {
            let run = selection.run_id();
            return Err(Error::Usage(format!("name one finished match; `dohyo report {run}` lists them")));
        };
        let settings = settings_of(selection)?.clone();
        let setup = Setup::of(&stored)?;
        let duel = Duel::new(Arc::new(Script::new(settings)?), setup.terms()?);
        let runner = reconnect(self, selection, audience).await?;
        let ask = |moves: &[_]| duel.follow_up(moves, player, question).map_err(|error| Error::Usage(error.0));
        let answered = runner.add_move(stored, ask).await?;
        Ok(Exchange { question: answered.question, answer: answered.text })
    }
}
