//! Clients for hosted models, their prices, and the backstage facts of a call.
//! A client makes one try. Retries, deadlines and money are the gate's, in `dohyo-arena`.

mod anthropic;
mod chat;
mod decisions;
mod endpoint;
mod fault;
mod http;
mod listing;
mod odds;
mod openai;
mod price;
mod thinking;

use std::sync::Arc;

pub use chat::{ChatModel, ChatRequest, Receipt, Reply, TextSink, Usage};
pub use decisions::DecisionModel;
pub use endpoint::{Api, ApiKey, Dialect, Effort, Endpoint, MaxTokensField, Tuning};
pub use fault::{Billing, Fault, FaultKind};
pub use http::{Http, describe};
pub use listing::{Listing, ModelList};
pub use odds::Odds;
pub use price::{Price, Rates};
pub use thinking::LiveText;

/// A chat client for `model` at `endpoint`. `None` if the endpoint does not serve chat.
pub fn chat_client(
    http: &Http,
    endpoint: &Endpoint,
    key: Option<ApiKey>,
    model: &str,
    tuning: &Tuning,
) -> Option<Arc<dyn ChatModel>> {
    let link = http.link(endpoint, key);
    match endpoint.api {
        Api::Chat => Some(Arc::new(openai::OpenAiChat::new(link, endpoint, model, tuning))),
        Api::Anthropic => Some(Arc::new(anthropic::AnthropicChat::new(link, model, tuning))),
        Api::Decisions => None,
    }
}

pub fn decision_client(
    http: &Http,
    endpoint: &Endpoint,
    key: Option<ApiKey>,
    model: &str,
    tuning: &Tuning,
) -> DecisionModel {
    DecisionModel::new(http.link(endpoint, key), endpoint, model, tuning)
}
