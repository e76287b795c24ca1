//! The games as the runner knows them. A new one is added here, and to `reading.rs` for its report.

pub mod debate;
pub mod duel;
pub mod league;
pub mod twenty;

use std::sync::Arc;

use dohyo_debate::DebateSettings;
use dohyo_duel::{Duel, DuelSettings, Player, Script};
use dohyo_game::{RuleError, Rules};
use dohyo_league::{LeagueMatch, MatchRecord};
use serde::{Deserialize, Serialize};

use crate::{Result, run::Setup};
use league::LeagueRun;
use twenty::GuessingSettings;

/// The games, each with the settings that all its matches share.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub enum Game {
    Duel(DuelSettings),
    Debate(DebateSettings),
    Twenty(GuessingSettings),
    League(LeagueRun),
}

/// Makes the rules of one match.
pub(crate) type Rulebook = Box<dyn Fn(&Setup) -> Result<Box<dyn Rules>> + Send + Sync>;

impl Game {
    pub fn name(&self) -> &'static str {
        match self {
            Game::Duel(_) => "duel",
            Game::Debate(_) => "debate",
            Game::Twenty(_) => "twenty",
            Game::League(_) => "league",
        }
    }

    pub(crate) fn rulebook(&self) -> std::result::Result<Rulebook, RuleError> {
        match self {
            Game::Duel(settings) => {
                let script = Arc::new(Script::new(settings.clone())?);
                Ok(Box::new(move |setup| Ok(Box::new(Duel::new(script.clone(), setup.terms::<Player>()?)))))
            }
            Game::Debate(settings) => {
                let settings = Arc::new(settings.clone());
                Ok(Box::new(move |setup| Ok(Box::new(crate::games::debate::rules(&settings, setup)?))))
            }
            Game::Twenty(settings) => {
                let rules = settings.rules();
                Ok(Box::new(move |_| Ok(Box::new(rules.clone()))))
            }
            Game::League(_) => {
                Ok(Box::new(|setup| Ok(Box::new(LeagueMatch::new(setup.terms::<MatchRecord>()?.terms)?))))
            }
        }
    }

    /// The terms of the contestant that works backstage, if the game has one.
    pub(crate) fn answerer(&self) -> Option<&GuessingSettings> {
        match self {
            Game::Twenty(settings) => Some(settings),
            _ => None,
        }
    }

    /// Where the lasting record is, if that is not the database.
    pub(crate) fn repository(&self) -> Option<&LeagueRun> {
        match self {
            Game::League(run) => Some(run),
            _ => None,
        }
    }
}
