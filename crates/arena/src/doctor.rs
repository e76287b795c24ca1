//! Checks settings, keys, prices and models, and goes on past each failure.

use std::collections::BTreeSet;

use dohyo_game::{Ask, Lang, Money, Seat, View};
use dohyo_twenty::{Question, Word};
use serde::Serialize;

use crate::{
    Arena, Audience, Result,
    gate::{Answered, ChatCall, Gate, Purse},
    models::{Backing, Contestant, Roster, connect_chat, key_for},
    pocket::Pocket,
    twenty::{Answerer, Case},
};

/// For each model. A greeting costs a small share of this even from the dearest.
const CAP: Money = Money::from_whole_dollars(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Worth knowing, and in the way of nothing that was asked for.
    Note,
    Failed,
}

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub subject: String,
    pub status: Health,
    pub detail: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Checkup {
    pub ok: bool,
    pub checks: Vec<Check>,
    pub cost_usd: Money,
}

impl Checkup {
    fn add(&mut self, subject: impl Into<String>, status: Health, detail: impl ToString) {
        self.ok &= status != Health::Failed;
        self.checks.push(Check { subject: subject.into(), status, detail: detail.to_string() });
    }
}

impl Arena {
    /// Tries the named models, or with none those that the settings name.
    pub async fn doctor(&self, named: &[String], audience: &Audience) -> Result<Checkup> {
        let mut checkup = Checkup { ok: true, checks: Vec::new(), cost_usd: Money::ZERO };
        let path = &self.settings.path;
        let state = if path.exists() { "is valid" } else { "is not there, so the defaults apply" };
        checkup.add("settings", Health::Ok, format!("{} {state}", path.display()));
        for (provider, endpoint) in &self.settings.providers {
            let Some(variable) = &endpoint.api_key_env else { continue };
            let (status, detail) = match key_for(endpoint, provider) {
                Ok(_) => (Health::Ok, format!("{variable} is set")),
                Err(_) if std::env::var_os(variable).is_none() => (Health::Note, format!("{variable} is not set")),
                Err(problem) => (Health::Note, problem.to_string()),
            };
            checkup.add(format!("key for {provider}"), status, detail);
        }
        let twenty = &self.settings.twenty;
        let in_settings = self.settings.models.keys().chain(&twenty.model).chain(&twenty.reviewer);
        let names: BTreeSet<&String> = if named.is_empty() { in_settings.collect() } else { named.iter().collect() };
        checkup.add("answerer", Health::Ok, format!("twenty questions is answered by {}", self.answerer_name(None)));
        let mut roster = Roster::new(self)?;
        for name in names {
            let who = match roster.resolve(name).await {
                Ok(who) if who.is_person() => continue,
                Ok(who) => who,
                Err(problem) => {
                    checkup.add(format!("price of {name}"), Health::Failed, problem);
                    continue;
                }
            };
            checkup.add(format!("price of {name}"), Health::Ok, who.describe_price());
            let (gate, pocket) = (Gate::new(audience, Default::default()), Pocket::new(CAP));
            match self.greet(&who, &gate, &pocket).await {
                Ok(detail) => checkup.add(name, Health::Ok, detail),
                Err(problem) => checkup.add(name, Health::Failed, problem),
            }
            checkup.cost_usd += *pocket.spent();
            gate.learned().warnings.values().for_each(|warning| checkup.add(name, Health::Note, warning));
        }
        match roster.list_in_use() {
            Some(source) => checkup.add("price list", Health::Ok, source),
            None => checkup.add("price list", Health::Note, "none yet; OpenRouter's is fetched when a model needs it"),
        }
        roster.warnings.iter().for_each(|warning| checkup.add("price list", Health::Note, warning));
        Ok(checkup)
    }

    async fn greet(&self, who: &Contestant, gate: &Gate, pocket: &Pocket) -> Result<String> {
        if who.decides() || who.backing == Backing::Embedded {
            return self.quiz(who, gate, pocket).await;
        }
        let model = connect_chat(self, who, &gate.audience).await?;
        let mut view = View::new("Be brief.");
        view.hear("Say hello.");
        let ask = Ask::new(Seat::new("doctor"), "greeting", view, 16);
        let call =
            ChatCall { who, model: &*model, ask: &ask, move_number: 0, seed: rand::random(), user: "dohyo-doctor" };
        let answered = gate.chat(pocket, call).await.map_err(|halt| gate.explain(halt))?;
        let Answered { ticket, charge, record, .. } = answered;
        pocket.settle(ticket, charge, &record).await.map_err(|halt| gate.explain(halt))?;
        let served = record.receipt.served_model.map(|model| format!(" as {model}")).unwrap_or_default();
        Ok(format!("answered{served} in {} ms", record.latency_ms.unwrap_or_default()))
    }

    async fn quiz(&self, who: &Contestant, gate: &Gate, pocket: &Pocket) -> Result<String> {
        let (answerer, bank) = (Answerer::connect(self, who.clone(), &gate.audience).await?, self.bank().await?);
        let word = Word { facts: "Cats purr.".into(), ..Word::without_sheet("cat", Lang::En) };
        let question = Question::new("Does it purr?", Lang::En)?;
        let case = Case {
            uses_pins: false,
            uses_cache: false,
            ..Case::new(&bank, &word, &question, self.settings.twenty.thresholds)
        };
        let answered = answerer.answer(gate, pocket, &case).await.map_err(|halt| gate.explain(halt))?;
        Ok(format!("answered \"{}\" to whether a cat purrs", answered.ruling.answer))
    }
}
