//! A chat model asked for structured replies outside any match.

use std::sync::Arc;

use dohyo_game::{Ask, Reading};
use dohyo_models::ChatModel;

use super::gate::{Budget, ChatCall, Gate};
use crate::{
    Arena, Audience, Error, Progress, Result,
    models::{Contestant, ModelResolver, connect_chat},
};

pub(crate) struct StructuredCaller {
    pub who: Contestant,
    model: Arc<dyn ChatModel>,
    gate: Gate,
}

impl StructuredCaller {
    pub(crate) async fn connect(arena: &Arena, name: &str, audience: &Audience) -> Result<StructuredCaller> {
        let who = ModelResolver::new(arena)?.resolve_chat_model(name).await?;
        who.price_warning().iter().for_each(|warning| audience.watcher.see(Progress::Warning(warning)));
        Ok(StructuredCaller {
            model: connect_chat(arena, &who, audience).await?,
            who,
            gate: Gate::new(audience, Default::default()),
        })
    }

    /// A reply that `read` refuses is asked for once more, with the reason.
    pub(crate) async fn ask<T>(
        &self,
        budget: &impl Budget,
        mut ask: Ask,
        read: impl Fn(&str) -> std::result::Result<T, String>,
    ) -> Result<T> {
        let mut replies = Vec::new();
        loop {
            let call = ChatCall::alone(&self.who, &*self.model, &ask);
            let answered = self.gate.chat(budget, call).await.map_err(|halt| self.gate.explain(halt))?;
            budget
                .settle(answered.ticket, answered.charge, &answered.record)
                .await
                .map_err(|halt| self.gate.explain(halt))?;
            replies.push(answered.value);
            match Reading::of(&replies, &read) {
                Reading::Valid(value) => return Ok(value),
                Reading::Unreadable { problem, .. } => {
                    return Err(Error::Failed(format!("{}'s reply could not be read: {problem}", self.who.name)));
                }
                Reading::Pending { problem } => {
                    let problem = problem.unwrap_or_default();
                    let correction = format!("That could not be read: {problem}. Reply with the JSON object alone.");
                    ask = ask.again(&replies.concat(), &correction);
                }
            }
        }
    }
}
