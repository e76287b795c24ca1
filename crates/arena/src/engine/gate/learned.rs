use std::collections::{BTreeMap, BTreeSet};

use dohyo_game::Money;
use dohyo_models::Adaptations;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::models::Contestant;

const FIRST_ROOM: u32 = 2048;
const MOST_ROOM: u32 = 32_768;
const MOST_SERVED: usize = 20;

/// What calls have shown about a run's models that their settings did not say. Keyed by model name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Learned {
    reasoning_room: BTreeMap<String, u32>,
    /// The least to reserve for each token, in dollars, after a bill above its reservation.
    least_rate: BTreeMap<String, Decimal>,
    pub served: BTreeMap<String, BTreeSet<String>>,
    /// The adaptations of every chat model that has been called.
    pub adaptations: BTreeMap<String, Adaptations>,
    pub warnings: BTreeMap<String, String>,
}

impl Learned {
    pub(crate) fn reasoning_room(&self, who: &Contestant) -> u32 {
        self.reasoning_room.get(&who.name).copied().unwrap_or(0).max(who.reasoning_tokens)
    }

    /// Grows from the allowance that was too small, so that many calls failing together widen it only once.
    pub(super) fn widen_reasoning_room(&mut self, who: &Contestant, too_small: u32) {
        let room = self.reasoning_room.entry(who.name.clone()).or_default();
        *room = too_small.saturating_mul(3).clamp(FIRST_ROOM, MOST_ROOM).max(*room);
    }

    pub(crate) fn adaptations_of(&self, who: &Contestant) -> Adaptations {
        self.adaptations.get(&who.name).cloned().unwrap_or_default()
    }

    /// Merges in the adaptations that a call used, and returns those that were known before.
    pub(super) fn adapt(&mut self, who: &Contestant, used: &Adaptations) -> Adaptations {
        let known = self.adaptations.entry(who.name.clone()).or_default();
        let before = known.clone();
        known.merge(used);
        before
    }

    /// A warning, if the models' requests differed in ways that can change their replies.
    pub(crate) fn unequal_asking(&self) -> Option<String> {
        let apart_from_forms = |adaptations: &Adaptations| {
            let mut adaptations = adaptations.clone();
            adaptations.structured = None;
            adaptations.affecting_replies()
        };
        let forms: BTreeSet<_> = self.adaptations.values().filter_map(|it| it.structured).collect();
        let others: BTreeSet<_> = self.adaptations.values().map(apart_from_forms).collect();
        let describe = |(name, adaptations): (&String, &Adaptations)| match adaptations.affecting_replies() {
            changes if changes.is_empty() => format!("{name} as usual"),
            changes => format!("{name}: {}", changes.join("; ")),
        };
        (forms.len() > 1 || others.len() > 1).then(|| {
            let each = self.adaptations.iter().map(describe).collect::<Vec<_>>().join(" / ");
            format!("seats were asked in different ways, which can affect a comparison: {each}")
        })
    }

    pub(super) fn note_served(&mut self, who: &Contestant, served: &str) {
        // A provider that names a new model in every reply must not grow the run's row without end.
        if self.served.get(&who.name).is_none_or(|known| known.len() < MOST_SERVED && !known.contains(served)) {
            self.served.entry(who.name.clone()).or_default().insert(served.to_owned());
        }
    }

    pub(super) fn raise_reservations(&mut self, who: &Contestant, bill: Money, tokens: u64) {
        let rate = self.least_rate.entry(who.name.clone()).or_default();
        *rate = (bill.dollars() * Decimal::TWO / Decimal::from(tokens.max(1))).max(*rate);
    }

    pub(crate) fn worst_case(&self, who: &Contestant, input_tokens: u64, visible_tokens: u32) -> Money {
        let output_tokens = u64::from(visible_tokens) + u64::from(self.reasoning_room(who));
        let floor =
            self.least_rate.get(&who.name).map(|rate| rate.saturating_mul((input_tokens + output_tokens).into()));
        who.worst_case(input_tokens, output_tokens).max(floor.map_or(Money::ZERO, Money::from_dollars))
    }

    /// Adds what another gate has learned since it was copied from this one.
    pub(crate) fn absorb(&mut self, other: &Learned) {
        for (name, &room) in &other.reasoning_room {
            self.reasoning_room.entry(name.clone()).and_modify(|own| *own = room.max(*own)).or_insert(room);
        }
        for (name, &rate) in &other.least_rate {
            self.least_rate.entry(name.clone()).and_modify(|own| *own = rate.max(*own)).or_insert(rate);
        }
        other
            .served
            .iter()
            .for_each(|(name, served)| self.served.entry(name.clone()).or_default().extend(served.clone()));
        for (name, adaptations) in &other.adaptations {
            self.adaptations.entry(name.clone()).or_default().merge(adaptations);
        }
        self.warnings.extend(other.warnings.clone());
    }

    /// Returns the message if it is the first under its key.
    pub(super) fn add_warning(&mut self, key: String, message: impl FnOnce() -> String) -> Option<String> {
        (!self.warnings.contains_key(&key)).then(|| self.warnings.entry(key).or_insert_with(message).clone())
    }
}
