//! Prometheus metrics. No label holds a player's text or a word.

use std::time::Duration;

use axum::{extract::State, http::header, response::IntoResponse};
use dohyo_arena::daily::{Code, TurnReply};
use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use serde::Serialize;

use crate::Shared;

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels, Counter>,
    seconds: Family<Labels, Histogram, fn() -> Histogram>,
    questions: Family<Labels, Counter>,
    ready: Gauge,
}

fn name_of(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or("repeat").to_owned()
}

impl Metrics {
    pub fn new() -> Metrics {
        let mut it = Metrics {
            registry: Registry::with_prefix("dohyo"),
            requests: Family::default(),
            seconds: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 3.0, 10))),
            questions: Family::default(),
            ready: Gauge::default(),
        };
        it.registry.register("requests", "HTTP requests by route and status", it.requests.clone());
        it.registry.register("request_seconds", "Time to answer a request", it.seconds.clone());
        it.registry.register(
            "questions",
            "Questions by the source of their answer, or by why they got none",
            it.questions.clone(),
        );
        it.registry.register("answerer_ready", "1 once the answerer has its models", it.ready.clone());
        it
    }

    pub fn count_request(&self, route: &str, status: u16, time: Duration) {
        self.requests.get_or_create(&vec![("route", route.to_owned()), ("status", status.to_string())]).inc();
        self.seconds.get_or_create(&vec![("route", route.to_owned())]).observe(time.as_secs_f64());
    }

    pub fn count_question(&self, outcome: Result<&TurnReply, Code>) {
        self.questions
            .get_or_create(&vec![("outcome", outcome.map_or_else(name_of, |reply| name_of(reply.source)))])
            .inc();
    }
}

pub async fn render(State(app): State<Shared>) -> impl IntoResponse {
    app.metrics.ready.set(app.host.readiness().ready.into());
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = prometheus_client::encoding::text::encode(&mut text, &app.metrics.registry);
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}
