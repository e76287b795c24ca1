//! Holds decoding to a JSON schema, so that even a tiny model's structured reply is valid.

use std::sync::Arc;

use dohyo_game::Form;
use llguidance::{
    Matcher, ParserFactory,
    api::TopLevelGrammar,
    toktrie::{TokRxInfo, TokTrie, TokenizerEnv},
};
use serde_json::{Value, json};
use tokenizers::Tokenizer;

use crate::{LocalError, Result};

fn failed(error: impl std::fmt::Display) -> LocalError {
    LocalError::Inference(format!("constrained decoding: {}", error.to_string().lines().next().unwrap_or_default()))
}

struct Vocabulary {
    trie: TokTrie,
    tokenizer: Arc<Tokenizer>,
}

impl TokenizerEnv for Vocabulary {
    fn tok_trie(&self) -> &TokTrie {
        &self.trie
    }

    fn tokenize_bytes(&self, bytes: &[u8]) -> Vec<u32> {
        self.trie.tokenize_with_greedy_fallback(bytes, |text| {
            let encoded = self.tokenizer.encode_fast(text, false).map(|encoding| encoding.get_ids().to_vec());
            // SentencePiece tokenizers put a space in front, which would change the bytes.
            let faithful = encoded.ok().filter(|tokens| self.trie.decode(tokens) == text.as_bytes());
            faithful.unwrap_or_else(|| self.trie.greedy_tokenize(text.as_bytes()))
        })
    }
}

pub(crate) struct Grammars {
    factory: ParserFactory,
    vocabulary: Arc<Vocabulary>,
}

impl Grammars {
    pub(crate) fn new(tokenizer: Arc<Tokenizer>, end_token: u32) -> Result<Grammars> {
        let description = serde_json::to_value(&*tokenizer).map_err(failed)?;
        let words = llguidance::token_bytes_from_tokenizer_json(&description).map_err(failed)?;
        let trie = TokTrie::from(&TokRxInfo::new(words.len() as u32, end_token), &words);
        let vocabulary = Arc::new(Vocabulary { trie, tokenizer });
        let mut factory = ParserFactory::new_simple(&(vocabulary.clone() as _)).map_err(failed)?;
        factory.quiet();
        Ok(Grammars { factory, vocabulary })
    }

    pub(crate) fn guide(&self, form: &Form) -> Guide {
        let mut schema = form.schema.clone();
        limit_decimals(&mut schema);
        schema["x-guidance"] = json!({"whitespace_flexible": false, "item_separator": ", ", "key_separator": ": "});
        Guide {
            matcher: Matcher::new(self.factory.create_parser(TopLevelGrammar::from_json_schema(schema))),
            vocabulary: self.vocabulary.clone(),
            prose_tokens: form.prose_tokens,
            unbroken_tokens: 0,
        }
    }
}

/// Left alone, a small model can write digits for ever.
fn limit_decimals(schema: &mut Value) {
    if let Some(fields) = schema.as_object_mut() {
        if fields.get("type").is_some_and(|kind| kind == "number") {
            fields.insert("multipleOf".into(), 0.01.into());
        }
        fields.values_mut().for_each(limit_decimals);
    }
}

/// The state of one constrained reply.
pub(crate) struct Guide {
    matcher: Matcher,
    vocabulary: Arc<Vocabulary>,
    prose_tokens: u32,
    /// Tokens since the schema last dictated any, which measures the value being written.
    unbroken_tokens: u32,
}

impl Guide {
    pub(crate) fn is_done(&self) -> bool {
        self.matcher.is_stopped()
    }

    /// Rules out what the schema forbids. Once a value or the reply has run its length, only closing it is left.
    pub(crate) fn restrict(&mut self, logits: &mut [f32], out_of_room: bool) -> Result<()> {
        let allowed = self.matcher.compute_mask_or_eos().map_err(failed)?;
        let trie = &self.vocabulary.trie;
        let is_allowed = |token: usize| token < trie.vocab_size() && allowed.is_allowed(token as u32);
        let must_close = out_of_room || self.unbroken_tokens >= self.prose_tokens.max(8);
        let closers = [b"\"", b"}", b"]", b","].into_iter().filter_map(|mark| trie.token_id(mark));
        let closer = closers.map(|token| token as usize).find(|&token| must_close && is_allowed(token));
        for (token, logit) in logits.iter_mut().enumerate() {
            if !is_allowed(token) || closer.is_some_and(|closer| closer != token) {
                *logit = f32::NEG_INFINITY;
            }
        }
        Ok(())
    }

    pub(crate) fn accept(&mut self, token: u32) -> Result<()> {
        self.unbroken_tokens += 1;
        self.matcher.consume_token(token).map_err(failed)
    }

    /// The tokens that the schema now leaves no choice about. They are read in one batch instead of drawn.
    pub(crate) fn dictate(&mut self) -> Vec<u32> {
        let forced = if self.is_done() { Vec::new() } else { self.matcher.consume_ff_tokens() };
        if !forced.is_empty() {
            self.unbroken_tokens = 0;
        }
        forced
    }
}
