//! Reads a server's error reply, in any of the shapes that servers use: its cause, its kind, and how long to wait.

use std::time::Duration;

use serde_json::Value;

use crate::{Billing, Fault, FaultKind};

const LONGEST_MESSAGE: usize = 600;

/// Statuses mislead: no credit comes as 400, 402, 403 or 429, and a bad key as 400 or 401. So the words come first.
/// The first row with a phrase that the error holds gives its kind and its cause.
const TELLING_PHRASES: [(FaultKind, &str, &[&str]); 8] = [
    (FaultKind::RateLimited, "too many calls are in flight", &["in_flight", "in-flight"]),
    (FaultKind::OutOfCredit, "the daily quota is used up", &["per-day", "per day", "perday", "per_day", "daily"]),
    (
        FaultKind::OutOfCredit,
        "out of credit",
        &[
            "insufficient_quota",
            "payment_required",
            "budget_exceeded",
            "budget has been",
            "credit balance",
            "insufficient balance",
            "exceeded_current_quota",
            "arrearage",
            "余额不足",
            "available credits",
            "key limit exceeded",
            "higher monthly limit",
            "api usage limits",
            "limit: 0,",
        ],
    ),
    (
        FaultKind::ContextTooLong,
        "the request is larger than the account may send in a minute",
        &["request too large for"],
    ),
    (
        FaultKind::ContextTooLong,
        "the conversation is too long for the model's context",
        &[
            "context_length",
            "context length",
            "context window",
            "contextwindow",
            "context size",
            "context limit",
            "prompt is too long",
            "prompt too long",
            "prompt length",
            "input token count",
            "max_tokens_exceeded",
            "reduce the length of the messages",
        ],
    ),
    (FaultKind::NoRoom, "its reasoning used up the token limit", &["model output limit was reached"]),
    (
        FaultKind::Refused,
        "refused by a moderator or guardrail",
        &[
            "content_policy",
            "contentpolicy",
            "content_filter",
            "content filter",
            "refusal",
            "guardrail",
            "moderation",
            "was flagged",
            "request blocked",
            "invalid_prompt",
            "content exists risk",
            "violates usage",
        ],
    ),
    (
        FaultKind::Denied,
        "the key was not accepted",
        &["valid api key", "api key not valid", "incorrect api key", "invalid_api_key", "authentication"],
    ),
];

/// With one of these, an error of any status is about the request, and sending it again would not fix it.
const OBJECTIONS: [&str; 11] = [
    "not support",
    "unsupported",
    "not allowed to request",
    "not permitted",
    "not enabled",
    "unknown name",
    "unrecognized request",
    "invalid_request",
    "roles must alternate",
    "parse grammar",
    "more system memory",
];

const REGION: [&str; 3] = ["your region", "country, region", "location is not supported"];

#[derive(Default)]
struct ErrorReply {
    /// The human-readable messages, outermost first.
    sentences: Vec<String>,
    /// Codes and types, which help to tell its kind.
    labels: Vec<String>,
    status: Option<u16>,
    wait: Option<Duration>,
}

impl ErrorReply {
    /// Only these fields are read: others can echo the whole request.
    fn gather(&mut self, part: &Value) {
        match part {
            Value::String(text) => match serde_json::from_str(text) {
                Ok(inner @ (Value::Object(_) | Value::Array(_))) => self.gather(&inner),
                _ if text.trim().is_empty() || self.sentences.iter().any(|it| it == text.trim()) => {}
                _ => self.sentences.push(text.trim().to_owned()),
            },
            Value::Array(items) => items.iter().for_each(|item| self.gather(item)),
            Value::Object(fields) => {
                let before = self.sentences.len();
                let inner = ["error", "errors", "message", "msg", "detail", "details", "violations", "metadata", "raw"];
                inner.iter().filter_map(|key| fields.get(*key)).for_each(|inner| self.gather(inner));
                self.name_the_field(part, before);
                let labels = ["code", "type", "error_type", "status", "reason", "quotaId"];
                self.labels.extend(labels.iter().filter_map(|key| part[key].as_str().map(str::to_owned)));
                if ["reasons", "patterns"].iter().any(|key| fields.contains_key(*key)) {
                    self.labels.push("moderation".into());
                }
                let code = part["code"].as_u64().or_else(|| part["code"].as_str()?.parse().ok());
                self.status = code.filter(|code| (400..600).contains(code)).map(|code| code as u16).or(self.status);
                let waits = [&part["retryDelay"], &part["retry_after_seconds"], &part["headers"]["Retry-After"]];
                self.wait = self.wait.or_else(|| waits.into_iter().find_map(seconds_of));
            }
            _ => {}
        }
    }

    /// A validator's "Extra inputs are not permitted" means nothing without the field, which it gives apart.
    fn name_the_field(&mut self, part: &Value, sentence: usize) {
        let steps = part["loc"].as_array().into_iter().flatten().chain([&part["param"]]).filter_map(Value::as_str);
        let field = steps.filter(|step| *step != "body" && *step != "None").collect::<Vec<_>>().join(".");
        if let Some(sentence) = self.sentences.get_mut(sentence).filter(|it| !it.contains(&field)) {
            *sentence = format!("{sentence} (`{field}`)");
        }
    }

    fn classify(&self, status: u16) -> (FaultKind, &'static str) {
        let clues = [self.labels.join(" "), self.sentences.join(" ")].join(" ").to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| clues.contains(phrase));
        let fits = |kind: FaultKind| match kind {
            FaultKind::RateLimited => status == 402,
            FaultKind::OutOfCredit => true,
            // OpenRouter's 404 for a guardrail is about the account's settings, and not about this conversation.
            _ => ![401, 402, 404, 429].contains(&status) || says(&["request too large for"]),
        };
        if let Some((kind, cause, _)) = TELLING_PHRASES.iter().find(|(kind, _, phrases)| fits(*kind) && says(phrases)) {
            return (*kind, cause);
        }
        match status {
            402 if self.wait.is_some() => (FaultKind::RateLimited, "asked to wait"),
            402 => (FaultKind::OutOfCredit, "out of credit"),
            429 => (FaultKind::RateLimited, "rate limited"),
            401 => (FaultKind::Denied, "the key was not accepted"),
            _ if says(&REGION) => (FaultKind::Denied, "the service is not offered in this region"),
            ..300 if says(&["rate_limit"]) => (FaultKind::RateLimited, "rate limited"),
            _ if says(&OBJECTIONS) => (FaultKind::Rejected, "the request was rejected"),
            403 => (FaultKind::Denied, "access was denied"),
            ..300 | 408 | 409 | 425 | 498 | 500 | 502.. => (FaultKind::Transient, "the provider failed"),
            _ => (FaultKind::Rejected, "the request was rejected"),
        }
    }
}

/// A number of seconds, or text such as `27s` or `9m38.016s`.
fn seconds_of(value: &Value) -> Option<Duration> {
    match value.as_f64().or_else(|| value.as_str()?.parse().ok()) {
        Some(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        None => value.as_str()?.parse::<jiff::SignedDuration>().ok()?.try_into().ok(),
    }
}

fn wait_in(sentence: &str) -> Option<Duration> {
    let (_, rest) = ["try again in ", "retry in "].iter().find_map(|phrase| sentence.split_once(phrase))?;
    seconds_of(&rest.split_whitespace().next()?.trim_end_matches(['.', ',']).into())
}

impl Fault {
    /// For an error inside a successful reply or a stream, where the code in the body stands for the status.
    pub(crate) fn from_body(body: &Value) -> Fault {
        Fault::from_reply(200, None, body)
    }

    pub(crate) fn from_reply(status: u16, retry_after: Option<Duration>, body: &Value) -> Fault {
        let mut error = ErrorReply { wait: retry_after, ..ErrorReply::default() };
        // A chunk of a stream may hold a reply's `message` beside its error.
        error.gather(if status < 300 && !body["error"].is_null() { &body["error"] } else { body });
        let status = error.status.filter(|_| status < 400).unwrap_or(status);
        let (kind, cause) = error.classify(status);
        let said = Some(error.sentences.join(": ")).filter(|said| !said.is_empty()).or(error.labels.first().cloned());
        let said = said.unwrap_or_else(|| "no reason given".into());
        let quoted: String =
            said.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_MESSAGE).collect();
        // A gateway that gave up waiting may still be billed by its upstream, and so may reasoning that came to nothing.
        let may_be_billed = matches!(status, 504 | 524) || kind == FaultKind::NoRoom;
        Fault {
            kind,
            message: format!("{cause} (HTTP {status}): {quoted}"),
            retry_after: error.wait.or_else(|| wait_in(&said)),
            billing: if may_be_billed { Billing::Unknown } else { Billing::Nothing },
        }
    }

    /// The status and the server's own words, if this fault is a server's error reply.
    pub(crate) fn server_said(&self) -> Option<(u16, &str)> {
        let (status, said) = self.message.split_once(" (HTTP ")?.1.split_once("): ")?;
        Some((status.parse().ok()?, said))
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
            (400, json!({"error": {"metadata": {"error_type": "context_length_exceeded"}}}), ContextTooLong),
            (403, json!({"error": {"metadata": {"reasons": ["x"]}}}), Refused),
            (401, json!("Unauthorized"), Denied),
            (404, json!({"error": "model not found"}), Rejected),
            (500, json!({"error": {"message": "Conversation roles must alternate"}}), Rejected),
            (429, json!({"error": {"code": "1113", "message": "余额不足或无可用资源包,请充值。"}}), OutOfCredit),
            (400, json!({"error": {"code": "Arrearage", "message": "Access denied"}}), OutOfCredit),
            (529, Value::Null, Transient),
        ] {
            assert_eq!(Fault::from_reply(status, None, &body).kind, kind, "{status} {body}");
        }
    }

    #[test]
    fn errors_that_users_have_reported_fall_into_their_kinds() {
        let mut wrong = Vec::new();
        for (error, fault) in crate::tests::reported_errors() {
            if json!(fault.kind) != error["kind"] {
                wrong.push(format!("{:?}: {error}", fault.kind));
            }
        }
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }

    #[test]
    fn the_real_cause_is_quoted_and_an_echo_of_the_request_is_not() {
        let raw = json!({"error": {"message": "maxItems is not supported"}}).to_string();
        for (status, body, message) in [
            (
                422,
                json!({"message": {"detail": [{"loc": ["body", "seed"], "msg": "Extra input", "input": "the secret"}]}}),
                "the request was rejected (HTTP 422): Extra input (`seed`)",
            ),
            (400, json!([{"error": {"message": "Unknown name"}}]), "the request was rejected (HTTP 400): Unknown name"),
            (
                400,
                json!({"error": {"message": "Provider returned error", "metadata": {"raw": raw}}}),
                "the request was rejected (HTTP 400): Provider returned error: maxItems is not supported",
            ),
            (
                403,
                json!({"error": {"message": "Blocked", "metadata": {"patterns": ["x"], "flagged_input": "the secret"}}}),
                "refused by a moderator or guardrail (HTTP 403): Blocked",
            ),
            (403, json!({"error": "Not for this team"}), "access was denied (HTTP 403): Not for this team"),
        ] {
            assert_eq!(Fault::from_reply(status, None, &body).message, message);
        }
    }

    #[test]
    fn a_wait_is_read_from_the_body_too() {
        for (body, milliseconds) in [
            (json!({"error": {"details": [{"retryDelay": "27s"}]}}), 27_000),
            (json!({"error": {"metadata": {"retry_after_seconds": 25}}}), 25_000),
            (json!({"error": {"metadata": {"headers": {"Retry-After": "3"}}}}), 3000),
            (json!({"error": {"message": "Please try again in 1m2.5s. Need more?"}}), 62_500),
        ] {
            assert_eq!(Fault::from_reply(429, None, &body).retry_after, Some(Duration::from_millis(milliseconds)));
        }
        assert_eq!(Fault::from_reply(402, Some(Duration::from_secs(1)), &json!("Busy")).kind, RateLimited);
    }
}
