//! A study's file. Paths in it are relative to its folder.

use std::path::{Path, PathBuf};

use dohyo_files::text_file;
use dohyo_game::{
    Lang, Money,
    toml_file::{self, FormatOne},
};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;

use crate::{
    Error, Result,
    games::StudyGame,
    models::HUMAN,
    run::{MAX_TOKENS, REPEATS, ROUNDS, TURNS, within},
};

/// The keys that every game takes. Each game lists its own in `StudyRules`.
const COMMON_KEYS: [&str; 10] =
    ["format", "name", "game", "models", "repeats", "seed", "cap", "lang", "concurrency", "self_pairs"];

/// What may differ when a study is extended. Anything else would mix two experiments.
const MAY_GROW: [&str; 8] = ["name", "models", "repeats", "motions", "words", "cap", "concurrency", "yardstick"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "write a list, the name of a table's file, or for words how many to draw")]
pub enum Items {
    Listed(Vec<String>),
    File(PathBuf),
    Drawn(usize),
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Vec<String>, D::Error> {
    match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::String(one) => Ok(vec![one]),
        many => serde_json::from_value(many)
            .map_err(|_| serde::de::Error::custom("write a model's name, or a list of them")),
    }
}

fn dollars<'de, D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Option<Money>, D::Error> {
    let given = Option::<serde_json::Value>::deserialize(deserializer)?;
    given
        .map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned).parse().map_err(serde::de::Error::custom))
        .transpose()
}

fn yes() -> bool {
    true
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StudyFile {
    #[serde(default)]
    pub format: FormatOne,
    pub name: Option<String>,
    pub game: StudyGame,
    pub models: Vec<String>,
    /// Matches for each pairing, and each motion or word.
    pub repeats: u32,
    pub seed: Option<u64>,
    #[serde(default, deserialize_with = "dollars")]
    pub cap: Option<Money>,
    pub lang: Option<Lang>,
    pub concurrency: Option<usize>,
    #[serde(default = "yes")]
    pub self_pairs: bool,
    pub max_tokens: Option<u32>,

    pub turns: Option<u32>,
    pub spectator: Option<String>,
    pub interview: Option<bool>,
    pub topic: Option<String>,
    pub prompts: Option<PathBuf>,
    pub rubric: Option<PathBuf>,
    /// A table's file, or the id of a run of debates or of twenty questions.
    pub yardstick: Option<String>,

    pub motions: Option<Items>,
    #[serde(default, alias = "judge", deserialize_with = "one_or_many")]
    pub judges: Vec<String>,
    pub rounds: Option<u32>,

    pub words: Option<Items>,
    pub answerer: Option<String>,
}

/// Refuses a list that is empty, or has an item twice.
pub(crate) fn distinct(what: &str, items: Vec<String>) -> Result<Vec<String>> {
    let mut seen = std::collections::BTreeSet::new();
    match items.iter().find(|item| item.trim().is_empty() || !seen.insert(*item)) {
        _ if items.is_empty() => Err(Error::Usage(format!("`{what}` is empty"))),
        Some(item) => Err(Error::Usage(format!("`{what}` has {item:?}, which is blank or comes twice"))),
        None => Ok(items),
    }
}

impl StudyFile {
    pub(super) fn read(path: &Path) -> Result<StudyFile> {
        let file: StudyFile =
            toml_file::parse(&text_file::read(path)?).map_err(|it| Error::Usage(it.in_file(path.display())))?;
        file.check().map(|()| file).map_err(|cause| Error::Usage(format!("{}: {cause}", path.display())))
    }

    fn check(&self) -> Result<()> {
        let (game, given) = (json!(self.game), json!(self));
        let rules = self.game.kind().rules();
        let is_given = |key: &str| !given[key].is_null() && given[key] != json!([]);
        let keys = given.as_object().into_iter().flat_map(|fields| fields.keys()).map(String::as_str);
        let foreign =
            keys.filter(|key| !COMMON_KEYS.contains(key) && !rules.keys.contains(key)).find(|key| is_given(key));
        within("repeats", Some(self.repeats), REPEATS)?;
        within("turns", self.turns, TURNS)?;
        within("rounds", self.rounds, ROUNDS)?;
        within("max_tokens", self.max_tokens, MAX_TOKENS)?;
        within("concurrency", self.concurrency, 1..=u16::MAX.into())?;
        distinct("models", self.models.clone())?;
        Err(Error::Usage(if let Some(key) = foreign {
            format!("`{key}` is not a setting of the game {game}")
        } else if let Some(key) = rules.required_keys.iter().find(|key| !is_given(key)) {
            format!("the game {game} needs `{key}`")
        } else if self.models.iter().any(|model| model == HUMAN) {
            "a study is of models; a person can play `dohyo duel` or `dohyo debate`".into()
        } else if self.models.len() < 2 && !self.self_pairs && !rules.plays_alone {
            "one model without `self_pairs` has nobody to play".into()
        } else {
            return Ok(());
        }))
    }

    pub(super) fn check_extends(&self, earlier: &StudyFile) -> Result<()> {
        let (now, then) = (json!(self), json!(earlier));
        let keys = now.as_object().into_iter().flat_map(|fields| fields.keys());
        match keys.filter(|key| !MAY_GROW.contains(&key.as_str())).find(|key| now[key] != then[key]) {
            Some(key) => Err(Error::Usage(format!(
                "`{key}` was {} in that study; an extension may change only {}",
                then[key],
                MAY_GROW.join(", ")
            ))),
            None => Ok(()),
        }
    }
}
