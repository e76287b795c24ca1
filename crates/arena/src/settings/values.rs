//! Values that are checked as they are read, so that the parser can say on which line they went wrong.

use dohyo_models::{Adaptations, Structured};
use rust_decimal::Decimal;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

/// A decimal of 0 or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Amount(pub Decimal);

impl TryFrom<toml::Value> for Amount {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Amount, Self::Error> {
        let digits = match value {
            toml::Value::Integer(number) => number.to_string(),
            toml::Value::Float(number) => number.to_string(),
            toml::Value::String(digits) => digits.nfkc().collect(),
            _ => String::new(),
        };
        let amount = digits.trim().parse().ok().filter(|amount| *amount >= Decimal::ZERO);
        amount.map(Amount).ok_or("write a number of 0 or more, such as 0.26")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Bounded<const LOWEST: u32, const HIGHEST: u32>(pub f64);

impl<const LOWEST: u32, const HIGHEST: u32> TryFrom<f64> for Bounded<LOWEST, HIGHEST> {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let in_range = (f64::from(LOWEST)..=f64::from(HIGHEST)).contains(&number);
        if in_range { Ok(Bounded(number)) } else { Err(format!("write a number from {LOWEST} to {HIGHEST}")) }
    }
}

/// A web address without a final slash. It is stored with runs, so it may hold no secret.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Url(pub String);

impl TryFrom<String> for Url {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Url, Self::Error> {
        let url = url::Url::parse(text.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or("write a whole address, such as http://127.0.0.1:4000/v1")?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
            return Err("an address may not hold a password or a query; pass a key through api_key_env");
        }
        Ok(Url(url.as_str().trim_end_matches('/').to_owned()))
    }
}

/// The name of an environment variable. Anything else is most likely a key pasted in the wrong place.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct VariableName(pub String);

impl TryFrom<String> for VariableName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<VariableName, Self::Error> {
        let has = |test: fn(&u8) -> bool| name.as_bytes().iter().any(test);
        let looks_random = name.len() >= 24 && has(u8::is_ascii_lowercase) && has(u8::is_ascii_digit);
        if looks_random || has(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_') {
            return Err("write the name of an environment variable, such as LAB_KEY, and not the key itself");
        }
        Ok(VariableName(name))
    }
}

/// A date, bare or in quotes.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Cutoff(pub String);

impl TryFrom<toml::Value> for Cutoff {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Cutoff, Self::Error> {
        match value {
            toml::Value::String(date) => Ok(Cutoff(date)),
            toml::Value::Datetime(date) => Ok(Cutoff(date.to_string())),
            _ => Err("write a date, such as 2025-06-30"),
        }
    }
}

pub(super) fn filled<'de, D: serde::Deserializer<'de>>(text: D) -> Result<String, D::Error> {
    let text = String::deserialize(text)?.trim().to_owned();
    if text.is_empty() { Err(serde::de::Error::custom("this cannot be empty")) } else { Ok(text) }
}

/// Fields to leave out of every request.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Omissions(Vec<String>);

impl TryFrom<toml::Value> for Omissions {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Omissions, String> {
        let list = if value.is_str() { toml::Value::Array(vec![value]) } else { value };
        let fields: Vec<String> = list.try_into().map_err(|_| "write a list of fields, such as [\"seed\"]")?;
        let fields: Vec<String> =
            fields.iter().map(|field| field.nfkc().collect::<String>().trim().to_lowercase()).collect();
        let needed = ["model", "messages", "max_tokens", "max_completion_tokens", "options", "provider"];
        if let Some(field) = fields.iter().find(|field| needed.contains(&field.as_str())) {
            return Err(format!("`{field}` cannot be left out; a call or its cap depends on it"));
        }
        if let Some((typed, meant)) = fields.iter().find_map(|field| Some((field, Adaptations::field_meant_by(field)?)))
        {
            return Err(format!("`{typed}` is not known here; did you mean `{meant}`?"));
        }
        Ok(Omissions(fields))
    }
}

impl Omissions {
    pub(super) fn with(&self, structured: Option<Structured>) -> Adaptations {
        let mut adaptations = Adaptations::default();
        adaptations.structured = structured;
        self.0.iter().for_each(|field| adaptations.omit(field));
        adaptations
    }
}
