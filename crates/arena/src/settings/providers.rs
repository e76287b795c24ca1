//! The built-in providers, and the `[providers.*]` tables that change them or add more.

use std::collections::BTreeMap;

use dohyo_models::{Api, Dialect, Endpoint, MaxTokensField};
use serde::Deserialize;

use super::values::{Bounded, Url, VariableName};

/// The provider that runs in process, and so has no endpoint.
pub(crate) const LOCAL: &str = "local";

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct ProviderSettings {
    api: Option<Api>,
    base_url: Option<Url>,
    /// An empty name means that no key is sent.
    api_key_env: Option<VariableName>,
    timeout_seconds: Option<Bounded<0, 86_400>>,
    tries: Option<Bounded<1, 20>>,
    max_tokens_field: Option<MaxTokensField>,
}

fn endpoint(api: Api, base_url: &str, api_key_env: Option<&str>) -> Endpoint {
    let at = |host: &str| base_url.starts_with(&format!("https://{host}/"));
    Endpoint {
        api,
        dialect: if at("openrouter.ai") { Dialect::OpenRouter } else { Dialect::Common },
        base_url: base_url.to_owned(),
        api_key_env: api_key_env.map(str::to_owned),
        timeout_seconds: 120.0,
        tries: 4,
        max_tokens_field: if at("api.openai.com") {
            MaxTokensField::MaxCompletionTokens
        } else {
            MaxTokensField::MaxTokens
        },
    }
}

pub(super) fn built_in() -> BTreeMap<String, Endpoint> {
    // Ollama may have to load a model before it answers, on a slow machine.
    let ollama = Endpoint {
        dialect: Dialect::Ollama,
        timeout_seconds: 600.0,
        ..endpoint(Api::Chat, "http://localhost:11434/v1", None)
    };
    let all = [
        ("openrouter", endpoint(Api::Chat, "https://openrouter.ai/api/v1", Some("OPENROUTER_API_KEY"))),
        ("openai", endpoint(Api::Chat, "https://api.openai.com/v1", Some("OPENAI_API_KEY"))),
        ("anthropic", endpoint(Api::Anthropic, "https://api.anthropic.com/v1", Some("ANTHROPIC_API_KEY"))),
        ("typesafe", endpoint(Api::Decisions, "https://api.typesafe.ai/v1", Some("TYPESAFE_API_KEY"))),
        ("ollama", ollama),
    ];
    all.into_iter().map(|(name, endpoint)| (name.to_owned(), endpoint)).collect()
}

impl ProviderSettings {
    pub(super) fn apply(self, name: &str, built_in: Option<&Endpoint>) -> Result<Endpoint, String> {
        if [LOCAL, "human", ""].contains(&name) || name.contains('/') {
            return Err(format!("a provider cannot be called {name:?}; give it another name, with no slash"));
        }
        if self.timeout_seconds.is_some_and(|seconds| seconds.0 == 0.0) {
            return Err("timeout_seconds must be above 0".into());
        }
        let base_url = self.base_url.map(|url| url.0.trim_end_matches("/chat/completions").to_owned());
        let base = match (built_in, &base_url) {
            (Some(built_in), _) => built_in.clone(),
            (None, Some(url)) => endpoint(Api::Chat, url, None),
            (None, None) => {
                return Err(format!("[providers.{name}] needs a line like base_url = \"http://127.0.0.1:4000/v1\""));
            }
        };
        Ok(Endpoint {
            api: self.api.unwrap_or(base.api),
            dialect: base.dialect,
            base_url: base_url.unwrap_or(base.base_url),
            api_key_env: self.api_key_env.map(|name| name.0).or(base.api_key_env).filter(|name| !name.is_empty()),
            timeout_seconds: self.timeout_seconds.map_or(base.timeout_seconds, |seconds| seconds.0),
            tries: self.tries.map_or(base.tries, |tries| tries.0 as u32),
            max_tokens_field: self.max_tokens_field.unwrap_or(base.max_tokens_field),
        })
    }
}
