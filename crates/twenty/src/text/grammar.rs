//! `content/twenty/grammar.toml`, which explains its own keys.

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{LazyLock, OnceLock},
};

use dohyo_game::{Lang, toml_file};
use regex::Regex;
use serde::Deserialize;

use super::fold;

fn fold_wide(text: &str) -> String {
    text.chars().map(|letter| if fold::is_han(letter) { fold::plain_letter(letter) } else { letter }).collect()
}

/// Compiled on first use: one question needs few of them.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Pattern(String, OnceLock<Regex>);

impl From<String> for Pattern {
    fn from(source: String) -> Pattern {
        Pattern(source, OnceLock::new())
    }
}

impl Pattern {
    pub(crate) fn regex(&self) -> &Regex {
        self.1.get_or_init(|| Regex::new(&fold_wide(&self.0)).expect("the shipped patterns are valid"))
    }

    pub(crate) fn finds(&self, plain: &str) -> bool {
        self.regex().is_match(plain)
    }

    /// Where the part that it picks out is.
    pub(crate) fn pick(&self, plain: &str) -> Option<Range<usize>> {
        let found = self.regex().captures(plain)?;
        Some(["x", "y", "z"].into_iter().find_map(|name| found.name(name))?.range())
    }
}

#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub(crate) struct Rewrites(Vec<(Pattern, String)>);

impl Rewrites {
    pub(crate) fn apply(&self, text: &str) -> String {
        let rewrite = |text: String, (from, to): &(Pattern, String)| from.regex().replace(&text, to).into_owned();
        self.0.iter().fold(text.to_owned(), rewrite)
    }
}

#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Frames(pub Vec<String>);

impl From<String> for Frames {
    fn from(list: String) -> Frames {
        Frames(list.split('|').map(|frame| fold_wide(frame.trim_matches('\n'))).collect())
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Grammar {
    pub before: Frames,
    pub after: Frames,
    pub guess: String,
    pub negative_guess: Pattern,
    pub with_kind: Pattern,
    pub with_adjective: Pattern,
    pub last_clause: Pattern,
    pub unfinished: Pattern,
    pub sounds: Vec<(String, String)>,
    pub opposites: Frames,
    pub not_a_name: Pattern,
    pub related: Pattern,
    pub noun: Pattern,
    pub kind_of: Pattern,
    pub vague: Pattern,
    pub either: Pattern,
    pub both: Pattern,
    pub tag: Pattern,
    pub negation: Pattern,
    pub positive: Rewrites,
    pub spelling: Pattern,
    pub open: Pattern,
    pub closed: Pattern,
    pub describes: Pattern,
    pub about_game: Pattern,
    pub statement: Rewrites,
    pub than: Pattern,
    pub same: Pattern,
    pub fits: Pattern,
    pub weight: Pattern,
    pub height: Pattern,
    pub length: Pattern,
    pub size: Pattern,
    pub less: Pattern,
    pub unmeasured: Pattern,
}

#[derive(Deserialize)]
struct GrammarFile {
    #[serde(rename = "format")]
    _format: toml_file::FormatOne,
    #[serde(flatten)]
    languages: BTreeMap<Lang, Grammar>,
}

pub(crate) const SOURCE: &str = include_str!("../../../../content/twenty/grammar.toml");

pub(crate) fn of(lang: Lang) -> &'static Grammar {
    static FILE: LazyLock<GrammarFile> =
        LazyLock::new(|| toml_file::parse(SOURCE).expect("the shipped grammar is valid"));
    &FILE.languages[&lang]
}
