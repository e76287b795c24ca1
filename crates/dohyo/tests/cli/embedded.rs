//! Real models, in process. The first run downloads them into the Hugging Face cache.
#![cfg(feature = "local")]

use serde_json::json;

use crate::home::Home;

#[test]
fn the_smallest_model_plays_a_whole_duel_with_valid_verdicts() {
    let home = Home::with_settings("");
    let run = home
        .json("duel local/HuggingFaceTB/SmolLM2-135M-Instruct --turns 2 --max-tokens 12 --no-interview --seed 1", 0);
    assert_eq!(run["verdicts"], json!({"valid": 2, "unreadable": 0}));
    let exported = home.export().remove(0);
    assert!(exported.transcript[1]["text"].as_str().unwrap().contains(char::is_alphabetic));
    let [speech, verdict] = [0, 2].map(|call| exported.sidecar["calls"][call]["usage"].clone());
    assert!(speech["output_tokens"].as_u64().unwrap() <= 12);
    assert!(verdict["cached_tokens"].as_u64().unwrap() > 0, "the key-value cache is kept between turns: {verdict}");
}
