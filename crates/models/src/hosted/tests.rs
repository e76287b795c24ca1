use dohyo_game::{Form, View, reply::object_schema};
use serde_json::json;

use super::*;
use crate::{Effort, Http, MaxTokensField};

/// Adapts a request that has every optional part, until `refuse` lets it pass. Gives what it came to, and the tries.
fn adapt(api: Api, effort: Effort, refuse: impl Fn(&Value) -> Option<Fault>) -> (Option<Value>, usize) {
    let endpoint = Endpoint {
        api,
        dialect: Dialect::Common,
        base_url: "http://127.0.0.1/v1".into(),
        api_key_env: None,
        timeout_seconds: 1.0,
        tries: 1,
        max_tokens_field: MaxTokensField::MaxTokens,
    };
    let extra = json!({"presence_penalty": 1, "store": false}).as_object().unwrap().clone();
    let tuning =
        Tuning { temperature: Some(0.1), top_p: Some(0.9), reasoning_effort: Some(effort), extra, ..Tuning::default() };
    static HTTP: std::sync::LazyLock<Http> = std::sync::LazyLock::new(|| Http::for_calls().unwrap());
    let client = HostedChat::new(HTTP.link(&endpoint, None), &endpoint, "m", &tuning, Adaptations::default());
    let mut view = View::new("Rules.");
    view.hear("Judge.");
    let form = Form {
        name: "verdict",
        schema: object_schema([("p", json!({"type": "number", "minimum": 0}))]),
        prose_tokens: 9,
    };
    let request = ChatRequest {
        view: &view,
        max_tokens: 200_000,
        form: Some(&form),
        seed: 2,
        user: "u",
        sink: Some(&|_| {}),
        wants_odds: true,
    };
    let body = |adaptations: &Adaptations| client.body(&request, &CallNotes::default(), adaptations);
    let mut search = Search::new(Adaptations::default(), request.max_tokens, &body, &|_| false);
    for tries in 1.. {
        match refuse(&body(&search.trying)) {
            None => return (Some(json!(search.trying)), tries),
            Some(fault) if search.step_down(&fault) => {}
            Some(_) => return (None, tries),
        }
    }
    unreachable!()
}

fn refusal(message: &str) -> Fault {
    Fault::from_reply(400, None, &json!({"error": {"message": message}}))
}

#[test]
fn each_reported_refusal_leads_to_the_change_that_answers_it() {
    let mut wrong = Vec::new();
    for (error, fault) in crate::tests::reported_errors().filter(|(error, _)| !error["change"].is_null()) {
        let api = if error["provider"] == "anthropic" { Api::Anthropic } else { Api::Chat };
        let is_first = std::cell::Cell::new(true);
        let (made, _) = adapt(api, Effort::Max, |_| is_first.replace(false).then(|| fault.clone()));
        if made.as_ref() != Some(&error["change"]) {
            wrong.push(format!("{made:?}: {error}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_refusal_that_names_nothing_leads_to_the_least_change_that_passes() {
    let refusing = |unwanted: &'static [&str]| {
        let is_unwanted = |body: &Value| unwanted.iter().any(|text| body.to_string().contains(text));
        adapt(Api::Chat, Effort::Low, |body| {
            is_unwanted(body).then(|| refusal("Request contains an invalid argument."))
        })
        .0
    };
    assert_eq!(refusing(&["\"top_p\""]), Some(json!({"omitted": ["top_p"]})));
    assert_eq!(refusing(&["\"system\""]), Some(json!({"system_folded": true})));
    assert_eq!(refusing(&["json_schema"]), Some(json!({"structured": "json_mode"})));
    assert_eq!(refusing(&["\"seed\"", "\"user\":"]), Some(json!({"omitted": ["seed", "user"]})));
    assert_eq!(refusing(&["\"store\""]), None, "a field that may be a demand for privacy is never dropped");
}

#[test]
fn a_missing_model_is_not_asked_again() {
    assert_eq!(adapt(Api::Chat, Effort::Low, |_| Some(refusal("Model Not Exist"))), (None, 1));
}

#[test]
fn thinking_steps_down_to_the_nearest_kind_and_then_to_none() {
    let accepting = |kinds: &'static [&str]| {
        let is_refused = |body: &Value| body["thinking"]["type"].as_str().is_some_and(|kind| !kinds.contains(&kind));
        adapt(Api::Anthropic, Effort::High, |body| is_refused(body).then(|| refusal("thinking is not supported"))).0
    };
    assert_eq!(accepting(&["enabled"]), Some(json!({"nearest_thinking": true})));
    assert_eq!(accepting(&[]), Some(json!({"omitted": ["reasoning_effort"], "nearest_thinking": true})));
}
