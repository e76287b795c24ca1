//! Guesses a model's family from its name, for the warning about a spectator of the same family as a player.

/// In order: a distilled model that names two families is counted with the first.
const FAMILIES: [(&str, &[&str]); 12] = [
    ("deepseek", &["deepseek"]),
    ("anthropic", &["claude", "anthropic"]),
    ("google", &["gemini", "gemma", "google"]),
    ("qwen", &["qwen", "qwq"]),
    ("meta-llama", &["llama", "codellama"]),
    ("mistralai", &["mistral", "mixtral", "ministral", "devstral", "magistral", "codestral"]),
    ("x-ai", &["grok"]),
    ("z-ai", &["glm"]),
    ("moonshotai", &["kimi"]),
    ("microsoft", &["phi"]),
    ("huggingfacetb", &["smollm"]),
    ("openai", &["gpt", "chatgpt", "openai"]),
];

/// `model` is an id without our provider, such as `qwen/qwen3-32b` or `llama3.2:3b`.
pub(super) fn family_of(model: &str) -> Option<String> {
    let model = model.to_lowercase();
    let words: Vec<&str> = model.split(|letter: char| !letter.is_ascii_alphabetic()).collect();
    let named = FAMILIES.iter().find(|(_, names)| names.iter().any(|name| words.contains(name)));
    let author = || model.split_once('/').map(|(author, _)| author.trim_start_matches('~')).filter(|it| !it.is_empty());
    named.map(|(family, _)| *family).or_else(author).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relatives_share_a_family_across_providers() {
        assert_eq!(family_of("qwen3:8b"), family_of("qwen/qwen3-235b-a22b-2507"));
        assert_eq!(family_of("gemma3"), family_of("google/gemini-2.5-pro"));
        assert_eq!(family_of("acme/orator-2").as_deref(), Some("acme"));
        assert_eq!(family_of("dolphin"), None);
    }
}
