//! What tokens cost.

use dohyo_game::Money;
use jiff::{Timestamp, tz::Offset};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::Usage;

/// US dollars for one token of each kind, and for one request. The names are those of OpenRouter's list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rates {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completion: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_cache_read: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_cache_write: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub internal_reasoning: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<Decimal>,
}

impl Rates {
    fn zip(self, other: Rates, pick: impl Fn(Option<Decimal>, Option<Decimal>) -> Option<Decimal>) -> Rates {
        Rates {
            prompt: pick(self.prompt, other.prompt),
            completion: pick(self.completion, other.completion),
            input_cache_read: pick(self.input_cache_read, other.input_cache_read),
            input_cache_write: pick(self.input_cache_write, other.input_cache_write),
            internal_reasoning: pick(self.internal_reasoning, other.internal_reasoning),
            request: pick(self.request, other.request),
        }
    }
}

/// Rates that replace the base ones for long prompts, or at certain times.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Override {
    min_prompt_tokens: Option<u64>,
    /// HHMM. The end is excluded, and may lie past midnight.
    utc_start: Option<i32>,
    utc_end: Option<i32>,
    utc_days: Option<Vec<String>>,
    #[serde(flatten)]
    rates: Rates,
}

impl Override {
    fn covers_length(&self, input_tokens: u64) -> bool {
        self.min_prompt_tokens.is_none_or(|least| input_tokens > least)
    }

    fn covers_time(&self, at: Timestamp) -> bool {
        let at = Offset::UTC.to_datetime(at);
        let clock = i32::from(at.hour()) * 100 + i32::from(at.minute());
        let (start, end) = (self.utc_start.unwrap_or(0), self.utc_end.unwrap_or(2400));
        let in_hours = if start <= end { (start..end).contains(&clock) } else { clock >= start || clock < end };
        let today = at.strftime("%A").to_string();
        in_hours && self.utc_days.as_ref().is_none_or(|days| days.iter().any(|day| day.eq_ignore_ascii_case(&today)))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Price {
    #[serde(flatten)]
    pub base: Rates,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    discount: Option<Decimal>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    overrides: Vec<Override>,
}

impl From<Rates> for Price {
    fn from(base: Rates) -> Price {
        Price { base, ..Price::default() }
    }
}

impl Price {
    pub fn free() -> Price {
        Rates { prompt: Some(Decimal::ZERO), completion: Some(Decimal::ZERO), ..Rates::default() }.into()
    }

    /// A router's `-1` is not a price.
    pub fn is_known(&self) -> bool {
        [self.base.prompt, self.base.completion].iter().all(|rate| rate.is_some_and(|rate| rate >= Decimal::ZERO))
    }

    pub fn is_free(&self) -> bool {
        self.worst_case(u64::from(u32::MAX), 1) == Money::ZERO
    }

    pub fn cost(&self, usage: &Usage, at: Timestamp) -> Money {
        let applying =
            self.overrides.iter().filter(|rule| rule.covers_length(usage.input_tokens) && rule.covers_time(at));
        let rates = applying.fold(self.base, |rates, rule| rates.zip(rule.rates, |old, new| new.or(old)));
        let cached = usage.cached_tokens.min(usage.input_tokens);
        let written = usage.cache_write_tokens.min(usage.input_tokens - cached);
        let reasoning = usage.reasoning_tokens.min(usage.output_tokens);
        let kept = Decimal::ONE - self.discount.unwrap_or_default().clamp(Decimal::ZERO, Decimal::ONE);
        let full = total([
            (usage.input_tokens - cached - written, rates.prompt),
            (cached, rates.input_cache_read.or(rates.prompt)),
            (written, rates.input_cache_write.or(rates.prompt)),
            (usage.output_tokens - reasoning, rates.completion),
            (reasoning, rates.internal_reasoning.filter(|rate| !rate.is_zero()).or(rates.completion)),
            (1, rates.request),
        ]);
        Money::from_dollars(full * kept)
    }

    /// The highest rate of each kind that a prompt of this length can meet, at any time of day.
    pub fn dearest(&self, input_tokens: u64) -> Rates {
        let possible = self.overrides.iter().filter(|rule| rule.covers_length(input_tokens));
        possible.fold(self.base, |rates, rule| rates.zip(rule.rates, Ord::max))
    }

    pub fn worst_case(&self, input_tokens: u64, output_tokens: u64) -> Money {
        let rates = self.dearest(input_tokens);
        Money::from_dollars(total([
            (input_tokens, rates.prompt.max(rates.input_cache_write).max(rates.input_cache_read)),
            (output_tokens, rates.completion.max(rates.internal_reasoning)),
            (1, rates.request),
        ]))
    }
}

fn total<const N: usize>(items: [(u64, Option<Decimal>); N]) -> Decimal {
    let amounts = items.map(|(count, rate)| Decimal::from(count).saturating_mul(rate.unwrap_or_default()));
    amounts.into_iter().fold(Decimal::ZERO, Decimal::saturating_add)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn price(pricing: serde_json::Value) -> Price {
        let price: Price = serde_json::from_value(pricing).unwrap();
        assert_eq!(serde_json::from_str::<Price>(&serde_json::to_string(&price).unwrap()).unwrap(), price);
        price
    }

    fn cost(price: &Price, input_tokens: u64, cached_tokens: u64, time: &str) -> String {
        let usage = Usage { input_tokens, cached_tokens, output_tokens: 100, ..Usage::default() };
        price.cost(&usage, format!("2026-12-25T{time}:00Z").parse().unwrap()).to_string()
    }

    #[test]
    fn cached_tokens_are_charged_once_at_their_own_rate() {
        let price = price(json!({"prompt": "0.000001", "completion": "0.000002", "input_cache_read": "0.0000001"}));
        assert_eq!(cost(&price, 1000, 800, "12:00"), "0.00048");
    }

    #[test]
    fn overrides_apply_by_length_hour_and_day() {
        let price = price(json!({"prompt": "0.000001", "completion": "0", "discount": 0.5, "overrides": [
            {"min_prompt_tokens": 1000, "prompt": "0.000002"},
            {"utc_start": 2200, "utc_end": 100, "utc_days": ["friday"], "prompt": "0.000004"},
            {"utc_days": ["monday"], "prompt": "0.000003"},
        ]}));
        assert_eq!(cost(&price, 1000, 0, "12:00"), "0.0005");
        assert_eq!(cost(&price, 2000, 0, "01:00"), "0.002");
        assert_eq!(cost(&price, 1000, 0, "00:59"), "0.002");
        assert_eq!(price.worst_case(1000, 100).to_string(), "0.004");
    }

    #[test]
    fn a_rate_finer_than_a_nano_dollar_is_kept() {
        let price = price(json!({"prompt": "0.0000000208333333333333", "completion": "0"}));
        assert_eq!(cost(&price, 3_000_000, 0, "12:00"), "0.0625");
        assert!(price.is_known() && !price.is_free() && Price::free().is_free());
        assert!(!self::price(json!({"prompt": "-1", "completion": "-1"})).is_known());
    }
}
