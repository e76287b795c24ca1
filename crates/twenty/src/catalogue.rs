//! The shipped tables: traits with their phrasings, everyday things, and talk that is no question.

use std::{collections::BTreeMap, sync::LazyLock};

use dohyo_game::{Lang, toml_file};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{Answer, Heading, Measures};

#[derive(Debug, Deserialize)]
pub(crate) struct Trait {
    #[serde(skip)]
    pub id: String,
    /// Whether it is a kind of thing, and so named by a noun.
    #[serde(skip)]
    pub is_kind: bool,
    pub meaning: String,
    /// What embeddings confuse it with. A word may have both.
    pub opposite: Option<String>,
    #[serde(default)]
    pub implies: Vec<String>,
    #[serde(default)]
    pub excludes: Vec<String>,
    #[serde(flatten)]
    pub phrasings: BTreeMap<Lang, Vec<String>>,
}

#[derive(Deserialize)]
struct Tables<K: Ord, T> {
    #[serde(rename = "format")]
    _format: toml_file::FormatOne,
    #[serde(flatten)]
    tables: BTreeMap<K, T>,
}

fn tables<K: Ord + DeserializeOwned, T: DeserializeOwned>(text: &str) -> BTreeMap<K, T> {
    toml_file::parse::<Tables<K, T>>(text).expect("the shipped tables are valid").tables
}

pub(crate) static TRAITS: LazyLock<Vec<Trait>> = LazyLock::new(|| {
    static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../content/twenty/traits");
    let in_file = |file: &include_dir::File| {
        let is_kind = file.path().to_string_lossy().starts_with("kind");
        let traits = tables::<String, Trait>(file.contents_utf8().unwrap_or_default());
        traits.into_iter().map(move |(id, it)| Trait { id, is_kind, ..it })
    };
    FILES.files().flat_map(in_file).collect()
});

pub(crate) static THINGS: LazyLock<Vec<Heading>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Thing {
        size_cm: Option<[f64; 3]>,
        weight_kg: Option<f64>,
        #[serde(flatten)]
        names: BTreeMap<Lang, Vec<String>>,
    }
    let things = tables::<String, BTreeMap<String, Thing>>(include_str!("../../../content/twenty/things.toml"));
    let headings = things.into_iter().flat_map(|(category, things)| {
        things.into_iter().map(move |(id, Thing { size_cm, weight_kg, names })| Heading {
            id,
            category: Some(category.clone()),
            names,
            measures: Measures { size_cm, weight_kg },
        })
    });
    headings.collect()
});

/// Examples of each kind of input that gets a fixed reply.
pub(crate) static UTTERANCES: LazyLock<BTreeMap<Answer, BTreeMap<Lang, Vec<String>>>> =
    LazyLock::new(|| tables(include_str!("../../../content/twenty/utterances.toml")));
