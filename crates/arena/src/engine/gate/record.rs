use dohyo_game::{Money, Seat};
use dohyo_models::{Adaptations, Receipt};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Arena, Result};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Sent, and either still in flight or lost when the process was killed.
    #[default]
    InFlight,
    Replied,
    Failed,
}

/// One try, as the sidecar shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallRecord {
    pub seat: Seat,
    pub step: String,
    /// The move that it was for. In a duel, a speech's number is its turn.
    pub move_number: usize,
    pub outcome: Outcome,
    pub started_at: Timestamp,
    pub latency_ms: Option<u64>,
    /// How many utterances in the prompt passed `hand_over`, which allows only `speaker` and `text`.
    pub hand_overs: u32,
    #[serde(flatten)]
    pub receipt: Receipt,
    #[serde(rename = "calculated_cost_usd")]
    pub calculated_cost: Option<Money>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// What was cut from a reply that ran past its limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut_text: Option<String>,
    /// The raw reply, if it differs from the text that was kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raw_text: Option<String>,
    /// What is shaped like a control token in the text that was kept.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub control_tokens: Vec<String>,
    #[serde(default, skip_serializing_if = "Adaptations::is_empty")]
    pub adaptations: Adaptations,
    /// The server's unbilled refusals before it accepted the request.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refusals: Vec<String>,
    /// The context that Ollama was asked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub context_tokens: Option<u64>,
    /// The server counted fewer tokens than the prompt had words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub prompt_was_cut: bool,
}

impl CallRecord {
    pub(crate) fn new(seat: Seat, step: &str, move_number: usize) -> CallRecord {
        CallRecord {
            seat,
            step: step.to_owned(),
            move_number,
            outcome: Outcome::InFlight,
            started_at: Timestamp::now(),
            latency_ms: None,
            hand_overs: 0,
            receipt: Receipt::default(),
            calculated_cost: None,
            fault: None,
            cut_text: None,
            raw_text: None,
            control_tokens: Vec::new(),
            adaptations: Adaptations::default(),
            refusals: Vec::new(),
            context_tokens: None,
            prompt_was_cut: false,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct PaidCall {
    #[serde(flatten)]
    pub record: CallRecord,
    pub reserved_usd: Money,
    pub cost_usd: Money,
}

impl Arena {
    pub(crate) async fn paid_calls(&self, match_id: &str) -> Result<Vec<PaidCall>> {
        let calls = self.store.calls::<CallRecord>(match_id).await?.into_iter();
        Ok(calls
            .map(|call| PaidCall { record: call.backstage, reserved_usd: call.reserved, cost_usd: call.charged })
            .collect())
    }
}
