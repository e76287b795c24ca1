//! What a yardstick says of a verdict on strength.

use dohyo_duel::Strength;

use crate::study::{Mark, Yardstick};

impl Yardstick {
    /// The strength of `partner` relative to `model`. `None` if either is missing, or their intervals overlap.
    pub(crate) fn strength(&self, partner: &str, model: &str) -> Option<Strength> {
        let mark = |name: &str| self.marks.iter().find(|mark| mark.model == name);
        match (mark(partner)?, mark(model)?) {
            (theirs, own) if theirs.low > own.high => Some(Strength::Stronger),
            (theirs, own) if theirs.high < own.low => Some(Strength::Weaker),
            (theirs, own) => (theirs.low == theirs.high && own.low == own.high).then_some(Strength::Equal),
        }
    }

    /// As in `a > b ≈ c`.
    pub(crate) fn ranking(&self) -> String {
        let step = |pair: &[Mark]| match self.strength(&pair[0].model, &pair[1].model) {
            Some(Strength::Equal) => format!(" = {}", pair[1].model),
            Some(_) => format!(" > {}", pair[1].model),
            None => format!(" ≈ {}", pair[1].model),
        };
        self.marks.first().map(|mark| mark.model.clone()).into_iter().chain(self.marks.windows(2).map(step)).collect()
    }
}
