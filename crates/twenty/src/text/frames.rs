//! Takes "is it", "ですか" and their like off a question, in every way that they can come off.

use std::{cmp::Reverse, ops::Range};

use dohyo_game::Lang;

use super::{fold, grammar};

/// More than any sentence gives, and a bound on the work that a crafted one can cause.
const MOST_CORES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Core {
    pub range: Range<usize>,
    /// The language of the last frame that came off.
    pub framed_in: Option<Lang>,
}

fn is_one_letter(text: &str) -> bool {
    text.chars().count() == 1
}

/// Whether a frame may part from the rest where `edge` touches `neighbour`.
fn is_a_seam(edge: char, neighbour: char) -> bool {
    match edge {
        ' ' => fold::is_mark(neighbour),
        _ if fold::is_latin(edge) => !fold::is_latin(neighbour) && neighbour != '\'',
        _ => true,
    }
}

fn without_front<'a>(text: &'a str, frame: &str) -> Option<&'a str> {
    let rest = text.strip_prefix(frame.trim_end())?;
    let (edge, neighbour) = (frame.chars().next_back()?, rest.chars().next()?);
    // おかめ is not かめ with the honorific お.
    let is_part_of_a_word = is_one_letter(frame) && fold::is_hiragana(edge) && fold::is_hiragana(neighbour);
    (is_a_seam(edge, neighbour) && !is_part_of_a_word).then_some(rest)
}

/// Short endings are as likely to belong to the word: ぱんだ, ネコかですか, 게임, 소다인가요, 달지.
fn without_ending<'a>(text: &'a str, frame: &str, is_outermost: bool) -> Option<&'a str> {
    let rest = text.strip_suffix(frame.trim_start())?;
    let (edge, neighbour) = (frame.chars().next()?, rest.chars().next_back()?);
    let is_part_of_a_word = if fold::is_hangul(edge) {
        let stem = rest.rsplit(' ').next().unwrap_or(rest);
        !is_outermost || (is_one_letter(frame) && is_one_letter(stem) && !"야요".contains(edge))
    } else {
        let is_short_kana = fold::is_hiragana(edge) && fold::is_hiragana(neighbour) && rest.chars().count() < 3;
        is_one_letter(frame) && (!is_outermost || is_short_kana)
    };
    (is_a_seam(edge, neighbour) && !is_part_of_a_word).then_some(rest)
}

fn trimmed(plain: &str, range: Range<usize>) -> Range<usize> {
    let text = &plain[range.clone()];
    let start = range.end - text.trim_start_matches(fold::is_mark).len();
    start..start + fold::trim_marks(text).len()
}

/// The whole text and every remainder of it, longest first.
pub(crate) fn cores(plain: &str) -> Vec<Core> {
    let whole = trimmed(plain, 0..plain.len());
    let mut found = vec![Core { range: whole.clone(), framed_in: None }];
    let mut next = 0;
    while let Some(Core { range: Range { start, end }, .. }) = found.get(next).filter(|_| next < MOST_CORES).cloned() {
        next += 1;
        let (text, is_outermost) = (&plain[start..end], end == whole.end || plain[end..].starts_with(fold::is_mark));
        for lang in Lang::ALL {
            let grammar = grammar::of(lang);
            let fronts = grammar.before.0.iter().filter_map(|frame| Some(end - without_front(text, frame)?.len()..end));
            let backs = grammar.after.0.iter().filter_map(|frame| without_ending(text, frame, is_outermost));
            for range in fronts.chain(backs.map(|rest| start..start + rest.len())).map(|range| trimmed(plain, range)) {
                if found.iter().all(|core| core.range != range) {
                    found.push(Core { range, framed_in: Some(lang) });
                }
            }
        }
    }
    found.retain(|core| !core.range.is_empty());
    found.sort_by_key(|core| Reverse(core.range.len()));
    found
}
