//! Decision models over the System One API: one state and some yes/no questions in, probabilities out.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::{
    Dialect, Endpoint, Fault, Receipt, Tuning, Usage,
    http::{Link, cost_of, count_of, header, text_of},
    openai::reported_cost,
};

#[derive(Debug)]
pub struct DecisionModel {
    link: Link,
    dialect: Dialect,
    model: String,
    tuning: Tuning,
}

impl DecisionModel {
    pub(crate) fn new(link: Link, endpoint: &Endpoint, model: &str, tuning: &Tuning) -> DecisionModel {
        DecisionModel { link, dialect: endpoint.dialect, model: model.to_owned(), tuning: tuning.clone() }
    }

    /// `questions` are names with instructions. One that the server left unanswered is absent from the result.
    pub async fn decide(
        &self,
        state: &Value,
        questions: &[(&str, String)],
    ) -> Result<(BTreeMap<String, f64>, Receipt), Fault> {
        let noul = |(name, instructions): &(&str, String)| {
            ((*name).to_owned(), json!({"type": "noul", "instructions": instructions}))
        };
        let mut body = json!({"model": self.model, "state": state, "questions": questions.iter().map(noul).collect::<Map<_, _>>()});
        if self.dialect == Dialect::OpenRouter {
            body["user"] = "dohyo-twenty".into();
            if !self.tuning.routing.is_empty() {
                body["provider"] = self.tuning.routing.clone().into();
            }
        }
        self.tuning.extra.iter().for_each(|(name, value)| body[name] = value.clone());
        let response = self.link.send(self.link.post("systemone", &body)).await?;
        let text = |name: &str| header(response.headers(), name).map(str::to_owned);
        let (request_id, gateway_cost) = (text("x-typesafe-request-id"), text("x-litellm-response-cost"));
        let reply = self.link.json(response).await?;
        if !reply["error"].is_null() {
            return Err(Fault::from_body(&reply));
        }
        let usage = &reply["usage"];
        let output_tokens = count_of(&usage["output_tokens"]).unwrap_or(0);
        let receipt = Receipt {
            usage: count_of(&usage["input_tokens"]).map(|input_tokens| Usage {
                input_tokens,
                output_tokens,
                ..Usage::default()
            }),
            reported_cost: reported_cost(usage).max(gateway_cost.and_then(|cost| cost_of(&cost.into()))),
            served_model: text_of(&reply["model"]),
            upstream: text_of(&reply["provider"]),
            upstream_id: text_of(&reply["id"]).or(request_id),
            ..Receipt::default()
        };
        let answers = reply["answers"].as_object().into_iter().flatten();
        Ok((answers.filter_map(|(name, answer)| Some((name.clone(), answer["noul"].as_f64()?))).collect(), receipt))
    }
}
