//! Why a try failed, and what it may have cost.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Receipt;

const LONGEST_MESSAGE: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    /// An outage, a timeout or a broken reply: another try may work.
    Transient,
    RateLimited,
    /// Reasoning used up the output limit.
    NoRoom,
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
    /// The provider turned the call away, or never got it.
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

    /// Classifies an error body. In a 200 reply or a stream, the code inside the body stands for the status.
    pub(crate) fn from_body(status: u16, body: &Value) -> Fault {
        let error = [&body["error"], &body["detail"]].into_iter().find(|part| !part.is_null()).unwrap_or(body);
        let inner_code = error["code"].as_u64().or_else(|| error["code"].as_str()?.parse().ok());
        let status = match inner_code {
            Some(code @ 400..600) if status < 400 => code as u16,
            _ => status,
        };
        // Only these fields are quoted: others can echo the whole request.
        let said = [error, &error["message"], &error[0]["msg"], &error["error_type"], &error["type"]]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap_or("no reason given");
        let said: String = said.trim().chars().take(LONGEST_MESSAGE).collect();
        let labels = [&error["code"], &error["type"], &error["error_type"], &error["metadata"]["error_type"]];
        let clues = labels.iter().filter_map(|label| label.as_str()).chain([said.as_str()]).collect::<Vec<_>>();
        let moderated = !error["metadata"]["reasons"].is_null();
        let kind = classify(status, &clues.join(" ").to_lowercase(), moderated);
        let cause = match kind {
            FaultKind::OutOfCredit => "out of credit",
            FaultKind::RateLimited => "rate limited",
            FaultKind::Denied => "the key was not accepted",
            FaultKind::ContextTooLong => "the conversation is too long for the model's context",
            FaultKind::Refused => "refused",
            FaultKind::Rejected => "the request was rejected",
            _ => "the provider failed",
        };
        let fault = Fault::unbilled(kind, format!("{cause} (HTTP {status}): {said}"));
        // A gateway that gave up waiting may still be billed by its upstream.
        if matches!(status, 504 | 524) { Fault { billing: Billing::Unknown, ..fault } } else { fault }
    }

    /// For an error that came after the model had begun to work.
    pub(crate) fn after_output(self, receipt: Receipt) -> Fault {
        let billing = if receipt.usage.is_some() { Billing::Metered(Box::new(receipt)) } else { Billing::Unknown };
        Fault { billing, ..self }
    }
}

fn classify(status: u16, clues: &str, moderated: bool) -> FaultKind {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| clues.contains(phrase));
    let context = [
        "context_length",
        "context length",
        "context window",
        "contextwindow",
        "context size",
        "prompt is too long",
        "max_tokens_exceeded",
    ];
    let credit = ["insufficient_quota", "payment_required", "budget_exceeded", "budget has been", "credit balance"];
    match status {
        _ if status == 402 || says(&credit) => FaultKind::OutOfCredit,
        429 => FaultKind::RateLimited,
        _ if says(&context) => FaultKind::ContextTooLong,
        _ if moderated || says(&["content_policy", "refusal", "content_filter"]) => FaultKind::Refused,
        401 | 403 => FaultKind::Denied,
        // llama-server reports a template's objection as a 500, which no retry will mend.
        _ if says(&["roles must alternate"]) => FaultKind::Rejected,
        ..300 if says(&["rate_limit"]) => FaultKind::RateLimited,
        ..300 if says(&["invalid_request"]) => FaultKind::Rejected,
        ..300 | 408 | 409 | 425 | 500 | 502.. => FaultKind::Transient,
        _ => FaultKind::Rejected,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{FaultKind::*, *};

    #[test]
    fn errors_fall_into_their_kinds() {
        for (status, body, kind) in [
            (200, json!({"choices": null, "error": {"code": 429}}), RateLimited),
            (200, json!({"error": {"code": "402", "message": "pay"}}), OutOfCredit),
            (200, json!({"type": "error", "error": {"type": "overloaded_error"}}), Transient),
            (429, json!({"error": {"code": "insufficient_quota"}}), OutOfCredit),
            (422, json!({"error": {"type": "budget_exceeded"}}), OutOfCredit),
            (400, json!({"error": {"message": "Your credit balance is too low"}}), OutOfCredit),
            (400, json!({"error": {"metadata": {"error_type": "context_length_exceeded"}}}), ContextTooLong),
            (400, json!({"error": {"message": "request exceeds the available context size"}}), ContextTooLong),
            (403, json!({"error": {"metadata": {"reasons": ["x"]}}}), Refused),
            (401, json!("Unauthorized"), Denied),
            (404, json!({"error": "model not found"}), Rejected),
            (500, json!({"error": {"message": "Conversation roles must alternate"}}), Rejected),
            (529, Value::Null, Transient),
        ] {
            assert_eq!(Fault::from_body(status, &body).kind, kind, "{status} {body}");
        }
    }

    #[test]
    fn an_echo_of_the_request_is_not_quoted() {
        let fault = Fault::from_body(422, &json!({"detail": [{"msg": "bad field", "input": "the secret word"}]}));
        assert_eq!(fault.message, "the request was rejected (HTTP 422): bad field");
    }
}
