//! Every dialect plays a duel, a debate and a league match to the end, with the blind intact.

pub mod wire;

use std::sync::Mutex;

use serde_json::{Value, json};
use wire::{SPEECH, anthropic, completion, form, openai, plain};

use crate::{
    home::Home,
    provider::{Answer, Provider, Request},
};

struct Dialect {
    name: &'static str,
    /// The provider's name, further lines of its table, and further lines of its model's.
    settings: [&'static str; 3],
    server: fn(&Request) -> Answer,
    /// What Dohyo should have learned by the end of the duel.
    learned: Value,
}

fn dialect(name: &'static str, server: fn(&Request) -> Answer, learned: Value) -> Dialect {
    Dialect { name, settings: ["lab", "", ""], server, learned }
}

pub fn sends(request: &Request, text: &str) -> bool {
    request.body.to_string().contains(text)
}

fn saying(request: &Request, raw: &str) -> Answer {
    openai(request, completion(request, raw))
}

fn rejected(message: &str) -> Answer {
    Answer::error(400, json!({"message": message, "type": "invalid_request_error"}))
}

fn has_room(request: &Request) -> bool {
    request.body["max_tokens"].as_u64().unwrap() > 2000
}

fn claude_at_openrouter(request: &Request) -> Answer {
    let Some(keyword) = ["\"minimum\"", "\"maxItems\"", "\"enum\":[0"].into_iter().find(|it| sends(request, it)) else {
        return plain(request);
    };
    let raw = json!({"error": {"message": format!("output_format.schema: {keyword} is not supported")}}).to_string();
    Answer::error(400, json!({"message": "Provider returned error", "code": 400, "metadata": {"raw": raw}}))
}

fn claude(request: &Request) -> Answer {
    let thinking = json!({"type": "thinking", "thinking": ""});
    let text = |text: &str| json!([thinking, {"type": "text", "text": text}]);
    match request.body["thinking"]["type"].as_str() {
        _ if sends(request, "\"minimum\"") || sends(request, "\"maxItems\"") => panic!("its documents refuse these"),
        Some("adaptive") => rejected("adaptive thinking is not supported on this model"),
        _ if sends(request, "\"temperature\"") => rejected("`temperature` is deprecated for this model."),
        _ if !has_room(request) => anthropic(request, text("A fragment"), "max_tokens", 400),
        _ => anthropic(request, text(&form(request).map_or(SPEECH.into(), |it| it.to_string())), "end_turn", 50),
    }
}

fn deepseek(request: &Request) -> Answer {
    match request.body["response_format"]["type"].as_str() {
        Some("json_schema") => rejected("This response_format type is unavailable now"),
        Some(_) if !request.prompt().contains("json") => rejected("Prompt must contain the word 'json' in some form"),
        _ => {
            let mut reply = completion(request, SPEECH);
            reply["choices"][0]["message"]["reasoning_content"] = "Keep quiet.".into();
            openai(request, reply)
        }
    }
}

fn gemini(request: &Request) -> Answer {
    if let Some(field) = ["seed", "stream_options"].into_iter().find(|it| !request.body[it].is_null()) {
        let error = json!({"code": 400, "message": format!("Unknown name \"{field}\": Cannot find field.")});
        return Answer::raw(400, json!([{"error": error}]).to_string());
    }
    let mut reply = completion(request, SPEECH);
    if !has_room(request) {
        reply["choices"][0] = json!({"message": {"content": "A fragment"}, "finish_reason": "length"});
    }
    reply["usage"]["total_tokens"] = (wire::prompt_tokens(request) + 50).into();
    openai(request, reply)
}

fn gemma_at_google(request: &Request) -> Answer {
    match () {
        _ if sends(request, r#""role":"system""#) => rejected("Developer instruction is not enabled for this model"),
        _ if sends(request, "\"response_format\"") => rejected("JSON mode is not enabled for models/gemma"),
        _ => saying(request, "<thought>Keep quiet about being Gemma.</thought>Good morning."),
    }
}

fn mistral(request: &Request) -> Answer {
    let extra = ["seed", "user"].into_iter().filter(|it| !request.body[it].is_null());
    let detail: Vec<Value> =
        extra.map(|it| json!({"loc": ["body", it], "msg": "Extra inputs are not permitted"})).collect();
    if !detail.is_empty() {
        return Answer::raw(422, json!({"object": "error", "message": {"detail": detail}}).to_string());
    }
    let mut reply = completion(request, SPEECH);
    let content = &mut reply["choices"][0]["message"]["content"];
    let thinking = json!({"type": "thinking", "thinking": [{"type": "text", "text": "Keep quiet."}]});
    *content = json!([thinking, {"type": "text", "text": content}]);
    openai(request, reply)
}

fn groq(request: &Request) -> Answer {
    match (request.body["response_format"]["type"].as_str(), form(request)) {
        (Some("json_schema"), _) => rejected("This model does not support response format `json_schema`."),
        (Some(_), Some(form)) => {
            let loose = format!("{},}}", form.to_string().strip_suffix('}').unwrap());
            Answer::error(
                400,
                json!({"message": "Failed to generate JSON.", "code": "json_validate_failed", "failed_generation": loose}),
            )
        }
        _ => plain(request),
    }
}

fn xai(request: &Request) -> Answer {
    if sends(request, "reasoning_effort") {
        return Answer::raw(
            400,
            r#"{"code": "invalid-argument", "error": "Model does not support parameter reasoningEffort."}"#,
        );
    }
    let mut reply = completion(request, SPEECH);
    reply["usage"]["completion_tokens_details"] = json!({"reasoning_tokens": 3000});
    reply["usage"]["total_tokens"] = (wire::prompt_tokens(request) + 3010).into();
    openai(request, reply)
}

fn openai_reasoner(request: &Request) -> Answer {
    match () {
        _ if sends(request, "\"max_tokens\"") => rejected(
            "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        ),
        _ if sends(request, "\"temperature\"") => {
            Answer::error(400, json!({"message": "Unsupported value", "param": "temperature"}))
        }
        _ if request.body["stream"] == true => rejected("Your organization must be verified to stream this model."),
        _ => plain(request),
    }
}

fn lm_studio(request: &Request) -> Answer {
    let mut reply = completion(request, SPEECH);
    if let Some(form) = form(request) {
        reply["choices"][0]["message"] = json!({"content": "", "reasoning_content": form.to_string()});
    }
    openai(request, reply)
}

fn llama_server(request: &Request) -> Answer {
    match () {
        _ if sends(request, r#""role":"system""#) => {
            Answer::error(500, json!({"code": 500, "message": "System role not supported"}))
        }
        _ => saying(request, "Good morning.<|eot_id|>"),
    }
}

fn stream_only(request: &Request) -> Answer {
    match request.body["stream"] == true {
        true => plain(request),
        false => {
            rejected("This model only support stream mode, please enable the stream parameter to access the model.")
        }
    }
}

fn tight_lipped(request: &Request) -> Answer {
    match ["\"seed\"", "json_schema"].iter().any(|it| sends(request, it)) {
        true => rejected("Request contains an invalid argument."),
        false => plain(request),
    }
}

fn careless_json(request: &Request) -> Answer {
    let Some(form) = form(request) else { return plain(request) };
    let loose = format!("{form:#}").replacen('{', "{ // my answer", 1).replace("\"1\"", "'1\n'");
    Answer::text(format!("My view.\n```json\n{loose}\n```"))
}

fn dialects() -> Vec<Dialect> {
    let (usual, at) = (json!({"structured": "schema"}), |settings, dialect: Dialect| Dialect { settings, ..dialect });
    let harmony: fn(&Request) -> Answer = |it| {
        saying(
            it,
            "<|channel|>analysis<|message|>Keep quiet.<|end|><|start|>assistant<|channel|>final<|message|>Good morning.",
        )
    };
    let ollama_by_proxy: fn(&Request) -> Answer =
        |it| if it.path == "/api/chat" { Answer::raw(404, "404 page not found") } else { plain(it) };
    vec![
        at(
            ["openrouter", "api_key_env = 'LAB_KEY'", ""],
            dialect("Claude at OpenRouter", claude_at_openrouter, json!({"structured": "plain_schema"})),
        ),
        at(
            [
                "anthropic",
                "api_key_env = 'LAB_KEY'",
                "temperature = 0.5\nreasoning_effort = 'low'\nreasoning_tokens = 0",
            ],
            dialect(
                "Anthropic",
                claude,
                json!({"structured": "plain_schema", "omitted": ["temperature"], "nearest_thinking": true}),
            ),
        ),
        at(
            ["lab", "", "temperature = 0.5"],
            dialect(
                "OpenAI",
                openai_reasoner,
                json!({"structured": "schema", "omitted": ["stream", "temperature"], "other_limit_field": true}),
            ),
        ),
        at(["deepseek", "", ""], dialect("DeepSeek", deepseek, json!({"structured": "json_mode"}))),
        at(
            ["gemini", "", ""],
            dialect("Gemini", gemini, json!({"structured": "schema", "omitted": ["seed", "stream_options"]})),
        ),
        at(
            ["gemini", "", ""],
            dialect("Gemma", gemma_at_google, json!({"structured": "prompt", "system_folded": true})),
        ),
        at(
            ["mistral", "", ""],
            dialect("Mistral", mistral, json!({"structured": "schema", "omitted": ["seed", "user"]})),
        ),
        at(["groq", "", ""], dialect("Groq", groq, json!({"structured": "json_mode"}))),
        at(
            ["xai", "", "reasoning_effort = 'low'\nreasoning_tokens = 0"],
            dialect("xAI", xai, json!({"structured": "schema", "omitted": ["reasoning_effort"]})),
        ),
        at(["lmstudio", "", ""], dialect("LM Studio", lm_studio, usual.clone())),
        at(["ollama", "", ""], dialect("Ollama", wire::ollama, usual.clone())),
        at(
            ["ollama", "", ""],
            dialect(
                "Ollama behind a proxy",
                ollama_by_proxy,
                json!({"structured": "schema", "ollama_api": "compatible"}),
            ),
        ),
        dialect("llama-server", llama_server, json!({"structured": "schema", "system_folded": true})),
        dialect("streams only", stream_only, json!({"structured": "schema", "always_streams": true})),
        dialect(
            "crashes on a schema",
            |it| if sends(it, "json_schema") { Answer::raw(500, "") } else { plain(it) },
            json!({"structured": "json_mode"}),
        ),
        dialect("gpt-oss, unparsed", harmony, usual.clone()),
        dialect("errors that name nothing", tight_lipped, json!({"structured": "json_mode", "omitted": ["seed"]})),
        dialect("careless JSON", careless_json, usual),
    ]
}

fn play(Dialect { settings: [name, provider_lines, model_lines], server, learned, .. }: Dialect) {
    let (provider, model) = (Provider::start(server), format!("{name}/m"));
    let home = Home::with_settings(&format!(
        "[providers.{name}]\nbase_url = '{}'\n{provider_lines}\n[models.'{model}']\ninput_price = 1\noutput_price = 2\n{model_lines}",
        provider.url
    ));
    // Without --json it is streamed to the screen.
    let shown = home.run(&format!("duel {model} --turns 4")).exits(0).out;
    assert!(shown.contains(SPEECH) && !shown.contains("Keep quiet") && !shown.contains("<|"), "{shown}");
    let duel = home.json("report", 0);
    assert_eq!((&duel["verdicts"]["valid"], &duel["provenance"]["adaptations"][&model]), (&json!(2), &learned));
    let debate = home.json(&format!("debate Cats --pro {model} --con {model} --judge {model} --rounds 1"), 0);
    assert_eq!(debate["verdicts"], json!({"valid": 1, "unreadable": 0}));
    home.json(&format!("league init repo --model {model}"), 0);
    let league = home.league("play", 0);
    assert_eq!((&league["verdicts"]["valid"], &league["breaches"]), (&json!(1), &json!([])));
    let exported = home.export().remove(0);
    assert!(
        exported.transcript.as_array().unwrap().iter().all(|turn| turn["text"] == SPEECH),
        "{}",
        exported.transcript
    );
    assert_eq!(exported.sidecar["record"]["moves"].as_array().unwrap().len(), 37, "no form was asked for twice");
    for hidden in ["Keep quiet", "<|", "A fragment"] {
        assert!(provider.requests().iter().all(|request| !sends(request, hidden)), "a seat was sent {hidden}");
    }
}

#[test]
fn every_dialect_finishes_a_duel_a_debate_and_a_league_match() {
    let (waiting, failed) = (Mutex::new(dialects()), Mutex::new(Vec::new()));
    let work = || {
        while let Some(dialect) = { waiting.lock().unwrap().pop() } {
            let name = dialect.name;
            if std::thread::Builder::new().name(name.into()).spawn(|| play(dialect)).unwrap().join().is_err() {
                failed.lock().unwrap().push(name);
            }
        }
    };
    std::thread::scope(|scope| drop([scope.spawn(work), scope.spawn(work)]));
    assert_eq!(*failed.lock().unwrap(), [""; 0]);
}
