//! A player's text, in each of the forms that something is matched on.

pub(crate) mod fold;
mod frames;
pub(crate) mod grammar;
mod keywords;

use std::{fmt, ops::Range};

use dohyo_game::Lang;
pub(crate) use frames::{Core, cores};
pub(crate) use keywords::Keywords;

pub const MOST_CHARACTERS: usize = 200;

/// Of a sheet, whose lines need not end in a full stop.
pub(crate) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split_inclusive(['。', '\n']).flat_map(|it| it.split_inclusive(". "));
    pieces.map(str::trim).filter(|it| !it.is_empty())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuestionError {
    Empty,
    TooLong(usize),
}

impl fmt::Display for QuestionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            QuestionError::Empty => f.write_str("the question is empty"),
            QuestionError::TooLong(length) => {
                write!(f, "the question has {length} characters, and the limit is {MOST_CHARACTERS}")
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Question {
    /// As it was typed, less anything invisible.
    pub shown: String,
    /// What the cache is keyed on, and so all that a model is sent.
    pub folded: String,
    /// The language that it is written in, which may not be the one that the player chose.
    pub lang: Lang,
    /// Character for character with `plain`, with its case and accents.
    tidy: String,
    plain: String,
    /// What is left as its frames come off, longest first.
    cores: Vec<Core>,
}

impl Question {
    pub fn new(typed: &str, chosen: Lang) -> Result<Question, QuestionError> {
        let shown = fold::visible(typed);
        match shown.chars().count() {
            0 => Err(QuestionError::Empty),
            length if length > MOST_CHARACTERS => Err(QuestionError::TooLong(length)),
            _ => Ok(Question::of_any_length(&shown, chosen)),
        }
    }

    pub(crate) fn of_any_length(typed: &str, chosen: Lang) -> Question {
        let folded = fold::for_cache(typed);
        let tidy = fold::tidy(typed);
        let plain = fold::plain(&tidy);
        let lang = language_of(&folded, if tidy.contains(['¿', '¡', 'ñ']) { Lang::Es } else { chosen });
        Question { shown: fold::visible(typed), lang, cores: cores(&plain), folded, tidy, plain }
    }

    /// With no marks at either end.
    pub(crate) fn plain(&self) -> &str {
        fold::trim_marks(&self.plain)
    }

    pub(crate) fn cores(&self) -> impl DoubleEndedIterator<Item = (&str, &Core)> {
        self.cores.iter().map(|core| (&self.plain[core.range.clone()], core))
    }

    /// What is left with every frame off.
    pub(crate) fn innermost(&self) -> Option<(&str, &Core)> {
        self.cores().next_back()
    }

    /// A span of the folded text, in the player's own spelling.
    fn spelling_of(&self, span: Range<usize>) -> String {
        let before = self.plain[..span.start].chars().count();
        self.tidy.chars().skip(before).take(self.plain[span].chars().count()).collect()
    }

    /// A core in the player's own spelling, without its article.
    pub(crate) fn as_typed(&self, core: &Core) -> String {
        let named = fold::without_article(&self.plain[core.range.clone()]);
        self.spelling_of(core.range.end - named.len()..core.range.end)
    }

    /// A part of a core as a question of its own.
    pub(crate) fn part(&self, core: &Core, span: Range<usize>) -> Question {
        let start = core.range.start;
        Question::of_any_length(&self.spelling_of(start + span.start..start + span.end), self.lang)
    }

    /// The folded text up to a byte of it, and the rest as a question of its own.
    pub(crate) fn split_at(&self, at: usize) -> (&str, Question) {
        (&self.plain[..at], Question::of_any_length(&self.spelling_of(at..self.plain.len()), self.lang))
    }

    /// Whether it is the name of one of these kinds, in any frame.
    pub(crate) fn names_one_of(&self, kinds: &[String]) -> bool {
        self.cores().any(|(text, _)| kinds.iter().any(|kind| fold::name_key(kind) == fold::key_of_plain(text)))
    }

    pub(crate) fn grammar(&self) -> &'static grammar::Grammar {
        grammar::of(self.lang)
    }
}

/// The script decides where it can. Otherwise the player's choice stands, unless the words are plainly of the other.
pub(crate) fn language_of(folded: &str, chosen: Lang) -> Lang {
    const SPANISH: [&str; 14] =
        ["es", "un", "una", "tiene", "se", "puede", "de", "que", "el", "la", "en", "para", "está", "más"];
    const ENGLISH: [&str; 11] = ["is", "it", "does", "can", "the", "you", "do", "are", "it's", "of", "than"];
    let has = |is: fn(char) -> bool| folded.chars().any(is);
    let count = |common: &[&str]| folded.split(' ').filter(|word| common.contains(word)).count();
    if has(fold::is_kana) {
        Lang::Ja
    } else if has(fold::is_hangul) {
        Lang::Ko
    } else if has(fold::is_han) {
        if chosen == Lang::Ja && !folded.contains(['吗', '嗎', '是', '它']) { Lang::Ja } else { Lang::Zh }
    } else {
        match count(&SPANISH).cmp(&count(&ENGLISH)) {
            std::cmp::Ordering::Greater => Lang::Es,
            std::cmp::Ordering::Equal if chosen == Lang::Es => Lang::Es,
            _ => Lang::En,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::question;

    #[test]
    fn the_cache_folds_form_and_keeps_meaning() {
        for (one, other) in
            [("Is it  BIG?", "is it big"), ("ｉｓ it b\u{200b}ig？！", "is it big"), ("¿Vuela?", "vuela")]
        {
            assert_eq!(question(one).folded, other);
        }
        for (one, other) in
            [("1.5 m?", "15 m?"), ("¿Es papá?", "¿Es papa?"), ("is it big", "isn't it big"), ("<5", ">5")]
        {
            assert_ne!(question(one).folded, question(other).folded);
        }
        assert_eq!(question("big\u{e0041}\u{e0042}\u{202e}?").folded, "big");
    }

    #[test]
    fn length_is_counted_in_characters() {
        assert!(Question::new(&"あ".repeat(200), Lang::Ja).is_ok());
        assert_eq!(Question::new(&"a".repeat(201), Lang::Ja).unwrap_err(), QuestionError::TooLong(201));
        assert_eq!(Question::new(" \u{200b}\n", Lang::Ja).unwrap_err(), QuestionError::Empty);
    }

    #[test]
    fn the_language_follows_the_text() {
        for (text, chosen, expected) in [
            ("動物？", Lang::Ja, Lang::Ja),
            ("是动物吗", Lang::Ja, Lang::Zh),
            ("Is it red?", Lang::Es, Lang::En),
            ("¿Es rojo?", Lang::Ko, Lang::Es),
            ("vuela", Lang::Es, Lang::Es),
        ] {
            assert_eq!(Question::new(text, chosen).unwrap().lang, expected, "{text}");
        }
    }
}
