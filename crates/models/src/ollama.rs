//! Ollama's native chat API. Unlike its OpenAI-compatible one, it can set the context, and refuse to cut a prompt.

use serde_json::{Map, Value, json};

use crate::{
    Effort, Fault, FaultKind, Structured, Usage,
    hosted::{Incoming, Outgoing},
    http::{Link, count_of, header, text_of},
};

/// Our finish reason for a reply that stopped short of its own limit, because the context was full.
pub(crate) const CONTEXT_FULL: &str = "context_full";

/// Any other field of `extra` is a sampling option, which this API takes apart.
const OWN_FIELDS: [&str; 4] = ["keep_alive", "think", "truncate", "shift"];

pub(crate) fn body(outgoing: Outgoing<'_>) -> Value {
    let Outgoing { model, tuning, request, adaptations, context_tokens, .. } = outgoing;
    let mut body = json!({"model": model, "stream": request.sink.is_some(), "truncate": false, "shift": false});
    body["messages"] = adaptations.messages(request.view, request.form).into();
    match request.form.map(|form| adaptations.schema(form)) {
        Some(Some(schema)) => body["format"] = schema,
        Some(None) if adaptations.structured == Some(Structured::JsonMode) => body["format"] = "json".into(),
        _ => {}
    }
    if request.wants_odds {
        (body["logprobs"], body["top_logprobs"]) = (true.into(), 5.into());
    }
    match tuning.reasoning_effort.filter(|_| !adaptations.omitted.contains("reasoning_effort")) {
        None => {}
        Some(Effort::None) => body["think"] = false.into(),
        Some(_) if adaptations.nearest_thinking => body["think"] = true.into(),
        Some(effort) => body["think"] = json!(effort.clamp(Effort::Low, Effort::High)),
    }
    let limit = adaptations.output_limit(request.max_tokens);
    let mut options = json!({"num_ctx": context_tokens, "seed": request.seed >> 1});
    tuning.add_sampling_and_extra(&mut options);
    let mut take = |name: &str| options.as_object_mut()?.shift_remove(name);
    OWN_FIELDS.into_iter().filter_map(|name| Some((name, take(name)?))).for_each(|(name, value)| body[name] = value);
    let nested: Map<String, Value> = take("options").and_then(|it| serde_json::from_value(it).ok()).unwrap_or_default();
    nested.into_iter().for_each(|(name, value)| options[name] = value);
    adaptations.remove_omitted(&mut options);
    options["num_predict"] = limit.into();
    body["options"] = options;
    // Left out, it would mean a stream.
    if adaptations.omitted.contains("stream") {
        body["stream"] = false.into();
    }
    body
}

pub(crate) async fn send(link: &Link, body: &Value, incoming: &mut Incoming<'_>) -> Result<(), Fault> {
    let response = link.send(link.post_at_root("api/chat", body)).await?;
    let absent =
        || Fault::unbilled(FaultKind::Rejected, "the request was rejected (HTTP 404): this is not Ollama's API");
    let mut take = |chunk: Value| match chunk["done"].as_bool() {
        None if !chunk["choices"].is_null() || chunk["error"].to_string().contains("endpoint") => Err(absent()),
        _ => take(&chunk, &body["options"]["num_predict"], incoming),
    };
    match header(response.headers(), "content-type").unwrap_or_default() {
        kind if kind.contains("event-stream") => Err(absent()),
        kind if kind.contains("ndjson") || body["stream"] == true => link.lines(response, take).await,
        _ => take(link.json(response).await?),
    }?;
    incoming
        .receipt
        .finish_reason
        .as_ref()
        .map(drop)
        .ok_or_else(|| Fault::lost("the stream ended before the reply did"))
}

/// Takes a whole reply, or one line of a stream.
fn take(chunk: &Value, limit: &Value, incoming: &mut Incoming<'_>) -> Result<(), Fault> {
    if !chunk["error"].is_null() {
        return Err(Fault::from_body(chunk));
    }
    incoming.add_reasoning(chunk["message"]["thinking"].as_str().unwrap_or_default());
    incoming.text.push(chunk["message"]["content"].as_str().unwrap_or_default());
    incoming.odds.extend(&json!({"content": chunk["logprobs"]}));
    if chunk["done"] == true {
        let (receipt, output_tokens) = (&mut incoming.receipt, count_of(&chunk["eval_count"]).unwrap_or(0));
        receipt.served_model = text_of(&chunk["model"]);
        receipt.usage = count_of(&chunk["prompt_eval_count"]).map(|input_tokens| Usage {
            input_tokens,
            output_tokens,
            ..Usage::default()
        });
        let reason = match chunk["done_reason"].as_str() {
            Some("length") if count_of(limit).is_some_and(|limit| (1..limit).contains(&output_tokens)) => CONTEXT_FULL,
            reason => reason.unwrap_or("stop"),
        };
        receipt.finish_reason = Some(reason.to_owned());
    }
    Ok(())
}
