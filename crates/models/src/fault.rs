//! Why a try failed, and what it may have cost.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Receipt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// An outage, a timeout or a broken reply: another try may work.
    Transient,
    RateLimited,
    /// Reasoning used up the output limit.
    NoRoom,
    /// The account's money or its daily quota is used up.
    OutOfCredit,
    /// The key, or its permissions.
    Denied,
    ContextTooLong,
    /// The model or a moderator declined.
    Refused,
    /// The request itself is wrong, so another try would be too.
    Rejected,
    /// The person in the seat went away.
    Left,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Billing {
    /// The provider rejected the call, or never got it.
    Nothing,
    /// It may have run to the end, so it is charged at its reservation.
    Unknown,
    Metered(Box<Receipt>),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub kind: FaultKind,
    pub message: String,
    pub retry_after: Option<Duration>,
    pub billing: Billing,
}

impl Fault {
    pub fn unbilled(kind: FaultKind, message: impl Into<String>) -> Fault {
        Fault { kind, message: message.into(), retry_after: None, billing: Billing::Nothing }
    }

    pub fn billed(kind: FaultKind, message: impl Into<String>, receipt: Receipt) -> Fault {
        Fault { billing: Billing::Metered(Box::new(receipt)), ..Fault::unbilled(kind, message) }
    }

    /// The call was sent and no whole reply came back.
    pub fn lost(message: impl Into<String>) -> Fault {
        Fault { billing: Billing::Unknown, ..Fault::unbilled(FaultKind::Transient, message) }
    }

    /// For an error that came after the model had begun to work.
    pub(crate) fn after_output(self, receipt: Receipt) -> Fault {
        let billing = if receipt.usage.is_some() { Billing::Metered(Box::new(receipt)) } else { Billing::Unknown };
        Fault { billing, ..self }
    }
}
