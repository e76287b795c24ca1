//! OpenAI-compatible chat completions: OpenRouter, LiteLLM, OpenAI, Ollama, llama-server, vLLM.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use async_trait::async_trait;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use crate::{
    Billing, ChatModel, ChatRequest, Dialect, Endpoint, Fault, FaultKind, LiveText, MaxTokensField, Odds, Receipt,
    Reply, Tuning, Usage,
    http::{self, Link, cost_of, count_of, header, text_of},
};

pub(crate) struct OpenAiChat {
    link: Link,
    dialect: Dialect,
    model: String,
    tuning: Tuning,
    // Fields that we add unasked. A server that rejects one by name is not sent it again.
    sends_seed: AtomicBool,
    sends_user: AtomicBool,
    sends_max_tokens: AtomicBool,
    sends_logprobs: AtomicBool,
}

impl OpenAiChat {
    pub(crate) fn new(link: Link, endpoint: &Endpoint, model: &str, tuning: &Tuning) -> OpenAiChat {
        OpenAiChat {
            link,
            dialect: endpoint.dialect,
            model: model.to_owned(),
            tuning: tuning.clone(),
            sends_seed: true.into(),
            sends_user: true.into(),
            sends_logprobs: true.into(),
            sends_max_tokens: (endpoint.max_tokens_field == MaxTokensField::MaxTokens).into(),
        }
    }

    fn body(&self, request: &ChatRequest<'_>) -> Value {
        let system = Some(request.view.system()).filter(|system| !system.is_empty());
        let messages: Vec<Value> = (system.map(|text| ("system", text)).into_iter())
            .chain(request.view.messages().iter().map(|message| (message.role.name(), message.text.as_str())))
            .map(|(role, content)| json!({"role": role, "content": content}))
            .collect();
        let mut body = json!({"model": self.model});
        body["messages"] = messages.into();
        let limit = if self.sends_max_tokens.load(Relaxed) { "max_tokens" } else { "max_completion_tokens" };
        body[limit] = request.max_tokens.into();
        if self.sends_seed.load(Relaxed) {
            // Some servers read it as a signed 32-bit number.
            body["seed"] = (request.seed >> 1).into();
        }
        if self.sends_user.load(Relaxed) {
            body["user"] = request.user.into();
        }
        if let Some(form) = request.form {
            let schema = json!({"name": form.name, "strict": true, "schema": form.schema});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        if request.wants_odds && self.sends_logprobs.load(Relaxed) {
            body["logprobs"] = true.into();
            body["top_logprobs"] = 5.into();
        }
        if request.sink.is_some() {
            body["stream"] = true.into();
            body["stream_options"] = json!({"include_usage": true});
        }
        match (self.tuning.reasoning_effort, self.dialect) {
            (Some(effort), Dialect::OpenRouter) => body["reasoning"] = json!({"effort": effort}),
            (Some(effort), _) => body["reasoning_effort"] = json!(effort),
            (None, _) => {}
        }
        if !self.tuning.routing.is_empty() {
            body["provider"] = self.tuning.routing.clone().into();
        }
        if self.dialect == Dialect::OpenRouter {
            // Otherwise a long conversation silently loses its middle.
            body["plugins"] = json!([{"id": "context-compression", "enabled": false}]);
        }
        self.tuning.add_sampling_and_extra(&mut body);
        body
    }

    /// Stops sending a field of ours that a rejection names, and says whether there was one.
    fn drop_rejected_field(&self, sent: &Value, fault: &Fault) -> bool {
        let quotes =
            |name: &str| ['\'', '"', '`'].iter().any(|mark| fault.message.contains(&format!("{mark}{name}{mark}")));
        let fields = [
            ("max_tokens", &self.sends_max_tokens, fault.message.contains("max_completion_tokens")),
            ("logprobs", &self.sends_logprobs, fault.message.to_lowercase().contains("logprob")),
            ("seed", &self.sends_seed, quotes("seed")),
            ("user", &self.sends_user, quotes("user") && !fault.message.contains("role")),
        ];
        let rejected = fields.iter().find(|(name, _, named)| *named && !sent[name].is_null());
        // OpenAI says that log-probabilities are not allowed with a 403.
        [FaultKind::Rejected, FaultKind::Denied].contains(&fault.kind)
            && rejected.is_some_and(|(name, flag, _)| {
                flag.store(false, Relaxed);
                !self.tuning.extra.contains_key(*name)
            })
    }
}

#[async_trait]
impl ChatModel for OpenAiChat {
    async fn chat(&self, request: ChatRequest<'_>) -> Result<Reply, Fault> {
        let response = loop {
            let body = self.body(&request);
            let post = self.link.post("chat/completions", &body);
            let post = match self.dialect {
                Dialect::OpenRouter => post.header("X-OpenRouter-Title", "Dohyo"),
                _ => post.header("x-litellm-include-cost-in-streaming-usage", "true"),
            };
            match self.link.send(post).await {
                Err(fault) if self.drop_rejected_field(&body, &fault) => {}
                outcome => break outcome?,
            }
        };
        let headers = response.headers().clone();
        let mut draft = Draft {
            text: LiveText::new(request.sink),
            receipt: Receipt::default(),
            refusal: String::new(),
            odds: Odds::default(),
        };
        let outcome = if http::is_stream(&response) {
            self.link.events(response, |chunk| draft.take(&chunk, "delta")).await.and_then(|()| {
                let finished = draft.receipt.finish_reason.is_some();
                if finished { Ok(()) } else { Err(Fault::lost("the stream ended before the reply did")) }
            })
        } else {
            let body = self.link.json(response).await?;
            draft.take(&body, "message").and_then(|()| match body["choices"][0] {
                Value::Null => Err(Fault::lost("the reply has no choices")),
                _ => Ok(()),
            })
        };
        draft.take_gateway_headers(&headers);
        let had_output =
            !draft.text.raw().is_empty() || draft.receipt.usage.is_some() || draft.receipt.shows_reasoning();
        let Reply { text, receipt, .. } = self.link.reply(draft.text.raw(), draft.receipt);
        match outcome {
            Err(fault) if had_output || fault.billing == Billing::Unknown => Err(fault.after_output(receipt)),
            Err(fault) => Err(Fault { retry_after: http::retry_after(&headers), ..fault }),
            Ok(()) if !draft.refusal.is_empty() => {
                Err(Fault::billed(FaultKind::Refused, format!("refused: {}", draft.refusal), receipt))
            }
            Ok(()) if matches!(receipt.finish_reason.as_deref(), Some("content_filter" | "refusal")) => {
                Err(Fault::billed(FaultKind::Refused, "refused by a content filter", receipt))
            }
            Ok(()) => Ok(Reply { text, receipt, odds: draft.odds }),
        }
    }
}

/// A reply being read. A whole body is treated as a stream of one chunk.
struct Draft<'a> {
    text: LiveText<'a>,
    receipt: Receipt,
    refusal: String,
    odds: Odds,
}

impl Draft<'_> {
    fn take(&mut self, chunk: &Value, part: &str) -> Result<(), Fault> {
        let choice = &chunk["choices"][0];
        let message = &choice[part];
        match &message["content"] {
            Value::String(text) => self.text.push(text),
            Value::Array(blocks) => blocks
                .iter()
                .filter(|block| block["type"] == "text")
                .for_each(|block| self.text.push(block["text"].as_str().unwrap_or_default())),
            _ => {}
        }
        self.odds.extend(&choice["logprobs"]);
        let receipt = &mut self.receipt;
        let reasoning =
            [&message["reasoning"], &message["reasoning_content"], &message["reasoning_details"][0]["text"]];
        receipt.reasoning.extend(reasoning.into_iter().find_map(text_of));
        self.refusal.extend(text_of(&message["refusal"]));
        for (field, value) in [
            (&mut receipt.served_model, &chunk["model"]),
            (&mut receipt.upstream, &chunk["provider"]),
            (&mut receipt.upstream_id, &chunk["id"]),
            (&mut receipt.finish_reason, &choice["finish_reason"]),
        ] {
            *field = text_of(value).or(field.take());
        }
        receipt.usage = usage_of(&chunk["usage"]).or(receipt.usage);
        receipt.reported_cost = reported_cost(&chunk["usage"]).or(receipt.reported_cost);
        match [chunk, choice].into_iter().find(|holder| !holder["error"].is_null()) {
            Some(holder) => Err(Fault::from_body(200, holder)),
            None if choice["finish_reason"] == "error" => Err(Fault::lost("the provider failed in mid-reply")),
            None => Ok(()),
        }
    }

    /// LiteLLM rewrites the body's model to the alias, and tells the truth in headers.
    fn take_gateway_headers(&mut self, headers: &HeaderMap) {
        let receipt = &mut self.receipt;
        let text = |name: &str| header(headers, name).map(str::to_owned);
        receipt.served_model = text("x-litellm-model-name").or(receipt.served_model.take());
        receipt.upstream = text("x-litellm-model-id").or(receipt.upstream.take());
        receipt.fell_back = text("x-litellm-attempted-fallbacks").is_some_and(|count| count != "0");
        let cost = text("x-litellm-response-cost").and_then(|cost| cost_of(&cost.into()));
        receipt.reported_cost = receipt.reported_cost.max(cost);
    }
}

fn usage_of(usage: &Value) -> Option<Usage> {
    let count = |value: &Value| count_of(value).unwrap_or(0);
    let input_tokens = count_of(&usage["prompt_tokens"]).filter(|&tokens| tokens > 0)?;
    // Some servers count reasoning in the total alone.
    let beyond_input = count(&usage["total_tokens"]).saturating_sub(input_tokens);
    Some(Usage {
        input_tokens,
        cached_tokens: count(&usage["prompt_tokens_details"]["cached_tokens"]),
        cache_write_tokens: count(&usage["prompt_tokens_details"]["cache_write_tokens"]),
        output_tokens: count(&usage["completion_tokens"]).max(beyond_input),
        reasoning_tokens: count(&usage["completion_tokens_details"]["reasoning_tokens"]),
    })
}

/// With the user's own upstream key, OpenRouter's `cost` is only its fee.
pub(crate) fn reported_cost(usage: &Value) -> Option<dohyo_game::Money> {
    let upstream = cost_of(&usage["cost_details"]["upstream_inference_cost"]).filter(|_| usage["is_byok"] == true);
    Some(cost_of(&usage["cost"])? + upstream.unwrap_or_default())
}
