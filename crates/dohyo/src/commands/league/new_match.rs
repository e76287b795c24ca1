//! The flags that choose a new match, for the commands that can begin one.

use clap::Args;
use dohyo_arena::league::PlayRequest;
use dohyo_league::Structure;

use super::one_of;

#[derive(Debug, Args)]
pub struct NewMatch {
    /// Play it yourself
    #[arg(long)]
    live: bool,

    /// Your opponent [default: the first player]
    #[arg(long, value_name = "PLAYER", requires = "live")]
    against: Option<String>,

    /// [default: chosen from the list, to test transfer]
    #[arg(long, value_name = "TEXT")]
    motion: Option<String>,

    /// The motion's structure, or the one to choose a motion from
    #[arg(long, value_parser = one_of(Structure::NAMED.into()))]
    structure: Option<Structure>,

    /// Withhold the lessons, as a control that counts for no stage
    #[arg(long)]
    without_memory: bool,
}

impl NewMatch {
    pub fn request(self) -> PlayRequest {
        let NewMatch { live, against, motion, structure, without_memory } = self;
        PlayRequest { live, against, motion, structure, without_memory, ..PlayRequest::default() }
    }
}
