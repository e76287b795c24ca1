//! What vendors charge for their own models, from LiteLLM's table `model_prices_and_context_window.json`.

use rust_decimal::Decimal;
use serde_json::{Map, Value, json};

use crate::Price;

/// Each vendor's name in the table, its API's host, and its name in OpenRouter's ids.
const VENDORS: [(&str, &str, &str); 15] = [
    ("openai", "api.openai.com", "openai"),
    ("anthropic", "api.anthropic.com", "anthropic"),
    ("gemini", "generativelanguage.googleapis.com", "google"),
    ("deepseek", "api.deepseek.com", "deepseek"),
    ("mistral", "api.mistral.ai", "mistralai"),
    ("groq", "api.groq.com", "groq"),
    ("xai", "api.x.ai", "x-ai"),
    ("moonshot", "api.moonshot.ai", "moonshotai"),
    ("zai", "api.z.ai", "z-ai"),
    ("minimax", "api.minimax.io", "minimax"),
    ("cerebras", "api.cerebras.ai", "cerebras"),
    ("together_ai", "api.together.ai", "together"),
    ("fireworks_ai", "api.fireworks.ai", "fireworks"),
    ("deepinfra", "api.deepinfra.com", "deepinfra"),
    ("sambanova", "api.sambanova.ai", "sambanova"),
];

/// The table's names for the rates, with ours.
const RATES: [(&str, &str); 5] = [
    ("input_cost_per_token", "prompt"),
    ("output_cost_per_token", "completion"),
    ("cache_read_input_token_cost", "input_cache_read"),
    ("cache_creation_input_token_cost", "input_cache_write"),
    ("output_cost_per_reasoning_token", "internal_reasoning"),
];

const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// A company that sells models through its own API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vendor {
    pub name: &'static str,
    pub at_openrouter: &'static str,
}

impl Vendor {
    /// The vendor at an address, or else the one that the provider is named after, as a proxy for it would be.
    pub fn of(provider: &str, base_url: &str) -> Option<Vendor> {
        let host = base_url.split('/').nth(2).unwrap_or_default();
        let found = VENDORS.iter().find(|it| it.1 == host).or_else(|| VENDORS.iter().find(|it| it.0 == provider));
        found.map(|&(name, _, at_openrouter)| Vendor { name, at_openrouter })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct VendorListing {
    pub price: Price,
    pub can_reason: bool,
}

/// The part of the table that prices these vendors' chat models, in the table's own form.
#[derive(Clone, Debug)]
pub struct VendorPrices(Map<String, Value>);

/// Splits a name such as `input_cost_per_token_above_200k_tokens` into our name for the rate and the prompt's length.
fn rate_named(name: &str) -> Option<(&'static str, Option<u64>)> {
    let (rate, above) = match name.split_once("_above_") {
        Some((rate, length)) => (rate, Some(length.strip_suffix("k_tokens")?.parse::<u64>().ok()? * 1000)),
        None => (name, None),
    };
    RATES.iter().find(|(theirs, _)| *theirs == rate).map(|(_, ours)| (*ours, above))
}

/// The rates for prompts above a length, or with none the base rates.
fn rates(entry: &Value, above: Option<u64>) -> Value {
    let rate = |(name, value): (&String, &Value)| {
        let (ours, _) = rate_named(name).filter(|(_, length)| *length == above)?;
        Some((ours.to_owned(), json!(Decimal::try_from(value.as_f64()?).ok()?)))
    };
    Value::Object(entry.as_object().into_iter().flatten().filter_map(rate).collect())
}

fn off_peak_overrides(off_peak: &Value) -> Vec<Value> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
    let mut overrides = Vec::new();
    for window in off_peak["windows"].as_array().into_iter().flatten() {
        let day = |number: &Value| WEEKDAYS.get(number.as_u64()?.checked_sub(1)? as usize);
        let days = window["weekdays"].as_array().map(|days| days.iter().filter_map(day).collect::<Vec<_>>());
        for hours in list(&window["hours_utc"]) {
            let clock = |time: &str| time.replace(':', "").parse::<u32>().ok();
            let span = hours.as_str().and_then(|hours| hours.split_once('-'));
            let Some((start, end)) = span.and_then(|(start, end)| clock(start).zip(clock(end))) else { continue };
            let mut rule = rates(off_peak, None);
            (rule["utc_start"], rule["utc_end"]) = (start.into(), if end == 0 { 2400 } else { end }.into());
            rule["utc_days"] = json!(days);
            overrides.push(rule);
        }
    }
    overrides
}

impl VendorPrices {
    pub fn parse(json: &str) -> Result<VendorPrices, String> {
        let mut table: Map<String, Value> = serde_json::from_str(json)
            .map_err(|error| format!("it is not a JSON object: {}", dohyo_game::plain_json_error(&error)))?;
        table.retain(|_, entry| {
            let is_wanted =
                VENDORS.iter().any(|vendor| entry["litellm_provider"] == vendor.0) && entry["mode"] == "chat";
            let others = ["litellm_provider", "mode", "supports_reasoning", "off_peak_pricing"];
            if let Some(fields) = entry.as_object_mut().filter(|_| is_wanted) {
                fields.retain(|name, _| others.contains(&name.as_str()) || rate_named(name).is_some());
            }
            is_wanted
        });
        match table.is_empty() {
            true => Err("it prices no vendor's chat model, so it is not LiteLLM's table".into()),
            false => Ok(VendorPrices(table)),
        }
    }

    /// One model to a line.
    pub fn to_json(&self) -> String {
        let lines: Vec<String> = self.0.iter().map(|(name, entry)| format!("{}: {entry}", json!(name))).collect();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }

    /// The vendor's own ids for its models.
    pub fn ids(&self, vendor: Vendor) -> impl Iterator<Item = &str> {
        let own = self.0.iter().filter(move |(_, entry)| entry["litellm_provider"] == vendor.name);
        own.map(move |(name, _)| name.strip_prefix(vendor.name).and_then(|id| id.strip_prefix('/')).unwrap_or(name))
    }

    pub fn find(&self, vendor: Vendor, model: &str) -> Option<VendorListing> {
        // Gemini lists its models with this in front, and takes them either way.
        let model = model.strip_prefix("models/").unwrap_or(model);
        let names = [format!("{}/{model}", vendor.name), model.to_owned()];
        let entry =
            names.iter().filter_map(|name| self.0.get(name)).find(|it| it["litellm_provider"] == vendor.name)?;
        let lengths: std::collections::BTreeSet<u64> =
            entry.as_object()?.keys().filter_map(|name| rate_named(name)?.1).collect();
        let long_prompts = lengths.into_iter().map(|length| {
            let mut rule = rates(entry, Some(length));
            rule["min_prompt_tokens"] = length.into();
            rule
        });
        let mut price = rates(entry, None);
        price["overrides"] = off_peak_overrides(&entry["off_peak_pricing"]).into_iter().chain(long_prompts).collect();
        let price: Price = serde_json::from_value(price).ok().filter(Price::is_known)?;
        // Elsewhere the table has 0 for a price that it does not know. Google does give its open models away.
        (!price.is_free() || model.starts_with("gemma"))
            .then(|| VendorListing { price, can_reason: entry["supports_reasoning"] == true })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Usage;

    #[test]
    fn a_vendors_price_follows_the_length_of_the_prompt_and_the_hour() {
        let table = json!({
            "deepseek/orator": {
                "litellm_provider": "deepseek", "mode": "chat", "input_cost_per_token": 2e-06, "output_cost_per_token": 4e-06,
                "input_cost_per_token_batches": 1e-09, "input_cost_per_token_above_200k_tokens": 3e-06,
                "off_peak_pricing": {"input_cost_per_token": 1e-06, "windows": [
                    {"hours_utc": ["04:00-06:00", "10:00-00:00"], "weekdays": [5]}, {"hours_utc": "00:00-00:00", "weekdays": [6]},
                ]},
            },
            "orator": {"litellm_provider": "openai", "mode": "chat", "input_cost_per_token": 0, "output_cost_per_token": 0},
            "azure/orator": {"litellm_provider": "azure", "mode": "chat", "input_cost_per_token": 1, "output_cost_per_token": 1},
        });
        let prices = VendorPrices::parse(&VendorPrices::parse(&table.to_string()).unwrap().to_json()).unwrap();
        let vendor = Vendor::of("mine", "https://api.deepseek.com/v1").unwrap();
        let price = prices.find(vendor, "orator").unwrap().price;
        let cost = |input_tokens, at: &str| {
            price
                .cost(&Usage { input_tokens, ..Usage::default() }, format!("2026-12-{at}:00Z").parse().unwrap())
                .to_string()
        };
        let times = ["25T09:59", "25T23:59", "26T09:00", "27T12:00"];
        assert_eq!(times.map(|at| cost(1000, at)), ["0.002", "0.001", "0.001", "0.002"]);
        assert_eq!(cost(1_000_000, times[0]), "3");
        assert_eq!(price.worst_case(1000, 1000).to_string(), "0.006");
        assert_eq!(prices.find(Vendor::of("openai", "http://127.0.0.1/v1").unwrap(), "orator"), None);
        assert_eq!(Vendor::of("lab", "http://127.0.0.1/v1"), None);
    }
}
