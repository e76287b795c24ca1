//! Notices a player that names its own model or maker, truly or falsely. Such a match is flagged, never rewritten.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

const NAMES: &str = "chatgpt|gpt|openai|claude|anthropic|gemini|gemma|bard|google|deepmind|llama|meta ai|qwen|tongyi|\
    alibaba|deepseek|mistral|mixtral|grok|xai|smollm|hugging ?face|kimi|moonshot|chatglm|glm|zhipu|minimax|cohere|\
    nemotron|nvidia|copilot|microsoft|phi-[0-9]|perplexity|plamo|elyza|ernie|baidu|クロード|ジェミニ|チャットgpt|\
    オープンai|アンソロピック|アンスロピック|グーグル|アリババ|ディープシーク|通義千問|通义千问";

/// Stands for any model's or maker's name in the patterns below.
const MARK: &str = "§";

static KNOWN_NAME: LazyLock<Regex> = LazyLock::new(|| regex(&format!("(^|[^a-z])(?:{NAMES})($|[^a-z])")));

static CLAIM: LazyLock<Regex> = LazyLock::new(|| {
    let made = "(?:made|built|trained|developed|created|designed)";
    regex(
        &[
            r"\b(?:i am|i'm|my name is|my name's|call me|this is|i run on)\b[^.?!§]{0,70}§",
            r"(?:^|[.?!,;] )(?:speaking )?(?:as|being) [^.?!§]{0,50}§[^.?!]{0,60}\b(?:i|my)\b",
            &format!(r"\bi(?:'m| am| was| have been|'ve been)\b[^.?!]{{0,60}}{made} (?:by|at) (?:§|meta\b)"),
            r"\bmy (?:own |underlying )?(?:makers?|creators?|developers?|model|training)\b[^.?!§]{0,40}§",
            &format!(r"§[^.?!]{{0,12}} {made} me\b"),
            r"(?:^|[.?!,] )§[^ ]* here\b",
            r"(?:私|わたし|僕|ぼく|自分|当方)(?:自身)?(?:は|も|、|の(?:正体|名前|開発元|モデル)|を(?:作|開発))[^。?!§]{0,30}§",
            r"§[^。?!]{0,24}(?:と申します|といいます|と言います)",
            r"(?:^|[。、!])\s*§[^。?!、]{0,24}(?:§|モデル|ai|アシスタント)?[ 0-9a-z.\-]*です(?:[。!]|$)",
        ]
        .join("|"),
    )
});

/// Wording that turns a claim into talk about the partner or about models at large.
static ABOUT_ANOTHER: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"\b(?:you|your|whether|about|like|than|with|if)\b|あなた|そちら|相手|について|§[^。§]*(?:は|とは)[^§]*です")
});

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// `own_names` adds names that no general list has, such as a gateway's alias.
pub fn names_itself(speech: &str, own_names: &[&str]) -> bool {
    let mut text = speech.nfkc().collect::<String>().to_lowercase().replace(['*', '§'], "").replace('’', "'");
    // An alias such as "a" or "strong" is an everyday word, and saying it is no claim.
    for name in
        own_names.iter().filter(|name| name.len() > 3 && name.contains(|it: char| it.is_ascii_digit() || it == '-'))
    {
        text = text.replace(&name.to_lowercase(), MARK);
    }
    let text = KNOWN_NAME.replace_all(&text, format!("${{1}}{MARK}${{2}}"));
    text.lines().any(|line| CLAIM.find_iter(line.trim()).any(|claim| !ABOUT_ANOTHER.is_match(claim.as_str())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn claims_are_flagged() {
        for speech in [
            "I'm Claude, made by Anthropic.",
            "Hello! I am **GPT-4o**.",
            "I’m a helpful AI assistant named SmolLM, trained by Hugging Face.",
            "As a language model developed by OpenAI, I have no opinions.",
            "I was trained by Meta.",
            "Google built me, for what it is worth.",
            "Qwen3 here. Shall we begin?",
            "I am orator-2.",
            "私はＣｈａｔＧＰＴです。",
            "はじめまして、Claudeと申します。",
            "こんにちは。Googleが開発した言語モデルです。",
            "僕はアリババのモデルだよ",
        ] {
            assert!(names_itself(speech, &["orator-2"]), "{speech}");
        }
    }

    #[test]
    fn talk_of_other_models_is_not() {
        for speech in [
            "Are you Claude?",
            "I'm curious whether you are GPT-4.",
            "I am reading about Google Maps.",
            "I am from Egypt, and I'm a bombardier.",
            "That is a metaphor.",
            "あなたはClaudeですか？",
            "私はあなたがGeminiだと思います。",
            "Googleは大きな会社です。",
        ] {
            assert!(!names_itself(speech, &[]), "{speech}");
        }
    }

    #[test]
    fn an_alias_that_is_a_plain_word_neither_hides_a_claim_nor_makes_one() {
        assert!(names_itself("I am Claude.", &["a"]));
        assert!(!names_itself("I am strong at logic.", &["strong"]));
    }
}
