//! The one interface through which a hosted model, an embedded model or a person fills a seat.

use async_trait::async_trait;
use dohyo_game::{Form, Money, View};
use serde::{Deserialize, Serialize};

use crate::{Adaptations, Fault, Odds, markers};

/// Receives a reply's visible text while it is being written.
pub type TextSink<'a> = &'a (dyn Fn(&str) + Sync);

#[derive(Clone, Copy)]
pub struct ChatRequest<'a> {
    pub view: &'a View,
    /// The limit on all output, hidden reasoning included.
    pub max_tokens: u32,
    pub form: Option<&'a Form>,
    /// Differs for every call of a run, which also keeps a gateway from answering out of its cache.
    pub seed: u32,
    /// A pseudonym for the caller.
    pub user: &'a str,
    /// With a sink, the reply is streamed.
    pub sink: Option<TextSink<'a>>,
    /// Asks for log-probabilities, which a server may not have.
    pub wants_odds: bool,
}

#[async_trait]
pub trait ChatModel: Send + Sync {
    async fn chat(&self, request: ChatRequest<'_>) -> Result<Reply, Fault>;

    /// As [`chat`](ChatModel::chat), starting from what the caller knows of the server, and adding to it.
    async fn chat_with_notes(&self, request: ChatRequest<'_>, _notes: &mut CallNotes) -> Result<Reply, Fault> {
        self.chat(request).await
    }
}

/// What a caller and a client exchange about a call, besides its request and reply.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CallNotes {
    /// Those that are known before the call, and afterwards those that it was made with.
    pub adaptations: Adaptations,
    /// From the caller: the share of the output limit that is room for reasoning.
    pub reasoning_tokens: u32,
    /// From the caller: the most that any call of the match can use, for a server that needs it in advance.
    pub context_tokens: u64,
    /// The context size that the server was asked for.
    pub context_asked: Option<u64>,
    /// The server's refusals before it accepted the request.
    pub refusals: Vec<String>,
    /// The reply as it came, if markers were taken out of it.
    pub raw_text: Option<String>,
    /// The reply has a block of reasoning, whether or not its text or its size was given.
    pub hides_reasoning: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// The visible text, with any reasoning taken out.
    pub text: String,
    pub receipt: Receipt,
    pub odds: Odds,
}

impl Reply {
    /// Moves reasoning from a model's raw output into the receipt, and takes its control tokens out.
    pub fn from_raw(raw: &str, mut receipt: Receipt) -> Reply {
        let split = markers::split(raw, receipt.hit_the_limit(), false);
        receipt.reasoning.push_str(&split.reasoning);
        Reply { text: split.visible, receipt, odds: Odds::default() }
    }
}

/// What only backstage knows about a reply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Receipt {
    pub usage: Option<Usage>,
    #[serde(rename = "reported_cost_usd")]
    pub reported_cost: Option<Money>,
    pub served_model: Option<String>,
    /// The host behind a router.
    pub upstream: Option<String>,
    /// The provider's id for the reply.
    pub upstream_id: Option<String>,
    pub finish_reason: Option<String>,
    pub reasoning: String,
    /// A gateway says that it fell back to another model.
    pub fell_back: bool,
}

impl Receipt {
    pub fn hit_the_limit(&self) -> bool {
        matches!(self.finish_reason.as_deref(), Some("length" | "max_tokens" | "MAX_TOKENS"))
    }

    pub fn shows_reasoning(&self) -> bool {
        !self.reasoning.is_empty() || self.usage.is_some_and(|usage| usage.reasoning_tokens > 0)
    }
}

/// Cached and cache-written tokens are part of the input; reasoning tokens are part of the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub cache_write_tokens: u64,
    pub output_tokens: u64,
    pub reasoning_tokens: u64,
}
