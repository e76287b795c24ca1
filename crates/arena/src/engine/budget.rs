//! A cap for calls that belong to no run, such as the doctor's. It lasts as long as the command.

use async_trait::async_trait;
use dohyo_game::Money;
use parking_lot::{Mutex, MutexGuard};

use super::gate::{Budget, CallRecord, Halt};

pub(crate) struct InMemoryBudget {
    cap: Money,
    spent: Mutex<Money>,
}

impl InMemoryBudget {
    pub(crate) fn new(cap: Money) -> InMemoryBudget {
        InMemoryBudget { cap, spent: Mutex::default() }
    }

    pub(crate) fn spent(&self) -> MutexGuard<'_, Money> {
        self.spent.lock()
    }
}

#[async_trait]
impl Budget for InMemoryBudget {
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
        let mut spent = self.spent();
        *spent = *spent - reserved + charge;
        Ok(())
    }
}
