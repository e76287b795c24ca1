//! The words that ship with Dohyo, as `build.rs` indexes them.

use std::{collections::BTreeMap, sync::LazyLock};

use dohyo_game::{
    Lang, fingerprint,
    toml_file::{self, FormatOne},
};
use serde::Deserialize;

use crate::{Difficulty, Heading, Outline, Word};

include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

#[derive(Debug)]
pub struct ShippedWord {
    pub id: &'static str,
    file: &'static str,
    sheets: &'static str,
    /// As JSON.
    heading: &'static str,
    kinds: &'static [&'static str],
    /// A digit for each of `TRAIT_IDS`.
    answers: &'static [u8],
}

/// Each shipped word's id and file.
pub fn shipped_word_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    SHIPPED.iter().map(|it| (it.id, it.file))
}

#[derive(Deserialize)]
struct SheetsFile {
    #[serde(rename = "format")]
    _format: FormatOne,
    /// The fingerprint of the sheet that was translated.
    sheet: String,
    #[serde(flatten)]
    translations: BTreeMap<Lang, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Translation {
    pub facts: String,
    /// The sheet has been edited since.
    pub is_outdated: bool,
}

impl ShippedWord {
    /// In the order of their ids.
    pub fn all() -> &'static [ShippedWord] {
        SHIPPED
    }

    pub fn find(id: &str) -> Option<&'static ShippedWord> {
        SHIPPED.binary_search_by_key(&id, |it| it.id).ok().map(|at| &SHIPPED[at])
    }

    pub fn word(&self) -> Word {
        Word::parse(self.file, self.id).expect("the shipped words are valid")
    }

    pub fn heading(&self) -> Heading {
        serde_json::from_str(self.heading).expect("the shipped words are valid")
    }

    pub fn outline(&self) -> Outline {
        Outline { kinds: self.kinds.iter().map(|it| (*it).to_owned()).collect(), answers: self.answers.into() }
    }

    pub fn difficulty(&self) -> Option<Difficulty> {
        static LEVELS: LazyLock<BTreeMap<&str, Difficulty>> =
            LazyLock::new(|| Difficulty::read_table(include_str!("../../../content/twenty/difficulty.tsv")));
        LEVELS.get(self.id).copied()
    }
}

impl Word {
    /// Its sheet in another language than it is written in. Only a shipped word has one, even after it is edited.
    pub fn translation(&self, lang: Lang) -> Option<Translation> {
        let shipped = ShippedWord::find(self.id()).filter(|_| self.sheet_lang() != lang)?;
        // An operator's own word may have taken the id for something else.
        let heading = shipped.heading();
        heading.names.get(&Lang::Ja)?.iter().find(|name| self.heading.all_names().any(|(_, own)| own == *name))?;
        let file: SheetsFile = toml_file::parse(shipped.sheets).ok()?;
        let facts = file.translations.get(&lang)?.trim().to_owned();
        Some(Translation { facts, is_outdated: file.sheet != fingerprint(&self.facts) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{WORDS, word};

    #[test]
    fn the_index_agrees_with_the_files_and_every_word_is_translated_and_rated() {
        assert!(WORDS.len() >= 730);
        for (shipped, word) in SHIPPED.iter().zip(WORDS.iter()) {
            assert_eq!((shipped.heading(), shipped.outline()), (word.heading.clone(), Outline::of(word)));
            assert!(
                ShippedWord::find(word.id()).and_then(ShippedWord::difficulty).is_some(),
                "{} is not rated",
                word.id()
            );
            for lang in [Lang::En, Lang::Es, Lang::Zh, Lang::Ko] {
                let Translation { facts, is_outdated } =
                    word.translation(lang).unwrap_or_else(|| panic!("{}", word.id()));
                assert!(!is_outdated && facts.lines().count() == word.facts.lines().count(), "{} in {lang}", word.id());
            }
        }
    }

    #[test]
    fn a_sheet_without_kana_is_chinese_unless_the_word_is_japanese() {
        let lang = |names: &str| Word::parse(&format!("facts = '计算工具。'\n{names}"), "x").unwrap().sheet_lang();
        assert_eq!(
            ["names.zh = '算盘'", "names.en = 'abacus'", "names.ja = '算盤'"].map(lang),
            [Lang::Zh, Lang::Zh, Lang::Ja]
        );
    }

    #[test]
    fn a_translation_knows_when_its_sheet_has_moved_on() {
        let edited = |facts: &str| Word { facts: facts.into(), ..word("cat").clone() };
        assert!(edited("別の説明です。").translation(Lang::En).unwrap().is_outdated);
        assert_eq!(edited("It is a small animal.").translation(Lang::En), None);
        assert_eq!(Word::parse("facts = 'つかう道具'\nnames.ja = '猫車'", "cat").unwrap().translation(Lang::En), None);
    }
}
