//! What a run stores about itself, so that any process can resume it.

use std::collections::BTreeSet;

use dohyo_game::{Money, Seat, toml_file::FormatOne};
use serde::{Deserialize, Serialize};

use crate::{
    Game, Result,
    engine::Setup,
    models::{Contestant, RUNS_HERE},
    study::Study,
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunPlan {
    pub format: FormatOne,
    pub dohyo_version: String,
    pub seed: u64,
    pub concurrency: usize,
    pub game: Game,
    pub contestants: Vec<Contestant>,
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub study: Option<Study>,
}

impl RunPlan {
    pub(crate) fn new(
        game: Game,
        contestants: Vec<Contestant>,
        seed: Option<u64>,
        concurrency: Option<usize>,
    ) -> RunPlan {
        RunPlan {
            format: FormatOne,
            dohyo_version: env!("CARGO_PKG_VERSION").into(),
            seed: seed.unwrap_or_else(|| rand::random::<u32>().into()),
            concurrency: RunPlan::concurrency_for(&contestants, concurrency),
            study: None,
            game,
            contestants,
            warnings: Vec::new(),
        }
    }

    pub(crate) fn concurrency_for(contestants: &[Contestant], chosen: Option<usize>) -> usize {
        // A person plays one match at a time, and so does a model that uses every core or has a single server slot.
        let is_serial = |who: &Contestant| {
            who.endpoint().is_none() || who.speaks(dohyo_models::Dialect::Ollama) || who.price_source == RUNS_HERE
        };
        match chosen {
            _ if contestants.iter().any(Contestant::is_person) => 1,
            Some(chosen) => chosen.max(1),
            None if contestants.iter().any(is_serial) => 1,
            None => 8,
        }
    }

    pub(crate) fn check_keys(&self) -> Result<()> {
        self.contestants
            .iter()
            .try_for_each(|who| who.endpoint().map_or(Ok(()), |it| crate::models::key_for(it, &who.name).map(drop)))
    }

    /// Its own warnings, and one for each price that is only an estimate.
    pub fn all_warnings(&self) -> Vec<String> {
        let estimates: BTreeSet<String> = self.contestants.iter().filter_map(Contestant::price_warning).collect();
        self.warnings.iter().cloned().chain(estimates).collect()
    }

    pub fn seats_a_person(&self) -> bool {
        self.contestants.iter().any(Contestant::is_person)
    }

    pub(crate) fn occupant(&self, setup: &Setup, seat: &Seat) -> Result<(usize, &Contestant)> {
        setup.occupant(&self.contestants, seat)
    }
}

/// A run that has been checked and priced, and not yet begun.
#[derive(Clone, Debug)]
pub struct PlannedRun {
    pub plan: RunPlan,
    pub setups: Vec<Setup>,
    pub cap: Money,
}
