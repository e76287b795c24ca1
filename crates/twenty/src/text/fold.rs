//! Foldings, from the mildest to the strongest. Each is built on the one before.

use unicode_normalization::{UnicodeNormalization, char::decompose_canonical};

const ARTICLES: [&str; 11] = ["a", "an", "the", "un", "una", "unos", "unas", "el", "la", "los", "las"];

pub(crate) fn is_hiragana(letter: char) -> bool {
    ('ぁ'..='ゖ').contains(&letter)
}

pub(crate) fn is_kana(letter: char) -> bool {
    is_hiragana(letter) || ('ァ'..='ヺ').contains(&letter)
}

pub(crate) fn is_hangul(letter: char) -> bool {
    ('가'..='힣').contains(&letter) || is_lone_jamo(letter)
}

/// As in ㅋㅋ.
fn is_lone_jamo(letter: char) -> bool {
    ('\u{1100}'..='\u{11ff}').contains(&letter)
}

pub(crate) fn is_han(letter: char) -> bool {
    matches!(letter, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' | '々')
}

pub(crate) fn is_latin(letter: char) -> bool {
    letter.is_alphanumeric() && letter < '\u{250}'
}

fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
            | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e0fff}'
    )
}

/// One line, with nothing hidden in it.
pub(crate) fn visible(text: &str) -> String {
    let seen: String =
        text.chars().filter(|&it| !is_invisible(it)).map(|it| if it.is_control() { ' ' } else { it }).collect();
    seen.split(' ').filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ").trim().nfc().collect()
}

/// One width, one apostrophe, composed syllables.
pub(crate) fn tidy(text: &str) -> String {
    let respell = |letter: char| match letter {
        '’' | '‘' | '´' | '`' | 'ʼ' => '\'',
        // Compatibility folding would set these apart from their kana.
        '゛' => '\u{3099}',
        '゜' => '\u{309a}',
        other => other,
    };
    let composed: String = visible(text).chars().map(respell).nfkc().collect();
    composed.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Keeps digits, accents and negation, which can all change the answer.
pub(crate) fn for_cache(text: &str) -> String {
    let lower = tidy(text).to_lowercase();
    let bare = lower.trim_start_matches(['¿', '¡', ' ']).trim_end_matches(['?', '!', '.', '。', ' ']);
    if bare.is_empty() { lower.clone() } else { bare.to_owned() }
}

/// One character for one, so that a match can be found again in what was typed.
pub(crate) fn plain_letter(letter: char) -> char {
    let lower = letter.to_lowercase().next().unwrap_or(letter);
    if is_han(lower) {
        return hanconv::t2s(lower.encode_utf8(&mut [0; 4])).chars().next().unwrap_or(lower);
    }
    let mut base = None;
    if is_latin(lower) && lower != 'ñ' {
        decompose_canonical(lower, |part| base = base.or(Some(part)));
    }
    base.unwrap_or(lower)
}

/// Lower case, no accents, simplified characters. Kana keep their script, which tells パンダ from パンだ.
pub(crate) fn plain(tidy: &str) -> String {
    tidy.chars().map(plain_letter).collect()
}

pub(crate) fn is_mark(letter: char) -> bool {
    is_lone_jamo(letter) || !(letter.is_alphanumeric() || "<>≠".contains(letter))
}

pub(crate) fn trim_marks(text: &str) -> &str {
    text.trim_matches(is_mark)
}

pub(crate) fn without_article(plain: &str) -> &str {
    match plain.split_once(' ') {
        Some((first, rest)) if ARTICLES.contains(&first) => rest.trim_start_matches(is_mark),
        _ => plain,
    }
}

pub(crate) fn to_hiragana(letter: char) -> char {
    if ('ァ'..='ヶ').contains(&letter) { char::from_u32(letter as u32 - 0x60).unwrap_or(letter) } else { letter }
}

/// What names are compared on: no article, spaces or marks, and one kana script. Voicing and ñ are kept.
pub(crate) fn key_of_plain(plain: &str) -> String {
    let mut key: String = without_article(plain).chars().filter(|&it| !is_mark(it)).map(to_hiragana).collect();
    if key.contains('ゔ') {
        for (foreign, usual) in [("ゔぁ", "ば"), ("ゔぃ", "び"), ("ゔぇ", "べ"), ("ゔぉ", "ぼ"), ("ゔ", "ぶ")]
        {
            key = key.replace(foreign, usual);
        }
    }
    // コンピューター is コンピュータ, but カバー is not カバ.
    if key.ends_with('ー') && key.chars().count() > 4 {
        key.pop();
    }
    key
}

pub(crate) fn name_key(name: &str) -> String {
    key_of_plain(&plain(&tidy(name)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const TYPED: &str = "[a-zA-Z0-9ñé ?ぁ-んァ-ヴー가-깋猫貓ｱ-ﾝﾞ’]{0,16}";

    proptest! {
        #[test]
        fn width_composition_and_hidden_characters_change_no_key(typed in TYPED, hidden in "[\u{200b}\u{feff}\u{202e}\u{ad}]") {
            let wide = |it: char| if it.is_ascii_graphic() { char::from_u32(it as u32 + 0xfee0).unwrap() } else { it };
            let disguised: String = typed.nfd().map(wide).flat_map(|it| [it].into_iter().chain(hidden.chars())).collect();
            prop_assert_eq!((for_cache(&disguised), name_key(&disguised)), (for_cache(&typed), name_key(&typed)));
            prop_assert_eq!(for_cache(&for_cache(&typed)), for_cache(&typed));
        }

        #[test]
        fn any_text_folds_to_one_clean_line_that_can_be_traced_back(typed in any::<String>(), control in "[\u{0}-\u{1f}]") {
            let typed = format!("{typed}{control}{typed}");
            prop_assert!(!for_cache(&typed).chars().any(char::is_control));
            prop_assert_eq!(plain(&tidy(&typed)).chars().count(), tidy(&typed).chars().count());
        }
    }
}
