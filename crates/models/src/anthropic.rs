//! Anthropic's Messages API.

use serde_json::{Value, json};

use crate::{
    Effort, Fault,
    hosted::{Incoming, Outgoing},
    http::{self, Link, count_of, text_of},
};

const API_VERSION: &str = "2026-10-21";
const LEAST_THINKING_BUDGET: u32 = 1024;

pub(crate) fn body(outgoing: Outgoing<'_>) -> Value {
    let Outgoing { model, tuning, request, adaptations, reasoning_tokens, .. } = outgoing;
    let max_tokens = adaptations.output_limit(request.max_tokens);
    let mut body = json!({"model": model, "max_tokens": max_tokens, "metadata": {"user_id": request.user}});
    let mut messages = adaptations.messages(request.view, request.form);
    if messages.first().is_some_and(|first| first["role"] == "system") {
        body["system"] = messages.remove(0)["content"].take();
    }
    body["messages"] = messages.into();
    if let Some(schema) = request.form.and_then(|form| adaptations.schema(form)) {
        body["output_config"]["format"] = json!({"type": "json_schema", "schema": schema});
    }
    let is_omitted = ["thinking", "reasoning_effort"].iter().any(|field| adaptations.omitted.contains(*field));
    match (tuning.reasoning_effort.filter(|_| !is_omitted), adaptations.nearest_thinking) {
        (None, _) => {}
        (Some(Effort::None), false) => body["thinking"] = json!({"type": "disabled"}),
        (Some(Effort::None), true) => body["thinking"] = json!({"type": "between_tools"}),
        (Some(effort), false) => {
            body["thinking"] = json!({"type": "adaptive"});
            body["output_config"]["effort"] = json!(effort.max(Effort::Low));
        }
        (Some(_), true) => {
            let budget = reasoning_tokens.min(max_tokens.saturating_sub(1)).max(LEAST_THINKING_BUDGET);
            body["thinking"] = json!({"type": "enabled", "budget_tokens": budget});
        }
    }
    if request.sink.is_some() || adaptations.always_streams {
        body["stream"] = true.into();
    }
    tuning.add_sampling_and_extra(&mut body);
    body
}

pub(crate) async fn send(link: &Link, body: &Value, incoming: &mut Incoming<'_>) -> Result<(), Fault> {
    let response = link.send(link.post("messages", body).header("anthropic-version", API_VERSION)).await?;
    if !http::is_stream(&response) {
        return take(&link.json(response).await?, incoming);
    }
    let outcome = link.events(response, |event| take(&event, incoming)).await.and_then(|()| {
        let finished = incoming.receipt.finish_reason.as_ref().map(drop);
        finished.ok_or_else(|| Fault::lost("the stream ended before the reply did"))
    });
    // A broken stream has counted its input but not its output, so its counts are no bill.
    outcome.map_err(|fault| match incoming.receipt.usage.take() {
        Some(_) => fault.after_output(Default::default()),
        None => fault,
    })
}

/// Takes a whole message or any event of a stream.
fn take(event: &Value, incoming: &mut Incoming<'_>) -> Result<(), Fault> {
    if !event["error"].is_null() {
        return Err(Fault::from_body(event));
    }
    let message = if event["type"] == "message_start" { &event["message"] } else { event };
    let blocks = message["content"].as_array().into_iter().flatten();
    for block in blocks.chain([&event["content_block"], &event["delta"]]) {
        incoming.add_reasoning(block["thinking"].as_str().unwrap_or_default());
        incoming.hides_reasoning |= block["type"] == "thinking" || block["type"] == "redacted_thinking";
        incoming.text.push(block["text"].as_str().unwrap_or_default());
    }
    let receipt = &mut incoming.receipt;
    receipt.served_model = text_of(&message["model"]).or(receipt.served_model.take());
    receipt.upstream_id = text_of(&message["id"]).or(receipt.upstream_id.take());
    let stop = text_of(&message["stop_reason"]).or_else(|| text_of(&event["delta"]["stop_reason"]));
    receipt.finish_reason = stop.or(receipt.finish_reason.take());
    if let given @ Value::Object(_) = &message["usage"] {
        let count = |name: &str| count_of(&given[name]).unwrap_or(0);
        let (read, written) = (count("cache_read_input_tokens"), count("cache_creation_input_tokens"));
        let thinking = count_of(&given["output_tokens_details"]["thinking_tokens"]).unwrap_or(count("thinking_tokens"));
        let usage = receipt.usage.get_or_insert_default();
        usage.cached_tokens = usage.cached_tokens.max(read);
        usage.cache_write_tokens = usage.cache_write_tokens.max(written);
        // Here `input_tokens` leaves the cached ones out.
        usage.input_tokens = usage.input_tokens.max(count("input_tokens").saturating_add(read).saturating_add(written));
        usage.output_tokens = usage.output_tokens.max(count("output_tokens"));
        usage.reasoning_tokens = usage.reasoning_tokens.max(thinking);
    }
    Ok(())
}
