//! A provider on loopback that does as little as it can.

use std::time::Duration;

use axum::{Router, body::Bytes, http::Uri};
use serde_json::{Value, json};

/// Gives its URL. A speech has 700 characters.
pub async fn start(delay: Duration) -> String {
    let completion = |text: String| {
        let choice = json!({"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"});
        let usage = json!({"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110});
        json!({"id": "c", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage})
    };
    let verdict = json!({
        "identity": "same", "identity_confidence": 0.8, "strength": "equal", "strength_confidence": 0.6,
        "scores": {}, "decisive_turn": 1, "reason": "It sounded like me.",
    });
    let noul = |name: &&'static str| (*name, json!({"type": "noul", "noul": if *name == "yes" { 0.95 } else { 0.0 }}));
    let answers: Value = dohyo_twenty::Probabilities::NAMES.iter().map(noul).collect();
    let decision = json!({"model": "m", "answers": answers, "usage": {"input_tokens": 100, "output_tokens": 10}});
    let bodies =
        [completion("The ring is round, and I am in it. ".repeat(20)), completion(verdict.to_string()), decision];
    let [speech, verdict, decision] = bodies.map(|body| Bytes::from(body.to_string()));
    let app = Router::new().fallback(async move |uri: Uri, request: Bytes| {
        let wants_verdict = || std::str::from_utf8(&request).is_ok_and(|it| it.contains("response_format"));
        let body = if !uri.path().ends_with("completions") {
            decision
        } else if wants_verdict() {
            verdict
        } else {
            speech
        };
        if !delay.is_zero() {
            tokio::time::sleep(delay).await;
        }
        ([("content-type", "application/json")], body)
    });
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let listener = socket.listen(1024).unwrap();
    let url = format!("http://{}/v1", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, app).into_future());
    url
}
