//! Keeps reasoning that a server left inside the text away from other seats.

use crate::TextSink;

const TAGS: [(&str, bool); 4] = [("<think>", true), ("</think>", false), ("<thinking>", true), ("</thinking>", false)];

/// The first tag in `text`: where it starts and ends, and whether it opens. One in backticks is only mentioned.
fn next_tag(text: &str) -> Option<(usize, usize, bool)> {
    text.match_indices('<').find_map(|(at, _)| {
        let (tag, opens) = TAGS
            .iter()
            .find(|(tag, _)| text.get(at..at + tag.len()).is_some_and(|seen| seen.eq_ignore_ascii_case(tag)))?;
        let end = at + tag.len();
        let quoted = text[..at].ends_with('`') && text[end..].starts_with('`');
        (!quoted).then_some((at, end, *opens))
    })
}

/// Splits raw output into what is visible and what is reasoning. Text without tags is returned untouched.
pub fn split_thinking(raw: &str) -> (String, String) {
    let (mut visible, mut thinking) = (String::new(), String::new());
    let (mut rest, mut inside) = (raw, false);
    while let Some((start, end, opens)) = next_tag(rest) {
        if !inside && !opens {
            // A lone closing tag: the template opened the block, so all before it was reasoning.
            thinking.push_str(&std::mem::take(&mut visible));
        }
        if inside || !opens { &mut thinking } else { &mut visible }.push_str(&rest[..start]);
        inside = opens;
        rest = &rest[end..];
    }
    if inside { &mut thinking } else { &mut visible }.push_str(rest);
    if rest.len() < raw.len() {
        visible = visible.trim().to_owned();
    }
    (visible, thinking.trim().to_owned())
}

/// Gathers a reply that comes in pieces, and passes on the part that is visible so far.
pub struct LiveText<'a> {
    raw: String,
    shown: String,
    sink: Option<TextSink<'a>>,
}

impl<'a> LiveText<'a> {
    pub fn new(sink: Option<TextSink<'a>>) -> LiveText<'a> {
        LiveText { raw: String::new(), shown: String::new(), sink }
    }

    pub fn push(&mut self, piece: &str) {
        self.raw.push_str(piece);
        let Some(sink) = self.sink else { return };
        let may_become_tag = |tail: &str| TAGS.iter().any(|(tag, _)| tag.starts_with(&tail.to_ascii_lowercase()));
        let settled = self.raw.rfind('<').filter(|&at| may_become_tag(&self.raw[at..])).unwrap_or(self.raw.len());
        let (visible, _) = split_thinking(&self.raw[..settled]);
        if let Some(new) = visible.strip_prefix(&self.shown).filter(|new| !new.is_empty()) {
            sink(new);
            self.shown = visible;
        }
    }

    pub fn raw(&self) -> &str {
        &self.raw
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn reasoning_is_taken_out() {
        for (raw, visible, thinking) in [
            ("  plain <b>text</b>\n", "  plain <b>text</b>\n", ""),
            ("<think>hm</think>\n\nHello", "Hello", "hm"),
            ("A <THINKING>hm</THINKING>B", "A B", "hm"),
            ("Hello<think>cut off", "Hello", "cut off"),
            ("opened by the template</think>Hello", "Hello", "opened by the template"),
            ("Use a `<think>` tag", "Use a `<think>` tag", ""),
        ] {
            assert_eq!(split_thinking(raw), (visible.into(), thinking.into()), "{raw}");
        }
    }

    #[test]
    fn a_tag_split_across_pieces_is_never_shown() {
        let shown = Mutex::new(String::new());
        let sink = |piece: &str| shown.lock().unwrap().push_str(piece);
        let mut live = LiveText::new(Some(&sink));
        for letter in "<think>secret</think>\n1 < 2, 土俵".chars() {
            live.push(&letter.to_string());
        }
        assert_eq!(*shown.lock().unwrap(), "1 < 2, 土俵");
    }
}
