//! Prices, bills and the cap.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    home::{Home, Ran, SHORT_DUEL, assert_has, dollars},
    provider::{Answer, Provider, Request, completion},
};

fn price_list() -> Value {
    json!({"data": [{
        "id": "acme/orator", "canonical_slug": "acme/orator-2026", "knowledge_cutoff": "2026-02-28",
        "pricing": {"prompt": "0.000001", "completion": "0.000002", "input_cache_read": "0.0000001"},
    }]})
}

fn with_usage(request: &Request, usage: Value) -> Answer {
    let mut reply = completion(request.usual_text());
    reply["usage"] = usage;
    Answer::json(reply)
}

#[test]
fn a_small_cap_buys_whole_matches_at_any_concurrency() {
    let micro_dollars = Arc::new(AtomicU64::new(0));
    let bill = micro_dollars.clone();
    let provider = Provider::start(move |request| {
        let (input, output) = (request.prompt().len() as u64, request.body["max_tokens"].as_u64().unwrap());
        bill.fetch_add(input + 2 * output, Ordering::SeqCst);
        with_usage(request, json!({"prompt_tokens": input, "completion_tokens": output}))
            .after(Duration::from_millis(20))
    });
    let home = Home::at(&provider);
    let cap = 3.2 * dollars(&home.json(&format!("{SHORT_DUEL} --dry-run"), 0)["worst_match_usd"]);
    assert_eq!(provider.count(), 0);
    let run = home.json(&format!("{SHORT_DUEL} --repeats 50 --concurrency 16 --cap {cap:.6}"), 3);
    let billed = micro_dollars.load(Ordering::SeqCst) as f64 / 1e6;
    assert!(billed <= cap && billed == dollars(&run["cost_usd"]), "{billed} against {cap}: {run}");
    let complete = run["matches"]["complete"].as_u64().unwrap();
    assert!(complete >= 3 && provider.count() as u64 == complete * 4, "{run}");
    assert_eq!(run["matches"]["unfinished"], 0);
    assert_eq!(home.json("resume --cap 5", 0)["matches"]["complete"], 50);
    assert_eq!(provider.count(), 200);
}

#[test]
fn an_alias_takes_price_cutoff_and_identity_from_the_list() {
    let usage = json!({"prompt_tokens": 1000, "completion_tokens": 0, "prompt_tokens_details": {"cached_tokens": 800}});
    let provider = Provider::start(move |request| with_usage(request, usage.clone()));
    let aliases = "[models.'lab/x']\nsame_as = 'acme/orator'\n[models.'lab/y']\nsame_as = 'acme/orator'";
    let home = Home::tuned(
        &provider,
        &format!("{aliases}\n[prices]\nlist = 'list.json'\n[currency]\ncode = 'JPY'\nper_dollar = 155"),
    );
    home.write("list.json", price_list().to_string());
    let run = home.json("duel lab/x lab/y --turns 2 --no-interview", 0);
    assert_eq!(run["cost_usd"], "0.00112");
    assert_has(&home.run("report").out, &["Control", "2026-02-28", "0.174 JPY"]);
}

#[test]
fn a_gateway_can_raise_the_charge_and_never_lower_it() {
    for (reported, total) in [("0", "0.00048"), ("2.4e-05", "0.00048"), ("0.0002", "0.0008")] {
        let provider =
            Provider::start(move |request| Answer::usual(request).header("x-litellm-response-cost", reported));
        let ran = Home::at(&provider).run(&format!("{SHORT_DUEL} --json")).exits(0);
        assert_eq!(ran.json()["cost_usd"], total);
        assert_has(&ran.err, &["prices disagree"]);
    }
}

#[test]
fn a_bill_above_its_reservation_stops_the_run() {
    let provider = Provider::start(|request| Answer::usual(request).header("x-litellm-response-cost", "0.5"));
    let run = Home::at(&provider).json(SHORT_DUEL, 3);
    assert_eq!((&run["cost_usd"], provider.count()), (&json!("0.5"), 1));
}

#[test]
fn at_openrouter_the_list_is_cached_and_its_cost_is_the_bill() {
    let provider = Provider::start(|request| match request.path.as_str() {
        "/v1/models" => Answer::json(price_list()),
        "/v1/chat/completions" => {
            with_usage(request, json!({"prompt_tokens": 100, "completion_tokens": 10, "cost": 0.00001}))
        }
        _ => Answer::json(json!({"data": []})),
    });
    let home = Home::with_settings(&format!("[providers.openrouter]\nbase_url = '{}'", provider.url));
    let duel = "duel openrouter/acme/orator --turns 2 --no-interview";
    assert_has(&home.run(&format!("{duel} --dry-run")).exits(0).out, &["OpenRouter's list of 20"]);
    assert_has(&home.run(duel).exits(2).err, &["OPENROUTER_API_KEY"]);
    let child = home.command(&format!("{duel} --json")).env("OPENROUTER_API_KEY", "sk-or-1").spawn().unwrap();
    assert_eq!(Ran::of(child).exits(0).json()["cost_usd"], "0.00004");
    assert_eq!(provider.requests().iter().filter(|request| request.path == "/v1/models").count(), 1);
}

#[test]
fn a_model_with_no_price_is_refused_and_a_price_of_zero_is_believed() {
    let provider = Provider::usual();
    let home =
        Home::tuned(&provider, "[models.'lab/free']\ninput_price = 0\noutput_price = 0\n[prices]\nlist = 'list.json'");
    home.write("list.json", price_list().to_string());
    assert_has(&home.run("duel lab/a lab/new").exits(2).err, &["[models.\"lab/new\"]", "input_price"]);
    assert_eq!((provider.count(), &home.json("runs", 0)["runs"]), (0, &json!([])));
    assert_eq!(dollars(&home.json("duel lab/free --turns 2 --cap 0", 0)["cost_usd"]), 0.0);
}

#[test]
fn a_direct_provider_has_its_vendors_price_and_a_resellers_is_called_an_estimate() {
    let provider = Provider::usual();
    let home = Home::with_settings(&format!(
        "[providers.mistral]\nbase_url = '{}'\n[prices]\nlist = 'list.json'\nvendor_list = 'vendors.json'",
        provider.url
    ));
    let resold = |id: &str| json!({"id": id, "pricing": {"prompt": "0.000001", "completion": "0.000002"}});
    home.write("list.json", json!({"data": [resold("mistralai/orator"), resold("mistralai/new")]}).to_string());
    let own = json!({"litellm_provider": "mistral", "mode": "chat", "input_cost_per_token": 3e-06, "output_cost_per_token": 1e-05});
    home.write("vendors.json", json!({"mistral/orator": own}).to_string());
    let run = home.json("duel mistral/orator --turns 2 --no-interview", 0);
    assert_eq!((&run["cost_usd"], &run["warnings"]), (&json!("0.0016"), &json!([])));
    assert_has(&home.run("duel mistral/oratr").exits(2).err, &["did you mean orator?"]);

    let duel = "duel mistral/new --turns 2 --no-interview";
    assert_has(&home.json(&format!("{duel} --dry-run"), 0)["warnings"].to_string(), &["rests on an estimate"]);
    assert_has(&home.run(&format!("{duel} --json")).exits(0).err, &["rests on an estimate"]);
    assert_has(&home.run("report").exits(0).out, &["rests on an estimate"]);
}

#[test]
fn built_in_vendors_are_priced_with_no_network_and_ask_for_their_usual_keys() {
    let home = Home::with_settings("[prices]\nlist = 'list.json'");
    home.write("list.json", price_list().to_string());
    for (model, variable) in [
        ("gemini/gemini-2.5-flash", "GEMINI_API_KEY"),
        ("deepseek/deepseek-chat", "DEEPSEEK_API_KEY"),
        ("mistral/mistral-large-latest", "MISTRAL_API_KEY"),
        ("groq/openai/gpt-oss-120b", "GROQ_API_KEY"),
        ("xai/grok-4.3", "XAI_API_KEY"),
    ] {
        assert_has(&home.json(&format!("duel {model} --dry-run"), 0)["prices"].to_string(), &["LiteLLM's table"]);
        assert_has(&home.run(&format!("duel {model}")).exits(2).err, &[variable]);
    }
    assert_eq!(home.json("duel lmstudio/any --dry-run", 0)["worst_cost_usd"], "0");
}
