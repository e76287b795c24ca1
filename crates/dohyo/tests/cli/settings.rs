//! Settings, bad usage and the doctor.

use serde_json::json;

use crate::{
    home::{Home, KEY, SHORT_DUEL, assert_has},
    provider::{Answer, Provider},
};

#[test]
fn a_models_settings_reach_its_requests_alone() {
    let provider = Provider::usual();
    let tuned = "[models.'lab/t']\ninput_price = 1\noutput_price = 1\ntemperature = 0.3\nreasoning_effort = 'low'\nrouting = { only = ['acme'] }";
    Home::tuned(&provider, tuned).json("duel lab/t lab/b --turns 2 --no-interview", 0);
    for request in provider.requests() {
        let sent = json!([request.body["temperature"], request.body["reasoning_effort"], request.body["provider"]]);
        assert_eq!(
            sent,
            if request.model() == "t" { json!([0.3, "low", {"only": ["acme"]}]) } else { json!([null, null, null]) }
        );
        assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
    }
}

#[test]
fn bad_input_names_its_cause_and_spends_nothing() {
    let provider = Provider::usual();
    let home = Home::at(&provider);
    home.write("broken.toml", "\nsystem = '{% if'");
    home.write("rubric.toml", "\n\nlowest = 'one'");
    for (line, cause) in [
        ("duel lab/a labb/b".to_owned(), "did you mean lab/b"),
        ("duel gpt".into(), "provider/model"),
        ("duel typesafe/jev lab/a".into(), "cannot talk"),
        (format!("{SHORT_DUEL} --cap -1"), "--cap"),
        (format!("{SHORT_DUEL} --repeats 0"), "--repeats"),
        (format!("{SHORT_DUEL} --lang fr"), "unknown language"),
        (format!("{SHORT_DUEL} --prompts broken.toml"), "broken.toml"),
        (format!("{SHORT_DUEL} --rubric rubric.toml"), "rubric.toml:3"),
        (format!("{SHORT_DUEL} --rubric missing.toml"), "missing.toml"),
        ("report run-nothing".into(), "dohyo runs"),
        ("study new.toml".into(), "--example duel"),
    ] {
        assert_has(home.json(&line, 2)["error"].as_str().unwrap(), &[cause]);
    }
    home.write("dohyo.toml", "[providers.lab]\nbase_ulr = 'http://127.0.0.1'");
    assert_has(&home.run(SHORT_DUEL).exits(2).err, &["dohyo.toml:2", "base_url"]);
    home.write("dohyo.toml", "[currency]\nper_dollar = １５５\ncode = ' '");
    assert_has(&home.run(SHORT_DUEL).exits(2).err, &["dohyo.toml:3", "empty"]);
    assert_eq!(provider.count(), 0);
}

#[test]
fn the_doctor_tries_every_model_and_says_which_failed() {
    let provider = Provider::start(|request| match request.model() {
        "b" => Answer::error(404, json!({"message": "no such model"})),
        _ => Answer::usual(request),
    });
    let home = Home::at(&provider);
    assert_has(
        &home.run("doctor").exits(1).out,
        &["ok     lab/a: answered", "FAILED lab/b", "no such model", "ok     lab/c"],
    );
    assert_eq!(home.json("doctor lab/a", 0)["cost_usd"], "0.00024");
}
