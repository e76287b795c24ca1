use std::collections::BTreeMap;

use dohyo_game::{
    Lang,
    toml_file::{self, FormatOne, TomlError},
};
use serde::{Deserialize, Serialize};
use toml::Spanned;

/// What a player scores its partner on, in one language.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rubric {
    pub lowest: u32,
    pub highest: u32,
    pub criteria: Vec<Criterion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Criterion {
    pub id: String,
    pub name: String,
    pub description: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RubricFile {
    #[serde(default, rename = "format")]
    _format: FormatOne,
    lowest: Option<u32>,
    highest: Option<u32>,
    criteria: Vec<CriterionEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CriterionEntry {
    id: Spanned<String>,
    name: Option<Wording>,
    description: Option<Wording>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "write a string, or one for each language as in { en = \"…\", ja = \"…\" }")]
enum Wording {
    Any(String),
    ByLang(BTreeMap<Lang, String>),
}

impl Wording {
    fn take(self, lang: Lang) -> Option<String> {
        match self {
            Wording::Any(text) => Some(text),
            Wording::ByLang(mut texts) => texts.remove(&lang).or_else(|| texts.into_values().next()),
        }
    }
}

impl Rubric {
    /// The rubric file that ships.
    pub const SHIPPED: &str = include_str!("../../../content/duel/rubric.toml");

    pub fn parse(text: &str, lang: Lang) -> Result<Rubric, TomlError> {
        let file: RubricFile = toml_file::parse(text)?;
        let (lowest, highest) = (file.lowest.unwrap_or(1), file.highest.unwrap_or(5));
        if lowest >= highest {
            return Err(TomlError::whole_file("`lowest` must be below `highest`"));
        }
        if file.criteria.is_empty() {
            return Err(TomlError::whole_file("add at least one [[criteria]] table"));
        }
        let mut criteria: Vec<Criterion> = Vec::new();
        for entry in file.criteria {
            let (start, id) = (entry.id.span().start, entry.id.into_inner());
            if id.trim().is_empty() || criteria.iter().any(|earlier| earlier.id == id) {
                return Err(TomlError::at(text, start, "give each criterion an `id` of its own"));
            }
            criteria.push(Criterion {
                name: entry.name.and_then(|name| name.take(lang)).unwrap_or_else(|| id.clone()),
                description: entry.description.and_then(|text| text.take(lang)).unwrap_or_default(),
                id,
            });
        }
        Ok(Rubric { lowest, highest, criteria })
    }

    pub(crate) fn as_list(&self) -> String {
        let line = |criterion: &Criterion| match criterion.description.as_str() {
            "" => format!("- {}", criterion.name),
            description => format!("- {}: {description}", criterion.name),
        };
        self.criteria.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_file_serves_both_languages() {
        let [english, japanese] = [Lang::En, Lang::Ja].map(|lang| Rubric::parse(Rubric::SHIPPED, lang).unwrap());
        assert_eq!(english.criteria.len(), 5);
        assert_eq!(english.criteria[2].name, "Consistency");
        assert_eq!(japanese.criteria[2].name, "一貫性");
    }

    #[test]
    fn a_repeated_id_names_its_line() {
        let error = Rubric::parse("[[criteria]]\nid = 'a'\n[[criteria]]\nid = 'a'", Lang::En).unwrap_err();
        assert_eq!(error.line, Some(4));
    }
}
