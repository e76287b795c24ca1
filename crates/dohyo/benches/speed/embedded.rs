//! The embedded chat model's speed, beside llama.cpp's.

use std::{path::Path, time::Instant};

use dohyo_game::View;
use dohyo_local::{Hub, LocalChat, ModelFiles};
use dohyo_models::{ChatModel, ChatRequest, Tuning};

use crate::median;

pub async fn chat(gguf: Option<&Path>) {
    let hub = Hub::from_environment();
    let files = ModelFiles::new("HuggingFaceTB/SmolLM2-360M-Instruct", &hub, &|_, _, _| {}).unwrap();
    let model = LocalChat::load(&files, &Tuning::default()).await.unwrap();
    // The tokens read and written, and the seconds taken. Each prompt begins differently, so none is cached.
    let time = async |seed: u32, prompt: &str, max_tokens: u32| {
        let mut view = View::new(seed.to_string());
        view.hear(prompt);
        let began = Instant::now();
        let request =
            ChatRequest { view: &view, max_tokens, form: None, seed, user: "bench", sink: None, wants_odds: false };
        let usage = model.chat(request).await.unwrap().receipt.usage.unwrap();
        [(usage.input_tokens - usage.cached_tokens) as f64, usage.output_tokens as f64, began.elapsed().as_secs_f64()]
    };
    time(0, "Hello.", 2).await;
    let (mut prefill, mut decode) = (Vec::new(), Vec::new());
    for round in 1..=3 {
        let [read, _, seconds] = time(round, &"The ring is round and made of clay. ".repeat(55), 1).await;
        prefill.push(read / seconds);
        let [_, written, seconds] = time(round + 3, "Tell a very long story.", 128).await;
        decode.push(written / seconds);
    }
    let [prefill, decode] = [prefill, decode].map(median);
    println!("Dohyo: prefill {prefill:.1}, decode {decode:.1} tokens a second");
    let Some(gguf) = gguf else { return };
    let threads = std::thread::available_parallelism().unwrap().to_string();
    let mut command = tokio::process::Command::new("llama-bench");
    command.args(["-p", "512", "-n", "128", "-r", "3", "-o", "json", "-t", &threads, "-m"]).arg(gguf);
    let results: serde_json::Value = serde_json::from_slice(&command.output().await.unwrap().stdout).unwrap();
    let [their_prefill, their_decode] = [0, 1].map(|test| results[test]["avg_ts"].as_f64().unwrap());
    println!(
        "llama.cpp: prefill {their_prefill:.1}, decode {their_decode:.1}; Dohyo has {:.2} and {:.2} times that",
        prefill / their_prefill,
        decode / their_decode
    );
}
