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

#[test]
fn the_keyless_answerer_reads_questions_that_no_table_has() {
    let home = Home::with_settings("");
    let rows = [
        ("cat", "몸에 털이 나 있는 건가요", "yes", "like fur"),
        ("piano", "does this thing usually live in the ocean", "no", "like sea"),
        ("honey", "ミツバチが集めたものですか", "yes", "inferred"),
    ];
    let lines =
        rows.map(|(word, question, label, _)| json!({"word": word, "question": question, "label": label}).to_string());
    home.write("set.jsonl", lines.join("\n"));
    let report = home.json("twenty eval set.jsonl --rows rows.jsonl", 0);
    assert_eq!(
        (&report["model"], &report["direction"]["value"]),
        (&json!("local"), &json!(1.0)),
        "{}",
        home.read("rows.jsonl")
    );
    for (row, (.., basis)) in home.read("rows.jsonl").lines().zip(rows) {
        assert!(row.contains(basis), "{row}");
    }
}
