//! The changes that can be made to a request, and the words by which a refusal points at each.

use super::{Adaptations, OllamaApi, Structured};

/// Optional fields, the least important first. Any other field of `extra` stays, since it may be a privacy setting.
pub(super) const OPTIONAL_FIELDS: [&str; 22] = [
    "user",
    "metadata",
    "seed",
    "stream_options",
    "stream",
    "logprobs",
    "truncate",
    "shift",
    "stop",
    "top_k",
    "min_p",
    "top_p",
    "temperature",
    "frequency_penalty",
    "presence_penalty",
    "repetition_penalty",
    "reasoning_effort",
    "reasoning",
    "thinking",
    "think",
    "enable_thinking",
    "chat_template_kwargs",
];

const THINKING_FIELDS: [&str; 4] = ["reasoning_effort", "reasoning", "thinking", "think"];
const THINKING_WORDS: [&str; 6] = ["reasoning_effort", "reasoningeffort", "reasoning", "thinking", "think", "effort"];

const FORM_PHRASES: [&str; 17] = [
    "schema",
    "additionalproperties",
    "response_format",
    "response format",
    "responseformat",
    "output_format",
    "output_config.format",
    "structured output",
    "json mode",
    "json_object",
    "mime",
    "grammar",
    "minimum",
    "minitems",
    "maxitems",
    "enum",
    "invalid format",
];

const TOO_MANY: [&str; 7] = ["too large", "exceed", "less than", "at most", "range", "greater than", "maximum"];

/// A lower number in an error is a count of something else, or a status.
const LEAST_OUTPUT_LIMIT: u32 = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Omit(&'static str),
    NearestThinking,
    FoldSystem,
    Structured(Structured),
    AlwaysStream,
    OtherLimitField,
    LimitOutput(u32),
    CompatibleApi,
    ContextPerCall,
}

/// A server's refusal, in lower case.
pub(super) struct Refusal {
    pub status: u16,
    pub said: String,
}

impl Refusal {
    fn says(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.said.contains(phrase))
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.said.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
    }

    /// Some servers write `top_p` as `topP`.
    fn names(&self, field: &str) -> bool {
        let joined = field.replace('_', "");
        self.words().any(|word| word == field || word == joined)
    }

    fn is_about_the_limit(&self) -> bool {
        ["max_tokens", "max_completion_tokens", "max_output_tokens"].iter().any(|field| self.names(field))
    }

    /// The limit that it allows: the highest number in it that is below the one that was sent.
    fn output_limit_below(&self, sent: u32) -> Option<u32> {
        let numbers = self.words().filter_map(|word| word.parse().ok());
        let highest = numbers.filter(|number| (LEAST_OUTPUT_LIMIT..sent).contains(number)).max();
        highest.filter(|_| self.is_about_the_limit() && self.says(&TOO_MANY))
    }

    /// Whether no change to the request's fields could answer it, so that guessing would only waste requests.
    pub(super) fn is_about_something_else(&self) -> bool {
        let no_model =
            ["not found", "not exist", "invalid model", "not a valid model", "no such model", "decommissioned"];
        (self.says(&["model"]) && self.says(&no_model))
            || self.says(&["memory"])
            || (!matches!(self.status, 400 | 422 | 500 | 501) && !self.says(&["parameter"]))
    }
}

impl Change {
    /// Every change, the mildest first.
    pub(super) fn all(refusal: &Refusal, max_tokens: u32) -> Vec<Change> {
        let (thinking, others): (Vec<_>, Vec<_>) =
            OPTIONAL_FIELDS.into_iter().partition(|field| field.contains("think") || field.contains("reasoning"));
        let forms = [Structured::PlainSchema, Structured::JsonMode, Structured::Prompt].map(Change::Structured);
        (refusal.output_limit_below(max_tokens).map(Change::LimitOutput).into_iter())
            .chain([Change::AlwaysStream, Change::OtherLimitField, Change::CompatibleApi, Change::ContextPerCall])
            .chain(others.into_iter().map(Change::Omit))
            .chain([Change::NearestThinking])
            .chain(thinking.into_iter().map(Change::Omit))
            .chain([Change::FoldSystem])
            .chain(forms)
            .collect()
    }

    pub(super) fn is_named_by(self, refusal: &Refusal) -> bool {
        let is_quoted =
            |word: &str| ['\'', '"', '`'].iter().any(|mark| refusal.says(&[&format!("{mark}{word}{mark}")]));
        let is_about_thinking = THINKING_WORDS.iter().any(|word| refusal.names(word));
        match self {
            // It is also the name of a role, and an everyday word.
            Change::Omit("user") => is_quoted("user") && !refusal.says(&["role"]),
            Change::Omit("logprobs") => refusal.says(&["logprob"]),
            Change::Omit("stream") => refusal.names("stream") || refusal.names("streaming"),
            Change::Omit(field) if THINKING_FIELDS.contains(&field) => is_about_thinking,
            Change::Omit(field) => refusal.names(field),
            Change::NearestThinking => is_about_thinking,
            Change::FoldSystem => {
                (refusal.names("system") && !refusal.says(&["system memory"]))
                    || refusal.says(&[
                        "developer instruction",
                        "system_instruction",
                        "roles must alternate",
                        "roles are supported",
                    ])
            }
            Change::Structured(_) => refusal.says(&FORM_PHRASES),
            Change::OtherLimitField => refusal.is_about_the_limit() && !refusal.says(&TOO_MANY),
            Change::AlwaysStream => {
                refusal.says(&["only support stream", "enable the stream", "non-stream", "stream=true"])
            }
            Change::LimitOutput(_) => true,
            Change::CompatibleApi => matches!(refusal.status, 404 | 405 | 501) && !refusal.says(&["model"]),
            Change::ContextPerCall => refusal.says(&["memory"]),
        }
    }

    /// Other changes are made only when a refusal names them. A server that ignored a renamed limit would never stop.
    pub(super) fn may_be_guessed(self) -> bool {
        matches!(self, Change::Omit(_) | Change::NearestThinking | Change::FoldSystem | Change::Structured(_))
    }

    pub(super) fn applied_to(self, adaptations: &Adaptations) -> Adaptations {
        let mut changed = adaptations.clone();
        match self {
            Change::Omit(field) => changed.omit(field),
            Change::NearestThinking => changed.nearest_thinking = true,
            Change::FoldSystem => changed.system_folded = true,
            Change::Structured(way) => changed.structured = changed.structured.max(Some(way)),
            Change::AlwaysStream => changed.always_streams = true,
            Change::OtherLimitField => changed.other_limit_field = true,
            Change::LimitOutput(most) => changed.most_output_tokens = Some(changed.output_limit(most)),
            Change::CompatibleApi => changed.ollama_api = Some(OllamaApi::Compatible),
            Change::ContextPerCall => changed.context_per_call = true,
        }
        changed
    }
}
