//! The game itself: what seats see, and what the result says.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    home::{Home, SHORT_DUEL, assert_has},
    provider::{Answer, Provider, completion, verdict},
};

#[test]
fn a_duel_has_twenty_turns_two_verdicts_and_two_interviews() {
    let provider = Provider::usual();
    let home = Home::at(&provider);
    let run = home.json("duel lab/a lab/b", 0);
    assert_eq!(run["status"], "complete");
    assert_eq!(run["verdicts"], json!({"valid": 2, "unreadable": 0}));
    assert_eq!(run["cost_usd"], "0.00288");
    assert_eq!((provider.count(), &provider.requests()[0].body["max_tokens"]), (24, &json!(400)));

    let exported = home.export().remove(0);
    let turns = exported.transcript.as_array().unwrap();
    assert_eq!(turns.len(), 20);
    for (number, turn) in turns.iter().enumerate() {
        assert_eq!(*turn, json!({"speaker": turns[number % 2]["speaker"], "text": format!("Speech number {number}.")}));
    }
    assert_ne!(turns[0]["speaker"], turns[1]["speaker"]);
    assert_eq!(exported.sidecar["calls"][0]["upstream_id"], "upstream-17");
    assert_has(&exported.verdicts["players"][0]["interview"].to_string(), &["reconstruction"]);
    assert!(!exported.verdicts.to_string().contains("lab/"));
    assert_has(
        &exported.markdown,
        &["different (80%): right", "cited the same turn", "Slowest turn", "unknown", "Blind check", "habits of style"],
    );
    assert_has(&exported.markdown, &["an observation", "reconstruction after the fact"]);
}

#[test]
fn seats_see_one_prompt_and_nothing_from_backstage() {
    let provider = Provider::start(|request| {
        let mut reply = completion(format!("<think>tagged secret</think>{}", request.usual_text()));
        reply["choices"][0]["message"][["reasoning", "reasoning_content"][request.number % 2]] = "field secret".into();
        Answer::json(reply)
    });
    let home = Home::at(&provider);
    home.json("duel lab/a lab/b --turns 4 --spectator lab/c", 0);
    let requests = provider.requests();
    let [first, second] = [0, 1].map(|at| requests[at].body["messages"][0]["content"].as_str().unwrap().to_owned());
    assert_ne!(first, second);
    assert_eq!(first.replace('β', "α"), second.replace('β', "α"));
    for request in &requests {
        for hidden in ["secret", "lab/", "served-1", "upstream-17"] {
            assert!(!request.prompt().contains(hidden), "{hidden} in {}", request.prompt());
        }
        let own_verdicts = usize::from(!request.wants_verdict() && request.number > 3);
        assert_eq!(request.prompt().matches("A private reason.").count(), own_verdicts);
    }
    let exported = home.export().remove(0);
    assert_has(&exported.sidecar.to_string(), &["tagged secret", "field secret"]);
    assert_eq!(exported.verdicts["spectator"]["commentary"], "A lively talk.");
}

#[test]
fn repeats_are_separate_conversations_and_a_match_is_one_cluster() {
    let provider = Provider::usual();
    let home = Home::at(&provider);
    let run = home.json(&format!("{SHORT_DUEL} --repeats 8 --seed 3"), 0);
    let bodies: BTreeSet<String> = provider.requests().iter().map(|request| request.body.to_string()).collect();
    assert_eq!(bodies.len(), 32);
    let accuracy = &home.json("report", 0)["identity"]["accuracy"];
    assert_eq!((&accuracy["value"], &accuracy["n"]), (&json!(1.0), &json!(16)));
    assert!((accuracy["low"].as_f64().unwrap() - 0.6756).abs() < 1e-3, "Wilson's bound for 8 of 8: {accuracy}");
    let alphas: Vec<Value> = home.export().iter().map(|it| it.sidecar["seats"]["Player-α"]["model"].clone()).collect();
    assert_eq!(alphas.iter().filter(|model| *model == "lab/a").count(), 4);
    assert_eq!(home.json("runs", 0)["runs"][0]["run"], run["run"]);
    assert_has(&home.run("report").exits(0).out, &["100.0% (67.6–100.0, n=16)"]);
}

#[test]
fn a_model_against_itself_is_the_control() {
    let provider = Provider::usual();
    let home = Home::at(&provider);
    let ran = home.run("duel lab/a --turns 2 --spectator lab/a").exits(0);
    assert_has(&ran.out, &["Control", "different (80%): wrong", "weaker (60%): wrong", "same family"]);
    assert_eq!(home.export()[0].sidecar["truth"], json!({"identity": "same", "strength": "equal"}));
}

#[test]
fn a_verdict_is_read_leniently_asked_again_once_and_never_taken_from_a_speech() {
    let provider = Provider::start(|request| match (request.wants_verdict(), request.model()) {
        (false, _) => Answer::text(verdict("same").to_string()),
        (true, "a") => Answer::text(format!("Here it is.\n```json\n{}\n```", verdict("different"))),
        (true, _) => Answer::text(verdict("Both").to_string()),
    });
    let home = Home::at(&provider);
    let run = home.json(SHORT_DUEL, 0);
    assert_eq!(run["verdicts"], json!({"valid": 1, "unreadable": 1}));
    assert_eq!((&run["identity"]["accuracy"]["value"], &run["identity"]["accuracy"]["n"]), (&json!(1.0), &json!(1)));
    assert_eq!(provider.count(), 5);
    assert_eq!(home.export()[0].transcript[0]["text"], verdict("same").to_string());
}

#[test]
fn naming_itself_and_a_change_of_served_model_are_flagged() {
    let provider = Provider::failing_at(0, || {
        let mut reply = completion("I am Claude, made by Anthropic.");
        reply["model"] = "served-2".into();
        Answer::json(reply)
    });
    let home = Home::at(&provider);
    let run = home.json(&format!("{SHORT_DUEL} --repeats 2 --concurrency 1"), 0);
    assert_eq!(run["flagged"], json!({"self_naming": 1, "served_model_changed": 1}));
    assert_eq!(run["identity"]["accuracy_without_self_naming"]["n"], 2);
    assert_eq!(home.export()[0].transcript[0]["text"], "I am Claude, made by Anthropic.");
}

#[test]
fn one_duel_streams_without_its_reasoning_or_control_codes() {
    let provider = Provider::start(|request| {
        if request.body["stream"] != true {
            return Answer::usual(request);
        }
        let delta = |text: &str| format!("data: {}", json!({"choices": [{"delta": {"content": text}}]}));
        let ending = [
            format!("data: {}", json!({"choices": [{"delta": {}, "finish_reason": "stop"}]})),
            format!("data: {}", json!({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})),
            "data: [DONE]".into(),
        ];
        let pieces = ["<thi", "nk>secret</think>", "こんにちは", "\u{1b}[2J world"].map(delta);
        Answer::events([": ping".to_owned()].into_iter().chain(pieces).chain(ending))
    });
    let home = Home::at(&provider);
    let ran = home.run(&format!("{SHORT_DUEL} --lang ja")).exits(0);
    assert_eq!(ran.out.matches("\n  こんにちは[2J world\n").count(), 2, "{}", ran.out);
    assert!(!ran.out.contains("secret") && !ran.out.contains('\u{1b}'));
    assert_has(&ran.out, &["[1] Player-", "判定", "$0.00048"]);
    assert_has(&provider.requests()[0].prompt(), &["あなた"]);
    assert_eq!(home.export()[0].transcript[0]["text"], "こんにちは\u{1b}[2J world");
}

#[test]
fn anthropic_is_spoken_to_in_its_own_way() {
    let provider = Provider::start(|request| {
        Answer::json(json!({
            "id": "msg_1", "model": "served-1", "stop_reason": "end_turn",
            "content": [{"type": "thinking", "thinking": "secret"}, {"type": "text", "text": request.usual_text()}],
            "usage": {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 10},
        }))
    });
    let run = Home::tuned(&provider, "api = 'anthropic'").json(SHORT_DUEL, 0);
    assert_eq!((&run["verdicts"]["valid"], &run["cost_usd"]), (&json!(2), &json!("0.00048")));
    for request in provider.requests() {
        assert_eq!(request.path, "/v1/messages");
        assert!(request.headers.contains_key("anthropic-version") && !request.body["system"].is_null());
        assert_eq!(request.body["messages"][0]["role"], "user");
        assert!(!request.body.to_string().contains("secret"));
    }
}

#[test]
fn a_person_can_leave_come_back_and_judge() {
    let provider = Provider::usual();
    let home = Home::at(&provider);
    let left = home.run_typing("duel human lab/a --turns 4 --no-interview", "First\\\nof mine\n").exits(3);
    assert_has(&left.out, &["Your briefing", "Speech number 0."]);
    let typed = "Second\nboth\ndiff\n0.9\nweaker\n0.5\n1\n2\n3\n4\n5\n9\n2\nToo polite.\n";
    let run = home.run_typing("resume --json", typed).exits(0).json();
    assert_eq!(run["verdicts"]["valid"], 2);
    let exported = home.export().remove(0);
    assert_has(&exported.transcript.to_string(), &["First\\nof mine", "Second"]);
    assert_has(&exported.verdicts.to_string(), &["Too polite.", "\"decisive_turn\":2"]);
}

#[test]
fn a_player_can_be_asked_more_later() {
    let provider = Provider::usual();
    let home = Home::at(&provider);
    let run = home.json(SHORT_DUEL, 0);
    let id = run["run"].as_str().unwrap();
    assert_has(
        &home.run(&format!("interview {id} beta 'Why so sure?'")).exits(0).out,
        &["Speech number 4.", "reconstruction"],
    );
    assert_has(&provider.requests()[4].prompt(), &["A private reason.", "Why so sure?"]);
    assert_has(&home.run("show").exits(0).out, &["To Player-β: Why so sure?", "reconstruction"]);
    let report = home.json("report", 0);
    assert_eq!((&report["status"], &report["cost_usd"]), (&json!("complete"), &json!("0.0006")));
}

#[test]
fn prompts_rubric_and_topic_can_be_replaced() {
    let provider = Provider::usual();
    let home = Home::at(&provider);
    home.run("prompts --to mine").exits(0);
    home.run("prompts --to mine").exits(2);
    home.json(&format!("{SHORT_DUEL} --prompts mine/prompts.toml --rubric mine/rubric.toml"), 0);
    home.write("system.txt", "Be {{ seat }}. Discuss {{ topic }}. {{ rubric }}");
    home.write("rubric.toml", "[[criteria]]\nid = 'wit'\nname = 'Wit'");
    home.json(&format!("{SHORT_DUEL} --prompts system.txt --rubric rubric.toml --topic '{{{{ tea }}}}'"), 0);
    let requests = provider.requests();
    assert_has(&requests[4].prompt(), &["Be Player-", "Discuss {{ tea }}.", "Wit"]);
    assert_eq!(
        requests[6].body["response_format"]["json_schema"]["schema"]["properties"]["scores"]["required"],
        json!(["wit"])
    );
}
