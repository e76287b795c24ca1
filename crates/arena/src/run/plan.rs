//! What a run stores about itself, so that any process can go on with it.

use std::{collections::BTreeMap, sync::Arc};

use dohyo_debate::DebateSettings;
use dohyo_duel::{Duel, DuelSettings, Player, Script};
use dohyo_game::{Forecast, Money, RuleError, Rules, Seat, toml_file::FormatOne};
use dohyo_league::{LeagueMatch, MatchRecord};
use serde::{Deserialize, Serialize};

use crate::{Result, gate::Learned, league::LeagueRun, models::Contestant, study::Study, twenty::GuessingSettings};

/// The games, each with the settings that all its matches share.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "lowercase")]
pub enum Game {
    Duel(DuelSettings),
    Debate(DebateSettings),
    Twenty(GuessingSettings),
    League(LeagueRun),
}

/// Makes the rules of one match.
pub(crate) type Rulebook = Box<dyn Fn(&Setup) -> Result<Box<dyn Rules>> + Send + Sync>;

impl Game {
    pub fn name(&self) -> &'static str {
        match self {
            Game::Duel(_) => "duel",
            Game::Debate(_) => "debate",
            Game::Twenty(_) => "twenty",
            Game::League(_) => "league",
        }
    }

    pub(crate) fn rulebook(&self) -> std::result::Result<Rulebook, RuleError> {
        match self {
            Game::Duel(settings) => {
                let script = Arc::new(Script::new(settings.clone())?);
                Ok(Box::new(move |setup| Ok(Box::new(Duel::new(script.clone(), setup.terms::<Player>()?)))))
            }
            Game::Debate(settings) => {
                let settings = Arc::new(settings.clone());
                Ok(Box::new(move |setup| Ok(Box::new(crate::debate::rules(&settings, setup)?))))
            }
            Game::Twenty(settings) => {
                let rules = settings.rules();
                Ok(Box::new(move |_| Ok(Box::new(rules.clone()))))
            }
            Game::League(_) => {
                Ok(Box::new(|setup| Ok(Box::new(LeagueMatch::new(setup.terms::<MatchRecord>()?.terms)?))))
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunPlan {
    pub format: FormatOne,
    pub dohyo_version: String,
    pub seed: u64,
    pub concurrency: usize,
    pub game: Game,
    pub contestants: Vec<Contestant>,
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub study: Option<Study>,
}

impl RunPlan {
    pub(crate) fn new(
        game: Game,
        contestants: Vec<Contestant>,
        seed: Option<u64>,
        concurrency: Option<usize>,
    ) -> RunPlan {
        RunPlan {
            format: FormatOne,
            dohyo_version: env!("CARGO_PKG_VERSION").into(),
            seed: seed.unwrap_or_else(|| rand::random::<u32>().into()),
            concurrency: RunPlan::concurrency_for(&contestants, concurrency),
            study: None,
            game,
            contestants,
            warnings: Vec::new(),
        }
    }

    pub(crate) fn concurrency_for(contestants: &[Contestant], chosen: Option<usize>) -> usize {
        // A person plays one match at a time, and so does a model that has every core or a single server slot.
        let is_serial = |who: &Contestant| who.endpoint().is_none() || who.speaks(dohyo_models::Dialect::Ollama);
        match chosen {
            _ if contestants.iter().any(Contestant::is_person) => 1,
            Some(chosen) => chosen.max(1),
            None if contestants.iter().any(is_serial) => 1,
            None => 8,
        }
    }

    pub(crate) fn check_keys(&self) -> Result<()> {
        self.contestants
            .iter()
            .try_for_each(|who| who.endpoint().map_or(Ok(()), |it| crate::models::key_for(it, &who.name).map(drop)))
    }

    pub fn seats_a_person(&self) -> bool {
        self.contestants.iter().any(Contestant::is_person)
    }

    pub(crate) fn occupant(&self, setup: &Setup, seat: &Seat) -> Result<(usize, &Contestant)> {
        let found = setup.seats.get(seat).and_then(|&index| Some((index, self.contestants.get(index)?)));
        found.ok_or_else(|| RuleError(format!("nobody sits at {seat}")).into())
    }

    pub(crate) fn worst_case(&self, setup: &Setup, calls: &[Forecast], learned: &Learned) -> Result<Money> {
        let price = |call: &Forecast| {
            Ok(learned.worst_case(self.occupant(setup, &call.seat)?.1, call.input_tokens, call.output_tokens))
        };
        calls.iter().map(price).sum()
    }
}

/// What sets one match apart from the others of its run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// Indexes into the plan's contestants.
    pub seats: BTreeMap<Seat, usize>,
    /// The game's own part, such as who opens. It names no model.
    pub terms: serde_json::Value,
    /// Its place in a study's design, by which an extension knows that it is there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<String>,
}

impl Setup {
    pub(crate) fn new(seats: impl IntoIterator<Item = (Seat, usize)>, terms: serde_json::Value) -> Setup {
        Setup { seats: seats.into_iter().collect(), terms, cell: None }
    }

    pub(crate) fn of(stored: &dohyo_store::StoredMatch) -> Result<Setup> {
        Ok(Setup::deserialize(&stored.setup)?)
    }

    pub(crate) fn terms<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        Ok(T::deserialize(&self.terms)?)
    }
}

/// A run that has been checked and priced, and not yet begun.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub plan: RunPlan,
    pub setups: Vec<Setup>,
    pub cap: Money,
}

#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    pub matches: usize,
    pub calls: usize,
    pub likely_cost_usd: Money,
    pub worst_cost_usd: Money,
    pub worst_match_usd: Money,
    pub cap_usd: Money,
    /// How many matches the cap pays for if each costs its worst case.
    pub matches_assured: usize,
    pub interval_width: IntervalWidths,
    pub prices: BTreeMap<String, String>,
    pub warnings: Vec<String>,
}

/// Of the 95% interval of a rate near a half, where it is widest; for a model or pairing, the one that plays least.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct IntervalWidths {
    pub overall: f64,
    pub per_model: f64,
    pub per_pairing: f64,
}

impl IntervalWidths {
    fn of(setups: &[Setup]) -> IntervalWidths {
        let (mut models, mut pairings) = (BTreeMap::<usize, u64>::new(), BTreeMap::<_, u64>::new());
        for setup in setups {
            let mut seated: Vec<usize> = setup.seats.values().copied().collect();
            seated.sort_unstable();
            *pairings.entry(seated.clone()).or_default() += 1;
            seated.dedup();
            seated.into_iter().for_each(|model| *models.entry(model).or_default() += 1);
        }
        let width = |matches: Option<u64>| dohyo_stats::Rate::expected_width(matches.unwrap_or(0));
        IntervalWidths {
            overall: width(Some(setups.len() as u64)),
            per_model: width(models.into_values().min()),
            per_pairing: width(pairings.into_values().min()),
        }
    }
}

/// A forecast counts a byte of prompt as a token, and every reply as full. Real calls use about this share.
const LIKELY_INPUT: f64 = 0.45;
const LIKELY_OUTPUT: f64 = 0.75;

impl Proposal {
    pub fn estimate(&self) -> Result<Estimate> {
        let (plan, rulebook) = (&self.plan, self.plan.game.rulebook()?);
        let mut estimate = Estimate {
            matches: self.setups.len(),
            calls: 0,
            likely_cost_usd: Money::ZERO,
            worst_cost_usd: Money::ZERO,
            worst_match_usd: Money::ZERO,
            cap_usd: self.cap,
            matches_assured: 0,
            interval_width: IntervalWidths::of(&self.setups),
            prices: plan.contestants.iter().map(|who| (who.name.clone(), who.describe_price())).collect(),
            warnings: plan.warnings.clone(),
        };
        for setup in &self.setups {
            let calls = rulebook(setup)?.forecast(&[])?;
            for call in &calls {
                let who = plan.occupant(setup, &call.seat)?.1;
                let usage = dohyo_models::Usage {
                    input_tokens: (call.input_tokens as f64 * LIKELY_INPUT) as u64,
                    output_tokens: (f64::from(call.output_tokens) * LIKELY_OUTPUT) as u64
                        + u64::from(who.reasoning_tokens / 4),
                    ..Default::default()
                };
                estimate.likely_cost_usd += who.price.cost(&usage, jiff::Timestamp::now());
            }
            let worst = plan.worst_case(setup, &calls, &Learned::default())?;
            estimate.calls += calls.len();
            estimate.worst_cost_usd += worst;
            estimate.worst_match_usd = estimate.worst_match_usd.max(worst);
            estimate.matches_assured += usize::from(estimate.worst_cost_usd <= self.cap);
        }
        if estimate.likely_cost_usd > self.cap || estimate.matches_assured == 0 && estimate.matches > 0 {
            estimate.warnings.push("the cap will probably stop this run early, and its intervals will be wider".into());
        }
        Ok(estimate)
    }
}
