//! Account names. Logins are stored in this folding, so it must stay exactly as it was released: a change would lock
//! people out. It is therefore apart from the folding of questions, which may change.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

pub(super) const NAME_LENGTHS: RangeInclusive<usize> = 2..=32;

fn is_invisible(letter: char) -> bool {
    matches!(
        letter,
        '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
            | '\u{ffa0}' | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e0fff}'
    )
}

fn shown(typed: &str) -> String {
    let seen: String =
        typed.chars().filter(|&it| !is_invisible(it)).map(|it| if it.is_control() { ' ' } else { it }).collect();
    seen.split(' ').filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ").trim().nfc().collect()
}

fn folded(shown: &str) -> String {
    let respell = |letter: char| match letter {
        '’' | '‘' | '´' | '`' | 'ʼ' => '\'',
        '゛' => '\u{3099}',
        '゜' => '\u{309a}',
        other => other,
    };
    let composed: String = shown.chars().map(respell).nfkc().collect();
    let lower = composed.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let bare = lower.trim_start_matches(['¿', '¡', ' ']).trim_end_matches(['?', '!', '.', '。', ' ']);
    if bare.is_empty() { lower.clone() } else { bare.to_owned() }
}

/// A name's display form, and its login, which is the same for names that look alike.
pub(super) fn checked_name(typed: &str) -> Option<(String, String)> {
    let name = Some(shown(typed)).filter(|name| NAME_LENGTHS.contains(&name.chars().count()))?;
    let login = format!("name {}", folded(&name));
    Some((name, login))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logins_are_folded_as_they_were_released() {
        for (typed, name, login) in [
            (" Ｔａｒｏ\u{200b}  ネコ\t", "Ｔａｒｏ ネコ", "name taro ネコ"),
            ("ｶﾞｸ　か゛く", "ｶﾞｸ　か゛く", "name ガク がく"),
            ("¿O’Bre\u{301}in?!", "¿O’Bréin?!", "name o'bréin"),
            ("???", "???", "name ???"),
        ] {
            assert_eq!(checked_name(typed), Some((name.into(), login.into())));
        }
        assert_eq!(checked_name("\u{200b}"), None);
    }
}
