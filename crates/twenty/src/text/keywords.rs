//! Parts of words to look for in a question, in any language.

use super::{Question, fold};

#[derive(Clone, Debug, Default)]
pub(crate) struct Keywords(Vec<String>);

impl Keywords {
    /// A Latin one matches at the start of a word, and with a space after it only as a whole word.
    pub(crate) fn new<'a>(words: impl IntoIterator<Item = &'a String>) -> Keywords {
        let folded = |word: &String| {
            let plain = spaced(&fold::plain(&fold::tidy(word)));
            let start = if plain.starts_with(fold::is_latin) { " " } else { "" };
            format!("{start}{plain}{}", if word.ends_with(' ') { " " } else { "" })
        };
        Keywords(words.into_iter().map(folded).filter(|word| !word.trim().is_empty()).collect())
    }

    pub(crate) fn occur_in(&self, question: &Question) -> bool {
        let text = format!(" {} ", spaced(question.plain()));
        self.0.iter().any(|word| text.contains(word))
    }
}

/// Marks become spaces, a space stands where Latin letters follow anything else, and there is one kana script.
fn spaced(plain: &str) -> String {
    let mut text = String::new();
    for letter in plain.chars().map(fold::to_hiragana) {
        let is_latin = |letter: char| fold::is_latin(letter) && !letter.is_numeric();
        if is_latin(letter) && text.ends_with(|last: char| last != ' ' && !is_latin(last)) {
            text.push(' ');
        }
        text.push(if fold::is_mark(letter) { ' ' } else { letter });
    }
    text
}
