use std::time::Duration;

use dohyo_game::Money;
use dohyo_models::{Dialect, Endpoint, Price, Tuning};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// The source of the price of a model on the user's own machine. Runs store these two.
pub(crate) const RUNS_HERE: &str = "it runs here";
pub(super) const OPENROUTERS_LIST: &str = "OpenRouter's list";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Backing {
    Hosted {
        endpoint: Endpoint,
        model: String,
    },
    /// A Hugging Face name, or an absolute folder.
    Local {
        model: String,
    },
    /// The keyless answerer of twenty questions.
    Embedded,
    Person,
}

/// A model or person as a run stores it: enough for any process to resume the run, and no key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contestant {
    pub name: String,
    pub backing: Backing,
    pub tuning: Tuning,
    /// Output tokens allowed for hidden reasoning, on top of the visible limit.
    pub reasoning_tokens: u32,
    pub price: Price,
    /// How far above `price` a bill may go, where upstreams differ.
    pub headroom: Decimal,
    pub price_source: String,
    /// The same for every name of one model.
    pub identity: String,
    pub family: Option<String>,
    pub knowledge_cutoff: Option<String>,
}

impl Contestant {
    pub fn is_person(&self) -> bool {
        self.backing == Backing::Person
    }

    pub fn endpoint(&self) -> Option<&Endpoint> {
        match &self.backing {
            Backing::Hosted { endpoint, .. } => Some(endpoint),
            _ => None,
        }
    }

    pub(crate) fn decides(&self) -> bool {
        self.endpoint().is_some_and(|endpoint| endpoint.api == dohyo_models::Api::Decisions)
    }

    pub(crate) fn speaks(&self, dialect: Dialect) -> bool {
        self.endpoint().is_some_and(|endpoint| endpoint.dialect == dialect)
    }

    /// Two people are never each other's clone.
    pub fn is_clone_of(&self, other: &Contestant) -> bool {
        self.identity == other.identity && !self.is_person()
    }

    pub(crate) fn shares_family_with(&self, other: &Contestant) -> bool {
        self.is_clone_of(other) || (self.family.is_some() && self.family == other.family)
    }

    pub(crate) fn deadline(&self) -> Option<Duration> {
        self.endpoint().map(|endpoint| Duration::from_secs_f64(endpoint.timeout_seconds))
    }

    pub(crate) fn worst_case(&self, input_tokens: u64, output_tokens: u64) -> Money {
        self.price.worst_case(input_tokens, output_tokens).times(self.headroom)
    }

    /// OpenRouter resells, so its price for a model that is bought elsewhere is only an estimate.
    pub(crate) fn price_warning(&self) -> Option<String> {
        (self.price_source.starts_with(OPENROUTERS_LIST) && !self.speaks(Dialect::OpenRouter)).then(|| {
            format!(
                "the cap rests on an estimate: the only known price of {} is a reseller's ({}), and the real bill may be \
                 higher; set its input_price and output_price",
                self.name, self.price_source
            )
        })
    }

    /// The price for people to read, with where it came from.
    pub fn describe_price(&self) -> String {
        let per_million =
            |rate: Option<Decimal>| Money::from_dollars(rate.unwrap_or_default() * Decimal::from(1_000_000));
        if self.price.is_free() {
            return format!("free ({})", self.price_source);
        }
        let [input, output] =
            [self.price.base.prompt, self.price.base.completion].map(|rate| per_million(rate).rounded());
        format!("{input} in and {output} out per million tokens ({})", self.price_source)
    }
}

/// One for each official, such as a judge, that is of a player's family.
pub(crate) fn same_family_warnings<'a>(
    role: &'a str,
    officials: &'a [Contestant],
    players: &'a [Contestant],
) -> impl Iterator<Item = String> + 'a {
    officials.iter().filter_map(move |official| {
        let (name, kin) = (&official.name, &players.iter().find(|player| player.shares_family_with(official))?.name);
        Some(format!("the {role} {name} is of the same family as the player {kin}, and may favour it"))
    })
}
