//! What a reply is charged, and what follows when that is more than was reserved.

use std::sync::atomic::Ordering::Relaxed;

use dohyo_game::Money;
use dohyo_models::{Dialect, Receipt};

use super::{CallRecord, Gate};
use crate::models::Contestant;

/// The limits that one try was sent with.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub reserved: Money,
    pub input_tokens: u64,
    pub max_tokens: u32,
}

impl Gate {
    /// The charge for a reply. A gateway's own figure can raise it, and only OpenRouter's can lower it.
    pub(super) fn bill(&self, who: &Contestant, receipt: Receipt, limits: Limits, record: &mut CallRecord) -> Money {
        let calculated = receipt.usage.map(|usage| who.price.cost(&usage, record.started_at));
        let charge = match (receipt.reported_cost, calculated) {
            (Some(bill), _) if who.speaks(Dialect::OpenRouter) => bill,
            (Some(reported), Some(calculated)) => {
                let (lower, higher) = (reported.min(calculated), reported.max(calculated));
                if (higher - lower).nanos() > (higher.nanos() / 50).max(100) {
                    self.warn_once(who, "price", || {
                        let [reported, calculated] = [reported, calculated].map(Money::rounded);
                        format!("prices disagree for {}: the provider reported a cost of {reported} where we calculate {calculated}; the higher is charged", who.name)
                    });
                }
                higher
            }
            (None, Some(calculated)) => calculated,
            (reported, None) => {
                if limits.reserved > Money::ZERO {
                    self.warn_once(who, "usage", || {
                        format!(
                            "{} gave a reply with no token counts; each such call is charged at its worst case",
                            who.name
                        )
                    });
                }
                limits.reserved.max(reported.unwrap_or_default())
            }
        };
        let max_tokens = u64::from(limits.max_tokens);
        let mut expected = limits.reserved;
        if let Some(usage) = receipt.usage.filter(|it| it.reasoning_tokens > 0 && it.output_tokens > max_tokens) {
            expected = expected.max(who.worst_case(limits.input_tokens, usage.output_tokens));
            self.learned().widen_reasoning_room(who, u32::try_from(usage.reasoning_tokens).unwrap_or(u32::MAX));
            self.warn_once(who, "overrun", || {
                format!("{} reasons past its token limit, so a call can cost more than was reserved; later calls reserve more (see reasoning_tokens)", who.name)
            });
        }
        if charge > expected {
            self.was_overbilled.store(true, Relaxed);
            self.learned().raise_reservations(who, charge, limits.input_tokens + max_tokens);
            let [charge, reserved] = [charge, limits.reserved].map(Money::rounded);
            self.close(format!(
                "{} billed {charge} for a call whose worst case was {reserved}, so its price is wrong; a resumed run reserves more",
                who.name
            ));
        }
        receipt.served_model.iter().for_each(|served| self.learned().note_served(who, served));
        record.calculated_cost = calculated;
        record.receipt = receipt;
        charge
    }
}
