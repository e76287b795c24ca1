//! Every name that is known, and what string matching can say of a question.

mod guess;
mod shape;
mod slips;

use std::{cmp::Reverse, collections::HashMap, sync::LazyLock};

use dohyo_game::Lang;
use regex::Regex;

use crate::{
    Heading, Measures, Question,
    catalogue::THINGS,
    embedded::{
        phrasebook::{Meaning, PHRASEBOOK},
        wording,
    },
    text::{Core, cores, fold},
};

const MOST_NAME_WORDS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Noun {
    pub id: String,
    /// In the bank, and not merely a thing to compare with.
    pub is_word: bool,
    pub is_food: bool,
    pub measures: Measures,
    pub japanese: Option<String>,
}

#[derive(Debug, Default)]
pub struct Lexicon {
    nouns: Vec<Noun>,
    by_key: HashMap<String, Vec<(usize, Lang)>>,
}

/// A key to look up. One that undoes a plural holds only for names in the language of that plural.
type Spelling = (String, Option<Lang>);

fn singulars(word: &str, lang: Lang) -> Vec<String> {
    const ENGLISH: [(&str, &str); 16] = [
        ("s", ""),
        ("ses", "s"),
        ("xes", "x"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("oes", "o"),
        ("ies", "y"),
        ("ves", "f"),
        ("ves", "fe"),
        ("mice", "mouse"),
        ("geese", "goose"),
        ("feet", "foot"),
        ("teeth", "tooth"),
        ("cacti", "cactus"),
        ("octopi", "octopus"),
        ("tami", "tamus"),
    ];
    const SPANISH: [(&str, &str); 3] = [("s", ""), ("es", ""), ("ces", "z")];
    let endings = if lang == Lang::En { &ENGLISH[..] } else { &SPANISH };
    let undo = |(plural, singular): &(&str, &str)| Some(format!("{}{singular}", word.strip_suffix(plural)?));
    endings.iter().filter_map(undo).filter(|singular| singular.len() > 2).collect()
}

/// The text as it stands comes first, so that "glasses" is not taken for "glass".
fn spellings(plain: &str) -> Vec<Spelling> {
    let mut spellings = vec![(fold::key_of_plain(plain), None)];
    let words: Vec<&str> = fold::without_article(plain).split(' ').collect();
    if plain.chars().any(fold::is_latin) && words.len() <= MOST_NAME_WORDS {
        for lang in [Lang::En, Lang::Es] {
            let mut phrases = vec![String::new()];
            for word in &words {
                let forms = [vec![(*word).to_owned()], singulars(word, lang)].concat();
                phrases =
                    phrases.iter().flat_map(|start| forms.iter().map(move |form| format!("{start}{form}"))).collect();
            }
            spellings.extend(phrases.iter().skip(1).map(|phrase| (fold::key_of_plain(phrase), Some(lang))));
        }
    }
    spellings
}

/// The keys of one word's names.
struct OwnNames(Vec<(Lang, String)>);

impl OwnNames {
    fn of<'a>(names: impl IntoIterator<Item = (Lang, &'a str)>) -> OwnNames {
        OwnNames(names.into_iter().map(|(lang, name)| (lang, fold::name_key(name))).collect())
    }

    /// Those in which the word has a name that is spelled so.
    fn languages_of(&self, (key, only): &Spelling) -> Vec<Lang> {
        let spelled = self.0.iter().filter(|(lang, name)| name == key && only.is_none_or(|only| only == *lang));
        spelled.map(|(lang, _)| *lang).collect()
    }
}

/// The text with `stand_in` for each name of the word, plural or not, and for its article. `None` if it has no name.
pub(crate) fn with_names_replaced(text: &str, word: &Heading, stand_in: &str) -> Option<String> {
    let (spaced, mut unspaced): (Vec<_>, Vec<_>) = word.all_names().partition(|it| it.1.starts_with(fold::is_latin));
    let own = OwnNames::of(spaced);
    let is_own =
        |phrase: &str| spellings(&fold::plain(&fold::tidy(phrase))).iter().any(|it| !own.languages_of(it).is_empty());
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\p{Latin}+").expect("it is valid"));
    let words = Vec::from_iter(WORD.find_iter(text));
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, start) in words.iter().map(|it| it.start()).enumerate() {
        let mut ends = words[at..].iter().take(MOST_NAME_WORDS + 1).rev().map(|it| it.end());
        if let Some(end) = ends.find(|&end| start >= done && is_own(&text[start..end])) {
            replaced.extend([&text[done..start], stand_in]);
            done = end;
        }
    }
    unspaced.sort_by_key(|(_, name)| Reverse(name.len()));
    let replaced = unspaced.iter().fold(replaced + &text[done..], |text, (_, name)| text.replace(name, stand_in));
    (replaced != text).then_some(replaced)
}

impl Lexicon {
    /// `others` are known by name, like the everyday things, without being in the bank.
    pub fn new<'a>(words: impl IntoIterator<Item = &'a Heading>, others: &[Heading]) -> Lexicon {
        let mut lexicon = Lexicon::default();
        THINGS.iter().chain(others).for_each(|thing| lexicon.add(thing, false));
        words.into_iter().for_each(|word| lexicon.add(word, true));
        lexicon
    }

    fn add(&mut self, heading: &Heading, is_word: bool) {
        for (lang, name) in heading.all_names() {
            self.by_key.entry(fold::name_key(name)).or_default().push((self.nouns.len(), lang));
        }
        let japanese = heading.names.get(&Lang::Ja).and_then(|names| names.first()).cloned();
        let is_food = heading.category.as_deref() == Some("food");
        self.nouns.push(Noun { id: heading.id.clone(), is_word, is_food, measures: heading.measures, japanese });
    }

    fn spelled(&self, (key, only): &Spelling) -> Vec<(&Noun, Lang)> {
        let entries =
            self.by_key.get(key).into_iter().flatten().filter(|(_, lang)| only.is_none_or(|only| only == *lang));
        entries.map(|&(noun, lang)| (&self.nouns[noun], lang)).collect()
    }

    /// What goes by this name in `lang`. Japanese and Chinese share many.
    pub(crate) fn nouns(&self, plain: &str, lang: Lang) -> Vec<&Noun> {
        let in_lang = |spelling: &Spelling| {
            let found: Vec<&Noun> =
                self.spelled(spelling).into_iter().filter(|it| it.1 == lang).map(|it| it.0).collect();
            Some(found).filter(|found| !found.is_empty())
        };
        spellings(plain).iter().find_map(in_lang).unwrap_or_default()
    }

    /// The ids of the bank's words that have this name, in any language.
    pub fn words_named(&self, name: &str) -> Vec<&str> {
        let found = self.spelled(&(fold::name_key(name), None));
        let mut ids: Vec<&str> =
            found.into_iter().filter(|(noun, _)| noun.is_word).map(|(noun, _)| &*noun.id).collect();
        ids.dedup();
        ids
    }

    /// The id of a word of the bank that has this name in this very language.
    pub fn word_named_in(&self, name: &str, lang: Lang) -> Option<&str> {
        self.nouns(&fold::plain(&fold::tidy(name)), lang).into_iter().find(|noun| noun.is_word).map(|noun| &*noun.id)
    }

    /// The longest core that is anything's name decides, so that パンダ is never read as パン.
    fn first_name_is_own<'a>(&self, word: &Heading, cores: impl Iterator<Item = (&'a str, &'a Core)>) -> bool {
        let own = OwnNames::of(word.all_names());
        for (text, core) in cores {
            for spelling in spellings(text) {
                let (own_langs, others) = (own.languages_of(&spelling), self.spelled(&spelling));
                if !own_langs.is_empty() {
                    // "Is it a pan?" asks about a pan, although pan is Spanish for bread.
                    let frame =
                        core.framed_in.filter(|lang| [Lang::En, Lang::Es].contains(lang) && !own_langs.contains(lang));
                    return !others.iter().any(|(_, lang)| Some(*lang) == frame);
                }
                if !others.is_empty() {
                    return false;
                }
            }
        }
        false
    }

    pub(crate) fn is_name_of(&self, word: &Heading, plain: &str) -> bool {
        self.first_name_is_own(word, cores(plain).iter().map(|core| (&plain[core.range.clone()], core)))
    }

    /// Whether it is one of the word's names in a usual frame, and no more.
    fn is_exact_guess(&self, word: &Heading, question: &Question) -> bool {
        // "¿Es portátil?" asks whether it can be carried, though "¿Es un portátil?" names a laptop.
        let asks_a_trait = || {
            let Some((text, core)) = question.innermost() else { return false };
            let is_bare_adjective =
                matches!(core.framed_in, Some(Lang::En | Lang::Es)) && fold::without_article(text) == text;
            let is_shown_name = fold::name_key(word.name(question.lang)) == fold::key_of_plain(text);
            is_bare_adjective
                && !is_shown_name
                && matches!(PHRASEBOOK.exact(question), Some(Meaning::Trait(it)) if !it.is_kind)
        };
        self.first_name_is_own(word, question.cores()) && !asks_a_trait()
    }

    /// "Is it related to <the word itself>?"
    pub fn asks_if_related_to_itself(&self, word: &Heading, question: &Question) -> bool {
        related_to(question).any(|other| self.is_name_of(word, other)) && !wording::is_negated(question)
    }

    /// Whether the question names a known thing that, in another language, goes by one of the word's names.
    pub(crate) fn names_a_namesake(&self, word: &Heading, question: &Question) -> bool {
        let named = self.named(question).map(|(_, nouns)| nouns).unwrap_or_default();
        let mut namesakes = word.all_names().flat_map(|(lang, name)| self.nouns(&fold::plain(name), lang));
        namesakes.any(|namesake| named.iter().any(|noun| std::ptr::eq(*noun, namesake)))
    }

    /// The longest core that is a known name, and what it names.
    pub(crate) fn named<'a>(&self, question: &'a Question) -> Option<(&'a Core, Vec<&Noun>)> {
        let known = question.cores().map(|(text, core)| (core, self.nouns(text, question.lang)));
        { known }.find(|(_, nouns)| !nouns.is_empty())
    }
}

/// Each reading of X in "Is it related to X?"
fn related_to(question: &Question) -> impl Iterator<Item = &str> {
    let spans = question.cores().filter_map(|(text, _)| Some((text, question.grammar().related.pick(text)?)));
    spans.flat_map(|(text, span)| {
        // A Korean name may end in what looks like the start of its particle: 고양이랑, 사과 관련.
        let next = text[span.end..].chars().next().filter(|&letter| fold::is_hangul(letter));
        next.map(|letter| &text[span.start..span.end + letter.len_utf8()]).into_iter().chain([&text[span]])
    })
}

#[cfg(test)]
mod tests;
