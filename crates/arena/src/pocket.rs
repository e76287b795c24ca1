//! A cap for calls that belong to no run, such as the doctor's. It lasts as long as the command.

use std::sync::{Mutex, MutexGuard, PoisonError};

use async_trait::async_trait;
use dohyo_game::Money;

use crate::gate::{Answered, CallRecord, Halt, Purse};

pub(crate) struct Pocket {
    cap: Money,
    spent: Mutex<Money>,
}

impl Pocket {
    pub(crate) fn new(cap: Money) -> Pocket {
        Pocket { cap, spent: Mutex::default() }
    }

    pub(crate) fn spent(&self) -> MutexGuard<'_, Money> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Settles a call that was answered.
    pub(crate) fn pay_for<T>(&self, answered: Answered<T, Money>) -> Answered<T, Money> {
        self.replace(answered.ticket, answered.charge);
        answered
    }

    fn replace(&self, reserved: Money, charge: Money) {
        let mut spent = self.spent();
        *spent = *spent - reserved + charge;
    }
}

#[async_trait]
impl Purse for Pocket {
    /// The amount reserved.
    type Ticket = Money;

    async fn reserve(&self, amount: Money, unplanned: bool, _: &CallRecord) -> Result<Money, Halt> {
        let mut spent = self.spent();
        if amount > self.cap - *spent {
            return Err(Halt::OverCap { on_retry: unplanned });
        }
        *spent += amount;
        Ok(amount)
    }

    async fn settle(&self, reserved: Money, charge: Money, _: &CallRecord) -> Result<(), Halt> {
        self.replace(reserved, charge);
        Ok(())
    }
}
