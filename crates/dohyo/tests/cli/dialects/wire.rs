//! A model that fills in any form however it is asked, behind each of the three APIs.

use serde_json::{Value, json};

use crate::provider::{Answer, Request};

pub const SPEECH: &str = "Good morning.";

fn first_number(text: &str) -> Value {
    json!(text.split(|it: char| !it.is_ascii_digit()).find_map(|it| it.parse::<u32>().ok()).unwrap())
}

fn from_schema(schema: &Value) -> Value {
    match (schema["properties"].as_object(), schema["enum"].get(0), schema["type"].as_str().unwrap()) {
        (Some(fields), ..) => fields.iter().map(|(key, field)| (key.clone(), from_schema(field))).collect(),
        (_, Some(first), _) => first.clone(),
        (.., "array") => json!([]),
        (.., "boolean") => json!(false),
        (.., "string") => json!("1"),
        _ => schema["description"].as_str().map_or_else(|| schema["minimum"].clone(), first_number),
    }
}

/// Reads one value of the shape that ends a prompt, and moves `rest` past it.
fn from_shape(rest: &mut &str) -> Value {
    let mut take = |end: &[char]| {
        let (taken, left) = rest.split_at(rest.find(end).unwrap());
        *rest = left;
        taken.to_owned()
    };
    let word = take(&['{', '[', '(', ',', '}']);
    match rest.chars().next().unwrap() {
        '{' => {
            let mut fields = json!({});
            while !rest.starts_with('}') {
                let (key, left) = rest[1..].split_once(": ").unwrap();
                *rest = left;
                fields[key.trim().trim_matches('"')] = from_shape(rest);
            }
            *rest = &rest[1..];
            fields
        }
        '[' => {
            *rest = &rest[1..];
            from_shape(rest);
            *rest = rest.strip_prefix(", …]").unwrap();
            json!([])
        }
        '(' => {
            let (range, left) = rest.split_once(')').unwrap();
            *rest = left;
            first_number(range)
        }
        _ if word == "boolean" => json!(false),
        _ => json!(word.split('"').nth(1).unwrap_or("1")),
    }
}

/// The form that a request asks for, filled in. `None` if it asks for a speech.
pub fn form(request: &Request) -> Option<Value> {
    let body = &request.body;
    let schemas = [
        &body["response_format"]["json_schema"]["schema"],
        &body["output_config"]["format"]["schema"],
        &body["format"],
    ];
    let last = body["messages"].as_array()?.last()?["content"].as_str()?;
    let shape = || last.rsplit_once("```json\n").map(|(_, mut shape)| from_shape(&mut shape));
    schemas.into_iter().find(|it| it.is_object()).map(from_schema).or_else(shape)
}

pub fn prompt_tokens(request: &Request) -> usize {
    request.body.to_string().len() / 4
}

/// A chat completion whose speech, if it is one, is `speech`.
pub fn completion(request: &Request, speech: &str) -> Value {
    let content = form(request).map_or(speech.to_owned(), |form| form.to_string());
    json!({
        "model": "served-1", "choices": [{"message": {"content": content}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": prompt_tokens(request), "completion_tokens": 10},
    })
}

/// Three characters at a time, which splits every marker.
fn pieces(text: &Value) -> Vec<String> {
    text.as_str().unwrap_or_default().chars().collect::<Vec<_>>().chunks(3).map(String::from_iter).collect()
}

/// Sends a completion whole, or as a stream if that was asked for.
pub fn openai(request: &Request, mut reply: Value) -> Answer {
    if request.body["stream"] != true {
        return Answer::json(reply);
    }
    let mut message = reply["choices"][0]["message"].take();
    let pieces = pieces(&message["content"]);
    if !pieces.is_empty() {
        message["content"].take();
    }
    let deltas = [message].into_iter().chain(pieces.into_iter().map(|it| json!({"content": it})));
    let chunks = deltas.map(|delta| json!({"choices": [{"delta": delta}]})).chain([reply]);
    Answer::events(chunks.map(|chunk| format!("data: {chunk}")).chain(["data: [DONE]".into()]))
}

pub fn plain(request: &Request) -> Answer {
    openai(request, completion(request, SPEECH))
}

pub fn anthropic(request: &Request, blocks: Value, stop_reason: &str, output_tokens: u64) -> Answer {
    let usage = json!({"input_tokens": prompt_tokens(request), "output_tokens": output_tokens});
    if request.body["stream"] != true {
        return Answer::json(
            json!({"model": "served-1", "content": blocks, "stop_reason": stop_reason, "usage": usage}),
        );
    }
    let start = json!({"type": "message_start", "message": {"model": "served-1", "content": [], "usage": usage}});
    let blocks =
        blocks.as_array().unwrap().iter().map(|it| json!({"type": "content_block_start", "content_block": it}));
    let end = json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage});
    Answer::events([start].into_iter().chain(blocks).chain([end]).map(|event| format!("data: {event}")))
}

/// Ollama's native API. It has 4,096 tokens of context unless it is told, and refuses a longer prompt.
pub fn ollama(request: &Request) -> Answer {
    assert_eq!((request.path.as_str(), &request.body["truncate"]), ("/api/chat", &json!(false)));
    let (options, sent) = (&request.body["options"], prompt_tokens(request) as u64);
    if sent + options["num_predict"].as_u64().unwrap() > options["num_ctx"].as_u64().unwrap_or(4096) {
        return Answer::error(400, json!("the input length exceeds the context length"));
    }
    let text = completion(request, SPEECH)["choices"][0]["message"]["content"].take();
    let line = |text: &str| json!({"model": "served-1", "message": {"content": text}, "done": false});
    let mut last = line(if request.body["stream"] == true { "" } else { text.as_str().unwrap() });
    last["message"]["thinking"] = "Keep quiet.".into();
    (last["done"], last["prompt_eval_count"], last["eval_count"]) = (true.into(), sent.into(), 10.into());
    if request.body["stream"] != true {
        return Answer::json(last);
    }
    let lines: String = pieces(&text).iter().map(|it| line(it)).chain([last]).map(|it| format!("{it}\n")).collect();
    Answer::raw(200, lines).header("content-type", "application/x-ndjson")
}
