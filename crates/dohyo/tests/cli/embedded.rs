//! Real models, in process. The first run downloads them into the Hugging Face cache.
#![cfg(feature = "local")]

use serde_json::json;

use crate::home::{Home, assert_has};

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
fn the_light_answerer_stands_in_and_reads_questions_that_no_table_has() {
    let home = Home::with_settings("");
    let rows = [
        ("cat", "몸에 털이 나 있는 건가요", "yes", "like fur"),
        ("piano", "does this thing usually live in the ocean", "no", "like sea"),
        ("honey", "ミツバチが集めたものですか", "yes", "inferred"),
    ];
    let lines =
        rows.map(|(word, question, label, _)| json!({"word": word, "question": question, "label": label}).to_string());
    home.write("set.jsonl", lines.join("\n"));
    let ran = home.run("twenty eval set.jsonl --rows rows.jsonl --json").exits(0);
    assert_has(
        &ran.err,
        &["the light answerer stands in: the language model needs 4.4 GB of memory, and 3.0 GB is free"],
    );
    let report = ran.json();
    assert_eq!(
        (&report["model"], &report["direction"]["value"]),
        (&json!("local-light"), &json!(1.0)),
        "{}",
        home.read("rows.jsonl")
    );
    for (row, (.., basis)) in home.read("rows.jsonl").lines().zip(rows) {
        assert!(row.contains(basis), "{row}");
    }
}

#[test]
fn a_word_with_only_a_name_plays_on_the_light_answerer_when_that_is_chosen() {
    let home = Home::with_settings("[twenty]\nmodel = 'local-light'");
    home.write("shiba.toml", "names.ja = '柴犬'");
    assert_has(&home.run("twenty words import shiba.toml").exits(0).err, &["shiba: has no sheet"]);
    assert_eq!(home.json("twenty ask --word shiba 柴犬ですか", 0)["answer"], "correct");
    assert_has(&home.run("twenty words edit shiba --facts ' '").exits(2).err, &["the new sheet is empty"]);
}

#[test]
fn a_gguf_file_takes_a_seat() {
    let home = Home::with_settings("");
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/../decoder/fixtures/qwen3/model.gguf");
    home.write("tiny.gguf", std::fs::read(fixture).unwrap());
    home.write("prompt.txt", "Talk");
    // Its weights are random and its context is short, so only its speeches are of use.
    home.run("duel local/tiny.gguf --turns 2 --max-tokens 8 --no-interview --prompts prompt.txt --seed 1");
    assert!(home.export()[0].transcript[1]["text"].as_str().is_some_and(|text| !text.is_empty()));
    assert_has(&home.run("duel local/absent.gguf").exits(2).err, &["there is no file absent.gguf"]);
}
