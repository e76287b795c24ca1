//! Checks settings, keys, prices and models, and goes on past each failure.

use std::{collections::BTreeSet, sync::Arc};

use dohyo_duel::{Duel, DuelSettings, Judgement, Player, Prompts, Record, Rubric, Script};
use dohyo_game::{Lang, Money, Next, Rules};
use dohyo_twenty::{Question, Word};
use serde::Serialize;

use crate::{
    Arena, Audience, Error, Result,
    engine::{
        budget::InMemoryBudget,
        gate::{Answered, Budget, ChatCall, Gate},
    },
    games::twenty::{Answerer, Case},
    models::{Backing, Contestant, ModelResolver, connect_chat, key_for},
};

/// The cap for each model. A short speech and a verdict cost a small share of this even on the most expensive.
const CAP: Money = Money::from_whole_dollars(2);

const SPEECH_TOKENS: u32 = 60;
const PARTNERS_SPEECH: &str = "Hello. I would say that a good question matters more than a quick answer.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// Worth knowing, but blocks nothing that was asked for.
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
        let mut resolver = ModelResolver::new(self)?;
        for name in names {
            let who = match resolver.resolve(name).await {
                Ok(who) if who.is_person() => continue,
                Ok(who) => who,
                Err(problem) => {
                    checkup.add(format!("price of {name}"), Health::Failed, problem);
                    continue;
                }
            };
            checkup.add(format!("price of {name}"), Health::Ok, who.describe_price());
            who.price_warning()
                .iter()
                .for_each(|warning| checkup.add(format!("price of {name}"), Health::Note, warning));
            let (gate, budget) = (Gate::new(audience, Default::default()), InMemoryBudget::new(CAP));
            let outcome = match who.decides() || who.backing == Backing::Embedded {
                true => self.quiz(&who, &gate, &budget).await.map(|detail| checkup.add(name, Health::Ok, detail)),
                false => self.play_test_duel(&who, &gate, &budget, &mut checkup).await,
            };
            // The gate's messages begin with the model's name, which is the check's subject already.
            outcome.unwrap_or_else(|problem| {
                checkup.add(name, Health::Failed, problem.to_string().replacen(&format!("{name}: "), "", 1))
            });
            checkup.cost_usd += *budget.spent();
            gate.learned().warnings.values().for_each(|warning| checkup.add(name, Health::Note, warning));
        }
        match resolver.list_in_use() {
            Some(source) => checkup.add("price list", Health::Ok, source),
            None => checkup.add("price list", Health::Note, "none yet; OpenRouter's is fetched when a model needs it"),
        }
        resolver.warnings.iter().for_each(|warning| checkup.add("price list", Health::Note, warning));
        Ok(checkup)
    }

    /// Plays one seat of a duel of two turns: a speech, and then its verdict.
    async fn play_test_duel(
        &self,
        who: &Contestant,
        gate: &Gate,
        budget: &InMemoryBudget,
        checkup: &mut Checkup,
    ) -> Result<()> {
        let settings = DuelSettings {
            turns: 2,
            max_tokens: SPEECH_TOKENS,
            lang: Lang::En,
            topic: None,
            interview: false,
            spectator: false,
            prompts: Prompts::shipped(Lang::En),
            rubric: Rubric::parse(Rubric::SHIPPED, Lang::En).map_err(|error| Error::Failed(error.message))?,
        };
        let duel = Duel::new(Arc::new(Script::new(settings.clone())?), Player::Alpha);
        let (model, mut moves) = (connect_chat(self, who, &gate.audience).await?, Vec::new());
        while let Next::Ask(ask) = duel.next(&moves)? {
            if ask.seat != Player::Alpha.seat() {
                if ask.form.is_some() {
                    break;
                }
                moves.push(ask.answered(PARTNERS_SPEECH));
                continue;
            }
            let explain = |halt| match ask.form {
                Some(_) => Error::Failed(format!("it can give no verdict: {}", gate.explain(halt))),
                None => gate.explain(halt),
            };
            let Answered { value, ticket, charge, record } =
                gate.chat(budget, ChatCall::alone(who, &*model, &ask)).await.map_err(explain)?;
            budget.settle(ticket, charge, &record).await.map_err(explain)?;
            if ask.form.is_none() {
                let served = record.receipt.served_model.map(|model| format!(" as {model}")).unwrap_or_default();
                let detail = format!("answered{served} in {} ms", record.latency_ms.unwrap_or_default());
                checkup.add(&who.name, Health::Ok, detail);
            }
            moves.push(ask.answered(value));
        }
        if let Judgement::Unreadable { problem, .. } = Record::of(&settings, &moves)?.judgement(Player::Alpha) {
            return Err(Error::Failed(format!("it can give no verdict: in two tries, {problem}")));
        }
        let learned = gate.learned().clone();
        let (mut accepted, room) = (learned.adaptations_of(who).describe(), learned.reasoning_room(who));
        accepted.extend((room > 0).then(|| format!("{room} tokens of room for reasoning")));
        checkup.add(&who.name, Health::Ok, format!("gave a verdict. It accepts: {}", accepted.join("; ")));
        Ok(())
    }

    async fn quiz(&self, who: &Contestant, gate: &Gate, budget: &InMemoryBudget) -> Result<String> {
        let (answerer, bank) = (Answerer::connect(self, who.clone(), &gate.audience).await?, self.bank().await?);
        let word = Word { facts: "Cats purr.".into(), ..Word::without_sheet("cat", Lang::En) };
        let question = Question::new("Does it purr?", Lang::En)?;
        let case = Case {
            uses_pins: false,
            uses_cache: false,
            ..Case::new(&bank, &word, &question, self.settings.twenty.thresholds)
        };
        let answered = answerer.answer(gate, budget, &case).await.map_err(|halt| gate.explain(halt))?;
        Ok(format!("answered \"{}\" to whether a cat purrs", answered.ruling.answer))
    }
}
