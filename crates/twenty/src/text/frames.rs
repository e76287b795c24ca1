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

/// Whether `frame` may come off where it meets `rest`. `edge` and `neighbour` are the two characters that touch.
fn may_part(frame: &str, edge: char, neighbour: Option<char>, rest: &str) -> bool {
    let Some(neighbour) = neighbour else { return false };
    if edge == ' ' {
        fold::is_mark(neighbour)
    } else if fold::is_latin(edge) {
        !fold::is_latin(neighbour) && neighbour != '\''
    } else {
        // One kana is as likely to belong to a short word: ぱんだ, いかだ.
        let is_one_kana = frame.chars().count() == 1 && fold::is_hiragana(edge);
        !(is_one_kana && fold::is_hiragana(neighbour) && rest.chars().count() < 3)
    }
}

fn trimmed(plain: &str, range: Range<usize>) -> Range<usize> {
    let text = &plain[range.clone()];
    let start = range.end - text.trim_start_matches(fold::is_mark).len();
    start..start + fold::trim_marks(text).len()
}

/// The whole text and every remainder of it, longest first.
pub(crate) fn cores(plain: &str) -> Vec<Core> {
    let mut found = vec![Core { range: trimmed(plain, 0..plain.len()), framed_in: None }];
    let mut next = 0;
    while let Some(Core { range, .. }) = found.get(next).filter(|_| next < MOST_CORES).cloned() {
        next += 1;
        let text = &plain[range.clone()];
        for lang in Lang::ALL {
            let grammar = grammar::of(lang);
            let fronts = grammar.before.0.iter().filter_map(|frame| {
                let rest = text.strip_prefix(frame.trim_end())?;
                may_part(frame, frame.chars().next_back()?, rest.chars().next(), rest)
                    .then(|| range.end - rest.len()..range.end)
            });
            let backs = grammar.after.0.iter().filter_map(|frame| {
                let rest = text.strip_suffix(frame.trim_start())?;
                may_part(frame, frame.chars().next()?, rest.chars().next_back(), rest)
                    .then(|| range.start..range.start + rest.len())
            });
            for range in fronts.chain(backs).map(|range| trimmed(plain, range)) {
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
