//! The seating and terms of one match.

use std::collections::BTreeMap;

use dohyo_game::{Forecast, Money, RuleError, Seat};
use serde::{Deserialize, Serialize};

use super::gate::Learned;
use crate::{Result, models::Contestant};

/// What sets one match apart from the others of its run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Indexes into the plan's contestants.
    pub seats: BTreeMap<Seat, usize>,
    /// The game's own part, such as who opens. It names no model.
    pub terms: serde_json::Value,
    /// Its place in a study's design, so that extending the study does not add it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<String>,
}

impl Setup {
    pub(crate) fn new(seats: impl IntoIterator<Item = (Seat, usize)>, terms: serde_json::Value) -> Setup {
        Setup { seats: seats.into_iter().collect(), terms, cell: None }
    }

    pub(crate) fn of(stored: &dohyo_store::StoredMatch) -> Result<Setup> {
        Ok(Setup::deserialize(&stored.setup)?)
    }

    pub(crate) fn terms<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        Ok(T::deserialize(&self.terms)?)
    }

    pub(crate) fn occupant<'a>(&self, contestants: &'a [Contestant], seat: &Seat) -> Result<(usize, &'a Contestant)> {
        let found = self.seats.get(seat).and_then(|&index| Some((index, contestants.get(index)?)));
        found.ok_or_else(|| RuleError(format!("nobody sits at {seat}")).into())
    }

    pub(crate) fn worst_case(
        &self,
        contestants: &[Contestant],
        calls: &[Forecast],
        learned: &Learned,
    ) -> Result<Money> {
        let price = |call: &Forecast| {
            Ok(learned.worst_case(self.occupant(contestants, &call.seat)?.1, call.input_tokens, call.output_tokens))
        };
        calls.iter().map(price).sum()
    }
}
