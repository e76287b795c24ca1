//! From a name such as `openrouter/qwen/qwen3-32b` to something that can be priced and called.

mod connect;
mod contestant;
mod family;
mod price_list;
mod resolver;
mod vendor_list;

pub(crate) use connect::{Loaded, check_reach, connect_chat, key_for};
pub use contestant::{Backing, Contestant};
pub(crate) use contestant::{RUNS_HERE, same_family_warnings};
pub(crate) use resolver::ModelResolver;

/// The name that seats a person.
pub const HUMAN: &str = "human";

/// The name of a league's seat whose replies are pasted in from a chat window.
pub const CHAT: &str = "chat";

/// The name of the embedded answerer.
pub const EMBEDDED: &str = "local";

/// The embedded models that play when none is named.
pub const DEFAULT_MODELS: [&str; 2] =
    ["local/HuggingFaceTB/SmolLM2-360M-Instruct", "local/HuggingFaceTB/SmolLM2-135M-Instruct"];
