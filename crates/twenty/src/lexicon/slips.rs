//! A misspelt name is still that name, unless the mistake makes it another word.

use dohyo_game::Lang;
use pinyin::ToPinyin;
use strsim::{hamming, levenshtein, osa_distance};
use unicode_normalization::UnicodeNormalization;

use super::{Lexicon, singulars};
use crate::{
    Heading, Question,
    embedded::phrasebook::PHRASEBOOK,
    text::{Core, fold, grammar},
};

/// Searched as they are, which costs nothing at start-up. Only a near miss or a phrase with an adjective is looked up.
const ENGLISH: &str = include_str!("../../../../content/twenty/dictionary/en.txt");
const SPANISH: &str = include_str!("../../../../content/twenty/dictionary/es.txt");
const CHINESE: &str = include_str!("../../../../content/twenty/dictionary/zh.txt");

/// Japanese and Korean have no dictionary.
pub(super) fn is_a_word(word: &str, lang: Lang) -> bool {
    let is_in = |dictionary: &str, word: &str| dictionary.contains(&format!("\n{word}\n"));
    match lang {
        Lang::En => is_in(ENGLISH, word),
        Lang::Zh => is_in(CHINESE, word),
        // The Spanish list has no plurals or feminines.
        Lang::Es => singulars(word, lang).iter().map(String::as_str).chain([word]).any(|word| {
            is_in(SPANISH, word) || word.strip_suffix('a').is_some_and(|stem| is_in(SPANISH, &format!("{stem}o")))
        }),
        _ => false,
    }
}

/// The same for spellings that people confuse.
fn sound(key: &str, lang: Lang) -> String {
    let respell = |text: String, (from, to): &(String, String)| text.replace(from, to);
    let mut letters: Vec<char> = grammar::of(lang).sounds.iter().fold(key.nfd().collect(), respell).chars().collect();
    if matches!(lang, Lang::En | Lang::Es) {
        letters.dedup();
    }
    letters.into_iter().collect()
}

/// How far `typed` is from `name`, if it is near enough to be a slip for it.
///
/// Japanese and Korean have no dictionary here, so only long names that sound alike count: カラス is not ガラス.
fn slip_distance(typed: &str, name: &str, lang: Lang) -> Option<usize> {
    let length = name.chars().count();
    let most_edits = match lang {
        _ if length.abs_diff(typed.chars().count()) > 3 => return None,
        Lang::En | Lang::Es if length >= 4 && typed.chars().count() >= 4 => 1 + usize::from(length >= 10),
        Lang::Ja if length >= 5 && name.chars().all(|it| fold::is_kana(it) || it == 'ー') => 0,
        Lang::Ko if length >= 3 => 0,
        // The keyboard offered another character for the same syllable.
        Lang::Zh if length >= 2 && hamming(typed, name) == Ok(1) => {
            let syllables = |text: &str| text.to_pinyin().map(|it| it.map(|it| it.plain())).collect::<Option<Vec<_>>>();
            return (syllables(typed)? == syllables(name)?).then_some(1);
        }
        _ => return None,
    };
    let (heard, meant) = (sound(typed, lang), sound(name, lang));
    let edits = osa_distance(typed, name);
    let distance = osa_distance(&heard, &meant).min(edits);
    // Levenshtein's distance counts a swap of neighbours as two edits.
    let is_swap = edits == 1 && levenshtein(typed, name) == 2 && lang != Lang::Ko;
    // People rarely miss the first key, and many rare words differ from a common one only there.
    (is_swap || (distance <= most_edits && heard.chars().next() == meant.chars().next())).then_some(distance)
}

impl Lexicon {
    pub(super) fn is_misspelt_guess(&self, word: &Heading, question: &Question) -> bool {
        let lang = question.lang;
        let is_slip = |(text, core): (&str, &Core)| {
            let (bare, typed) = (fold::without_article(text), fold::key_of_plain(text));
            let own = word.all_names().filter(|(of, _)| *of == lang).map(|(_, name)| fold::name_key(name));
            let own: Vec<String> = own.collect();
            let Some(distance) = own.iter().filter_map(|name| slip_distance(&typed, name, lang)).min() else {
                return false;
            };
            // With no article, a short Spanish word may be a conjugated verb, which the list lacks: "¿Vuela?" is not vela.
            let is_after_es = core.framed_in == Some(Lang::Es) && distance == 0;
            let may_be_a_verb = lang == Lang::Es && bare == text && !is_after_es && typed.chars().count() < 7;
            let is_as_near_another = || {
                let in_lang = self.by_key.iter().filter(|(_, entries)| entries.iter().any(|(_, of)| *of == lang));
                let mut others = in_lang.filter(|(key, _)| !own.contains(key));
                others.any(|(key, _)| slip_distance(&typed, key, lang).is_some_and(|other| other <= distance))
            };
            !may_be_a_verb && !bare.split([' ', '-']).all(|part| is_a_word(part, lang)) && !is_as_near_another()
        };
        // Only the innermost text can be the name: a longer one would take a frame's letters for a slip.
        question.cores().rev().take(2).any(is_slip)
            && self.named(question).is_none()
            && PHRASEBOOK.exact(question).is_none()
    }
}
