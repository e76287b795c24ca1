//! The built-in providers, and the `[providers.*]` tables that change them or add more.

use std::collections::BTreeMap;

use dohyo_models::{Adaptations, Api, Dialect, Endpoint, MaxTokensField, Structured};
use serde::Deserialize;

use super::values::{Bounded, Omissions, Url, VariableName};

/// The provider that runs in process, and so has no endpoint.
pub(crate) const LOCAL: &str = "local";

pub(crate) const LM_STUDIO: &str = "lmstudio";

/// Names that were free for users' own providers before they were built in. A table of such a name that has a
/// `base_url` is therefore a separate provider, and the vendor's key is not sent to its address.
const ONCE_FREE_NAMES: [&str; 6] = ["gemini", "deepseek", "mistral", "groq", "xai", LM_STUDIO];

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
    omit: Omissions,
    structured: Option<Structured>,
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
    let hosted = |base_url: &str, variable: &str| endpoint(Api::Chat, base_url, Some(variable));
    // Google's own libraries read either variable.
    let is_set = |variable: &&str| std::env::var_os(variable).is_some_and(|key| !key.is_empty());
    let gemini_key = ["GEMINI_API_KEY", "GOOGLE_API_KEY"].into_iter().find(is_set).unwrap_or("GEMINI_API_KEY");
    // These two may have to load a model before they answer, on a slow machine.
    let lm_studio = Endpoint { timeout_seconds: 600.0, ..endpoint(Api::Chat, "http://localhost:1234/v1", None) };
    let ollama = Endpoint {
        dialect: Dialect::Ollama,
        timeout_seconds: 600.0,
        ..endpoint(Api::Chat, "http://localhost:11434/v1", None)
    };
    let all = [
        ("openrouter", hosted("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY")),
        ("openai", hosted("https://api.openai.com/v1", "OPENAI_API_KEY")),
        ("anthropic", endpoint(Api::Anthropic, "https://api.anthropic.com/v1", Some("ANTHROPIC_API_KEY"))),
        ("typesafe", endpoint(Api::Decisions, "https://api.typesafe.ai/v1", Some("TYPESAFE_API_KEY"))),
        ("gemini", hosted("https://generativelanguage.googleapis.com/v1beta/openai", gemini_key)),
        ("deepseek", hosted("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY")),
        ("mistral", hosted("https://api.mistral.ai/v1", "MISTRAL_API_KEY")),
        ("groq", hosted("https://api.groq.com/openai/v1", "GROQ_API_KEY")),
        ("xai", hosted("https://api.x.ai/v1", "XAI_API_KEY")),
        ("ollama", ollama),
        (LM_STUDIO, lm_studio),
    ];
    all.into_iter().map(|(name, endpoint)| (name.to_owned(), endpoint)).collect()
}

impl ProviderSettings {
    pub(super) fn adaptations(&self) -> Adaptations {
        self.omit.with(self.structured)
    }

    pub(super) fn apply(self, name: &str, built_in: Option<&Endpoint>) -> Result<Endpoint, String> {
        if [LOCAL, "human", ""].contains(&name) || name.contains('/') {
            return Err(format!("a provider cannot be called {name:?}; give it another name, with no slash"));
        }
        if self.timeout_seconds.is_some_and(|seconds| seconds.0 == 0.0) {
            return Err("timeout_seconds must be above 0".into());
        }
        let base_url = self.base_url.map(|url| url.0.trim_end_matches("/chat/completions").to_owned());
        let built_in = built_in.filter(|_| base_url.is_none() || !ONCE_FREE_NAMES.contains(&name));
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
