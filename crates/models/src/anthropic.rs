//! Anthropic's Messages API.

use async_trait::async_trait;
use serde_json::{Value, json};

use crate::{
    ChatModel, ChatRequest, Effort, Fault, FaultKind, LiveText, Receipt, Reply, Tuning,
    http::{self, Link, count_of, text_of},
};

const API_VERSION: &str = "2026-10-21";

pub(crate) struct AnthropicChat {
    link: Link,
    model: String,
    tuning: Tuning,
}

impl AnthropicChat {
    pub(crate) fn new(link: Link, model: &str, tuning: &Tuning) -> AnthropicChat {
        AnthropicChat { link, model: model.to_owned(), tuning: tuning.clone() }
    }

    fn body(&self, request: &ChatRequest<'_>) -> Value {
        let messages = request.view.messages().iter().map(|m| json!({"role": m.role.name(), "content": m.text}));
        let mut body =
            json!({"model": self.model, "max_tokens": request.max_tokens, "metadata": {"user_id": request.user}});
        body["messages"] = messages.collect();
        if !request.view.system().is_empty() {
            body["system"] = request.view.system().into();
        }
        if let Some(form) = request.form {
            let mut schema = form.schema.clone();
            restate_ranges(&mut schema);
            body["output_config"]["format"] = json!({"type": "json_schema", "schema": schema});
        }
        match self.tuning.reasoning_effort {
            None => {}
            Some(Effort::None) => body["thinking"] = json!({"type": "disabled"}),
            Some(effort) => {
                body["thinking"] = json!({"type": "adaptive"});
                body["output_config"]["effort"] = json!(effort.max(Effort::Low));
            }
        }
        if request.sink.is_some() {
            body["stream"] = true.into();
        }
        self.tuning.add_sampling_and_extra(&mut body);
        body
    }
}

/// This API refuses `minimum` and `maximum`, so a range is put in words, and a short one as an enum too.
fn restate_ranges(schema: &mut Value) {
    let Some(fields) = schema.as_object_mut() else { return };
    if fields.get("minimum").is_some_and(Value::is_number)
        && let (Some(lowest), Some(highest)) = (fields.shift_remove("minimum"), fields.shift_remove("maximum"))
    {
        fields.insert("description".into(), format!("From {lowest} to {highest}").into());
        if let (Some(lowest), Some(highest)) = (lowest.as_i64(), highest.as_i64())
            && fields.get("type").is_some_and(|kind| kind == "integer")
            && highest - lowest <= 100
        {
            fields.insert("enum".into(), (lowest..=highest).collect());
        }
    }
    if let Some(most) = fields.get("maxItems").and_then(Value::as_u64) {
        fields.shift_remove("maxItems");
        fields.insert("description".into(), format!("At most {most} items").into());
    }
    fields.values_mut().for_each(restate_ranges);
}

#[async_trait]
impl ChatModel for AnthropicChat {
    async fn chat(&self, request: ChatRequest<'_>) -> Result<Reply, Fault> {
        let post = self.link.post("messages", &self.body(&request)).header("anthropic-version", API_VERSION);
        let response = self.link.send(post).await?;
        let mut draft = Draft { text: LiveText::new(request.sink), receipt: Receipt::default() };
        if http::is_stream(&response) {
            let outcome = self.link.events(response, |event| draft.take(&event)).await;
            // A broken stream has counted its input but not its output, so its receipt is no bill.
            let begun = draft.receipt.usage.is_some();
            outcome.map_err(|fault| if begun { fault.after_output(Receipt::default()) } else { fault })?;
            if draft.receipt.finish_reason.is_none() {
                return Err(Fault::lost("the stream ended before the reply did"));
            }
        } else {
            draft.take(&self.link.json(response).await?)?;
        }
        let reply = self.link.reply(draft.text.raw(), draft.receipt);
        let (kind, message) = match reply.receipt.finish_reason.as_deref() {
            Some("refusal") => (FaultKind::Refused, "the model refused"),
            Some("model_context_window_exceeded") => {
                (FaultKind::ContextTooLong, "the conversation is too long for the model's context")
            }
            _ => return Ok(reply),
        };
        Err(Fault::billed(kind, message, reply.receipt))
    }
}

struct Draft<'a> {
    text: LiveText<'a>,
    receipt: Receipt,
}

impl Draft<'_> {
    /// Takes a whole message or any event of a stream.
    fn take(&mut self, event: &Value) -> Result<(), Fault> {
        if !event["error"].is_null() {
            return Err(Fault::from_body(200, event));
        }
        let message = if event["type"] == "message_start" { &event["message"] } else { event };
        let blocks = message["content"].as_array().into_iter().flatten();
        for block in blocks.chain([&event["content_block"], &event["delta"]]) {
            self.text.push(block["text"].as_str().unwrap_or_default());
            self.receipt.reasoning.extend(text_of(&block["thinking"]));
        }
        let receipt = &mut self.receipt;
        receipt.served_model = text_of(&message["model"]).or(receipt.served_model.take());
        receipt.upstream_id = text_of(&message["id"]).or(receipt.upstream_id.take());
        let stop = text_of(&message["stop_reason"]).or_else(|| text_of(&event["delta"]["stop_reason"]));
        receipt.finish_reason = stop.or(receipt.finish_reason.take());
        if message["usage"].is_object() {
            let count = |name: &str| count_of(&message["usage"][name]).unwrap_or(0);
            let (read, written) = (count("cache_read_input_tokens"), count("cache_creation_input_tokens"));
            let usage = receipt.usage.get_or_insert_default();
            usage.cached_tokens = usage.cached_tokens.max(read);
            usage.cache_write_tokens = usage.cache_write_tokens.max(written);
            // Here `input_tokens` leaves the cached ones out.
            usage.input_tokens =
                usage.input_tokens.max(count("input_tokens").saturating_add(read).saturating_add(written));
            usage.output_tokens = usage.output_tokens.max(count("output_tokens"));
        }
        Ok(())
    }
}
