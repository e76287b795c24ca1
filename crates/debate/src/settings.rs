//! What the debates of a run share, and what sets each apart.

use std::{collections::BTreeMap, ops::Not};

use dohyo_game::{Lang, Seat, toml_file};
use serde::{Deserialize, Serialize};

/// With named stances, the first is `Pro`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Pro,
    Con,
}

impl Side {
    pub fn seat(self) -> Seat {
        Seat::new(if self == Side::Pro { "Pro" } else { "Con" })
    }
}

impl Not for Side {
    type Output = Side;

    fn not(self) -> Side {
        if self == Side::Pro { Side::Con } else { Side::Pro }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompts {
    pub stances: BTreeMap<Side, String>,
    pub templates: BTreeMap<String, String>,
}

impl Prompts {
    /// Japanese, or else English.
    pub fn shipped(lang: Lang) -> Prompts {
        let file = match lang {
            Lang::Ja => include_str!("../../../content/debate/prompts.ja.toml"),
            _ => include_str!("../../../content/debate/prompts.en.toml"),
        };
        toml_file::parse(file).expect("the shipped prompts are valid")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DebateSettings {
    /// Speeches for each side. With 0, the terms bring the speeches.
    pub rounds: u32,
    pub max_tokens: u32,
    pub judges: usize,
    /// Whether each judge is also asked with the labels swapped.
    pub checks_labels: bool,
    pub prompts: Prompts,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Speech {
    pub side: Side,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Terms {
    pub motion: String,
    pub context: String,
    pub opener: Side,
    /// Speeches that were made elsewhere.
    pub given: Vec<Speech>,
}
