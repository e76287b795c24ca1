//! A word and its file.

use std::collections::BTreeMap;

use dohyo_game::{
    Lang, fingerprint,
    toml_file::{self, FormatOne, TomlError},
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Answer, Question, text::fold};

const LONGEST_ID: usize = 64;
const LONGEST_SHEET: usize = 8000;

/// Of a typical one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Measures {
    /// Length, width and height.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size_cm: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight_kg: Option<f64>,
}

/// What is kept in memory for every word of a bank.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WordHeading)]
pub struct Heading {
    pub id: String,
    pub category: Option<String>,
    /// The first of each language is the one shown.
    pub names: BTreeMap<Lang, Vec<String>>,
    pub measures: Measures,
}

impl Heading {
    /// In `lang` if it has one there.
    pub fn name(&self, lang: Lang) -> &str {
        let first = |lang: &Lang| self.names.get(lang)?.first();
        [lang, Lang::En].iter().chain(&Lang::ALL).find_map(first).unwrap_or(&self.id)
    }

    pub fn all_names(&self) -> impl Iterator<Item = (Lang, &str)> {
        self.names.iter().flat_map(|(&lang, names)| names.iter().map(move |name| (lang, name.as_str())))
    }

    pub fn missing_languages(&self) -> Vec<Lang> {
        Lang::ALL.into_iter().filter(|lang| !self.names.contains_key(lang)).collect()
    }
}

/// Trait ids under their answers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Traits {
    /// The fingerprint of the sheet that they were answered from.
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<String>,
    yes: Vec<String>,
    probably_yes: Vec<String>,
    neither: Vec<String>,
    probably_no: Vec<String>,
    no: Vec<String>,
}

impl Traits {
    pub(crate) fn all(&self) -> impl Iterator<Item = (&str, Answer)> {
        let lists = [&self.yes, &self.probably_yes, &self.neither, &self.probably_no, &self.no];
        lists.into_iter().zip(Answer::FIVE).flat_map(|(ids, answer)| ids.iter().map(move |id| (id.as_str(), answer)))
    }

    pub(crate) fn get(&self, id: &str) -> Option<Answer> {
        self.all().find(|(known, _)| *known == id).map(|(_, answer)| answer)
    }

    pub(crate) fn set(&mut self, id: &str, answer: Answer) {
        let lists = [&mut self.yes, &mut self.probably_yes, &mut self.neither, &mut self.probably_no, &mut self.no];
        for (ids, theirs) in lists.into_iter().zip(Answer::FIVE) {
            ids.retain(|known| known != id);
            ids.extend((theirs == answer).then(|| id.to_owned()));
        }
    }

    /// Whether they were answered from the sheet with this fingerprint, which has changed since.
    pub(crate) fn are_from(&self, sheet: &str) -> bool {
        self.sheet.as_deref() == Some(sheet)
    }

    fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Word {
    pub heading: Heading,
    pub written_by: Option<String>,
    /// English nouns for what it is a kind of: train, for a bullet train.
    pub kinds: Vec<String>,
    pub facts: String,
    pub answers: BTreeMap<String, Answer>,
    pub traits: Traits,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "write a list of names, such as [\"eraser\", \"rubber\"]")]
enum Names {
    Many(Vec<String>),
    One(String),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WordFile {
    #[serde(default)]
    format: FormatOne,
    id: Option<String>,
    category: Option<String>,
    written_by: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    kinds: Vec<String>,
    #[serde(default)]
    facts: String,
    #[serde(default)]
    names: BTreeMap<Lang, Names>,
    measures: Option<Measures>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    answers: BTreeMap<String, Answer>,
    #[serde(default, skip_serializing_if = "Traits::is_empty")]
    traits: Traits,
}

impl Word {
    /// `file_stem` is the id if the file gives none.
    pub fn parse(text: &str, file_stem: &str) -> Result<Word, TomlError> {
        let file: WordFile = toml_file::parse(text)?;
        let listed = |(lang, names)| match names {
            Names::Many(names) => (lang, names),
            Names::One(name) => (lang, vec![name]),
        };
        let heading = Heading {
            id: file.id.as_deref().unwrap_or(file_stem).trim().to_owned(),
            category: file.category,
            names: file.names.into_iter().map(listed).collect(),
            measures: file.measures.unwrap_or_default(),
        };
        let WordFile { written_by, kinds, facts, answers, traits, .. } = file;
        Word { heading, written_by, kinds, facts, answers, traits }.checked().map_err(|(key, problem)| {
            let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
            match { line_starts }.find(|&at| text[at..].trim_start_matches([' ', '[']).starts_with(key)) {
                Some(at) => TomlError::at(text, at, problem),
                None => TomlError::whole_file(problem),
            }
        })
    }

    /// Tidies it, or gives the key that is wrong and why.
    pub fn checked(mut self) -> Result<Word, (&'static str, String)> {
        let Heading { id, names, measures, .. } = &mut self.heading;
        for listed in names.values_mut() {
            *listed =
                listed.iter().map(|name| fold::visible(name)).filter(|name| !fold::name_key(name).is_empty()).collect();
        }
        names.retain(|_, listed| !listed.is_empty());
        self.facts = self.facts.trim().replace("\r\n", "\n");
        let is_id_letter = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        let amounts = measures.size_cm.into_iter().flatten().chain(measures.weight_kg);
        if id.is_empty() || id.chars().count() > LONGEST_ID || !id.chars().all(is_id_letter) {
            Err(("id", format!("the id {id:?} must be 1 to {LONGEST_ID} letters, digits, hyphens or underscores")))
        } else if names.is_empty() {
            Err(("names", "a word needs a name: add a [names] table with a line like ja = [\"消しゴム\"]".into()))
        } else if self.facts.chars().count() > LONGEST_SHEET {
            Err((
                "facts",
                format!("the sheet is sent with every question, and may have {LONGEST_SHEET} characters at most"),
            ))
        } else if { amounts }.any(|amount| !(amount > 0.0 && amount.is_finite())) {
            Err(("measures", "a measure must be above 0; leave out one that has no typical value".into()))
        } else if let Some((question, _)) = self.answers.iter().find(|(_, answer)| !answer.uses_a_turn()) {
            Err(("answers", format!("the answer to {question:?} must be one of the five, or correct")))
        } else {
            Ok(self)
        }
    }

    /// A word known by its name alone.
    pub fn without_sheet(name: &str, lang: Lang) -> Word {
        let names = BTreeMap::from([(lang, vec![name.to_owned()])]);
        Word { heading: Heading { id: name.to_owned(), names, ..Heading::default() }, ..Word::default() }
    }

    pub fn to_toml(&self) -> String {
        let Word { heading, written_by, kinds, facts, answers, traits } = self.clone();
        let file = WordFile {
            format: FormatOne,
            id: Some(heading.id),
            category: heading.category,
            written_by,
            kinds,
            facts: facts + "\n",
            names: heading.names.into_iter().map(|(lang, names)| (lang, Names::Many(names))).collect(),
            measures: Some(heading.measures).filter(|measures| *measures != Measures::default()),
            answers,
            traits,
        };
        toml::to_string(&file).expect("a word is plain tables and lists")
    }

    pub fn id(&self) -> &str {
        &self.heading.id
    }

    /// A word has one sheet, whatever language it is played in.
    pub fn sheet_lang(&self) -> Lang {
        // Sentences with no kana are Chinese, but a Japanese operator may write only a few nouns.
        let names = &self.heading.names;
        let if_in_doubt =
            if names.contains_key(&Lang::Ja) && !names.contains_key(&Lang::Zh) { Lang::Ja } else { Lang::Zh };
        crate::text::language_of(&self.facts.to_lowercase(), if_in_doubt)
    }

    /// The answer that its `[answers]` table fixes.
    pub fn fixed_answer(&self, question: &Question) -> Option<Answer> {
        self.answers.iter().find(|(asked, _)| fold::for_cache(asked) == question.folded).map(|(_, answer)| *answer)
    }

    pub fn traits_are_older_than_sheet(&self) -> bool {
        self.traits.sheet.as_ref().is_some_and(|sheet| *sheet != fingerprint(&self.facts))
    }

    pub(crate) fn mark_traits_current(&mut self) {
        self.traits.sheet = None;
    }

    /// Notes when the sheet has changed and the traits have not. Deleting the note says that they were checked.
    pub fn follow(&mut self, earlier: &Word) {
        let same_traits = !self.traits.is_empty() && self.traits.all().eq(earlier.traits.all());
        if same_traits && self.facts != earlier.facts && self.traits.sheet.is_none() {
            self.traits.sheet = earlier.traits.sheet.clone().or_else(|| Some(fingerprint(&earlier.facts)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{WORDS, question, word};

    #[test]
    fn a_name_and_a_sheet_are_enough() {
        let word = Word::parse(
            "facts = '字を消す。'\n[names]\nja = '消しゴム'\n[answers]\n'食べられますか？' = 'no'",
            "eraser",
        )
        .unwrap();
        assert_eq!((word.id(), word.heading.name(Lang::Ko)), ("eraser", "消しゴム"));
        assert_eq!(word.fixed_answer(&question("食べられますか")), Some(Answer::No));
    }

    #[test]
    fn each_mistake_is_placed() {
        for (text, expected) in [
            ("\nid = '../x'\nfacts = 'a'\nnames.en = 'x'", "f:2: the id"),
            ("facts = 'a'\n[names]\nen = ['?']", "f:2: a word needs a name"),
            ("facts = 'a'\n[names]\nfr = ['x']", "f:3: unknown language"),
            ("facts = 'a'\nnames.en = 'x'\n[measures]\nweight_kg = 0", "f:3: a measure"),
            ("format = 2", "f:1: this is format 2"),
        ] {
            let error = Word::parse(text, "x").unwrap_err().in_file("f");
            assert!(error.starts_with(expected), "{error}");
        }
    }

    #[test]
    fn every_shipped_word_survives_export() {
        for word in WORDS.iter() {
            assert_eq!(Word::parse(&word.to_toml(), "other").as_ref(), Ok(word));
        }
    }

    #[test]
    fn traits_grow_old_when_only_the_sheet_changes() {
        let mut edited = Word { facts: "別の説明。".into(), ..word("cat").clone() };
        edited.follow(word("cat"));
        assert!(edited.traits_are_older_than_sheet());
        let mut checked = edited.clone();
        checked.mark_traits_current();
        checked.follow(&edited);
        assert!(!checked.traits_are_older_than_sheet());
    }
}
