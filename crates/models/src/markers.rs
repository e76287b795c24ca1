//! Keeps the reasoning and control tokens that a server left in a reply away from other seats.
//! The markers themselves are data, in `content/models/markers.toml`.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::TextSink;

/// The most bytes that a marker's `*` stands for.
const LONGEST_WILDCARD: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Effect {
    OpensReasoning,
    OpensAnswer,
    EndsBlock,
    EndsTurn,
    Dropped,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Family {
    opens_reasoning: Vec<String>,
    opens_answer: Vec<String>,
    ends_block: Vec<String>,
    ends_turn: Vec<String>,
    dropped: Vec<String>,
    wrappers: Vec<String>,
    phrases: Vec<[String; 2]>,
}

#[derive(Deserialize)]
struct MarkerFile {
    control_token_shapes: Vec<String>,
    starts_in_reasoning: Vec<String>,
    families: std::collections::BTreeMap<String, Family>,
}

struct Marker {
    text: String,
    effect: Effect,
}

struct Markers {
    /// By first byte, the longest first.
    tokens: Vec<Vec<Marker>>,
    wrappers: Vec<String>,
    phrases: Vec<[String; 2]>,
    starts_in_reasoning: Vec<String>,
    control_token_shapes: Vec<String>,
}

static MARKERS: LazyLock<Markers> = LazyLock::new(|| {
    let file = include_str!("../../../content/models/markers.toml");
    let MarkerFile { control_token_shapes, starts_in_reasoning, families } =
        toml::from_str(file).expect("the shipped markers are valid");
    let tokens = (0..=u8::MAX).map(|_| Vec::new()).collect();
    let mut markers =
        Markers { tokens, wrappers: Vec::new(), phrases: Vec::new(), starts_in_reasoning, control_token_shapes };
    for family in families.into_values() {
        for (texts, effect) in [
            (family.opens_reasoning, Effect::OpensReasoning),
            (family.opens_answer, Effect::OpensAnswer),
            (family.ends_block, Effect::EndsBlock),
            (family.ends_turn, Effect::EndsTurn),
            (family.dropped, Effect::Dropped),
        ] {
            for text in texts {
                markers.tokens[usize::from(text.as_bytes()[0])].push(Marker { text, effect });
            }
        }
        markers.wrappers.extend(family.wrappers);
        markers.phrases.extend(family.phrases);
    }
    markers.tokens.iter_mut().for_each(|alike| alike.sort_by_key(|marker| std::cmp::Reverse(marker.text.len())));
    markers
});

static CONTROL_TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&MARKERS.control_token_shapes.join("|")).expect("the shipped shapes are valid"));

impl Marker {
    /// Tags match in any case. Other markers do not, since `[Think]` could be a player's own words.
    fn is_spelt(&self, part: &str, seen: &[u8]) -> bool {
        if self.text.starts_with('<') { part.as_bytes().eq_ignore_ascii_case(seen) } else { part.as_bytes() == seen }
    }

    /// Its length, if `text` begins with it.
    fn length_in(&self, text: &str) -> Option<usize> {
        let (head, tail) = self.text.split_once('*').unwrap_or((&self.text, ""));
        if !self.is_spelt(head, text.as_bytes().get(..head.len())?) {
            return None;
        }
        let filling = text[head.len()..].find(tail).filter(|length| *length <= LONGEST_WILDCARD)?;
        Some(head.len() + filling + tail.len())
    }

    /// Whether more text could complete it.
    fn may_grow_from(&self, text: &str) -> bool {
        let head = self.text.split('*').next().unwrap_or_default();
        let longest = self.text.len() + if head.len() < self.text.len() { LONGEST_WILDCARD } else { 0 };
        let shared = head.len().min(text.len());
        text.len() < longest
            && head.get(..shared).is_some_and(|start| self.is_spelt(start, &text.as_bytes()[..shared]))
            && self.length_in(text).is_none()
    }
}

fn markers_at(text: &str, at: usize) -> &'static [Marker] {
    &MARKERS.tokens[usize::from(text.as_bytes()[at])]
}

/// A token in quotation marks is being talked about, and is the speaker's own text.
fn is_mentioned(text: &str, start: usize, end: usize) -> bool {
    let quotes = [('`', '`'), ('"', '"'), ('“', '”'), ('「', '」')];
    // In `"hello"</think>"Hello"` the marks belong to the words on either side.
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || ".!?".contains(letter);
    quotes.iter().any(|(open, close)| match (text[..start].strip_suffix(*open), text[end..].strip_prefix(*close)) {
        (Some(before), Some(after)) => {
            !before.ends_with(is_word) && !after.starts_with(|it: char| it.is_ascii_alphanumeric())
        }
        _ => false,
    })
}

/// The first marker in `text`: where it starts and ends, and what it does.
fn next_marker(text: &str) -> Option<(usize, usize, Effect)> {
    text.char_indices().find_map(|(at, _)| {
        let found = |marker: &Marker| Some((at + marker.length_in(&text[at..])?, marker.effect));
        let (end, effect) = markers_at(text, at).iter().find_map(found)?;
        (!is_mentioned(text, at, end)).then_some((at, end, effect))
    })
}

/// Whether a model's chat template is known to open the reasoning itself, so that the reply has no opening marker.
pub(crate) fn starts_in_reasoning(model: &str) -> bool {
    let model = model.to_lowercase();
    MARKERS.starts_in_reasoning.iter().any(|name| model.contains(name))
}

/// Whatever is shaped like a control token in text from which the known ones have been taken out.
pub fn control_tokens(text: &str) -> Vec<String> {
    if !text.contains(['<', '[', '◁']) {
        return Vec::new();
    }
    let found = CONTROL_TOKEN.find_iter(text).filter(|it| !is_mentioned(text, it.start(), it.end()));
    let tokens: std::collections::BTreeSet<&str> = found.map(|it| it.as_str()).collect();
    tokens.into_iter().map(str::to_owned).collect()
}

/// A model's raw output in two parts.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Split {
    pub visible: String,
    pub reasoning: String,
    /// The reasoning was closed without having been opened.
    pub began_in_reasoning: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Answer,
    Reasoning,
    /// The answer has ended, unless a marker opens another.
    AfterAnswer,
}

/// Text with no markers is returned untouched. `is_cut` says that the output stops short of its end.
pub(crate) fn split(raw: &str, is_cut: bool, starts_in_reasoning: bool) -> Split {
    // A marker inside a form's string is a quotation, and cutting there would break the form.
    if raw.trim_start().starts_with('{') && serde_json::from_str::<serde::de::IgnoredAny>(raw).is_ok() {
        return Split { visible: raw.to_owned(), ..Split::default() };
    }
    let (mut split, mut rest) = (Split::default(), raw);
    let mut place = if is_cut && starts_in_reasoning { Place::Reasoning } else { Place::Answer };
    for [opening, closing] in &MARKERS.phrases {
        if let Some(inside) = rest.trim_start().strip_prefix(opening) {
            match inside.split_once(closing) {
                Some((reasoning, answer)) => (split.reasoning, rest, place) = (reasoning.into(), answer, Place::Answer),
                None if is_cut => place = Place::Reasoning,
                None => {}
            }
        }
    }
    loop {
        let (start, end, effect) = next_marker(rest).unwrap_or((rest.len(), rest.len(), Effect::EndsTurn));
        if place == Place::Answer { &mut split.visible } else { &mut split.reasoning }.push_str(&rest[..start]);
        let (is_last, has_spoken) = (start == rest.len(), !split.visible.trim().is_empty());
        rest = &rest[end..];
        match (effect, place) {
            _ if is_last => break,
            (Effect::OpensReasoning, _) => place = Place::Reasoning,
            (Effect::OpensAnswer | Effect::EndsBlock, Place::Reasoning) => place = Place::Answer,
            (Effect::OpensAnswer, _) => {
                split.began_in_reasoning |= has_spoken && split.reasoning.is_empty();
                split.reasoning.push_str(&std::mem::take(&mut split.visible));
                place = Place::Answer;
            }
            (Effect::EndsBlock, _) if has_spoken => place = Place::AfterAnswer,
            (Effect::EndsTurn, _) if has_spoken || place == Place::Reasoning => break,
            _ => {}
        }
    }
    let unwrapped = without_wrappers(&split.visible);
    if split.visible.len() < raw.len() || unwrapped.len() < raw.trim().len() {
        split.visible = unwrapped.to_owned();
    }
    Split { reasoning: split.reasoning.trim().to_owned(), ..split }
}

fn without_wrappers(text: &str) -> &str {
    let text = text.trim();
    let inner = |wrapper: &String| text.strip_prefix(wrapper).or_else(|| text.strip_suffix(wrapper));
    MARKERS.wrappers.iter().find_map(inner).map_or(text, without_wrappers)
}

/// How much of `raw` no later text can turn into a marker.
fn settled_length(raw: &str) -> usize {
    let begins = |whole: &String, part: &str| whole.len() > part.len() && whole.starts_with(part);
    if MARKERS.phrases.iter().any(|[opening, _]| begins(opening, raw.trim_start())) {
        return 0;
    }
    let is_unsettled = |at: &usize| {
        markers_at(raw, *at).iter().any(|marker| marker.may_grow_from(&raw[*at..]))
            || MARKERS.wrappers.iter().any(|wrapper| begins(wrapper, &raw[*at..]))
    };
    let tail = || raw.char_indices().rev().take(2 * LONGEST_WILDCARD).map(|(at, _)| at);
    let settled = tail().filter(is_unsettled).last().unwrap_or(raw.len());
    // The last character of a whole marker may be the first of another, and must not be parted from it.
    let straddles = |at: &usize| {
        let mut lengths = markers_at(raw, *at).iter().filter_map(|marker| marker.length_in(&raw[*at..]));
        *at < settled && lengths.any(|length| at + length > settled)
    };
    tail().filter(straddles).last().unwrap_or(settled)
}

/// Gathers a reply that comes in pieces, and passes on the part that is visible so far.
pub struct LiveText<'a> {
    raw: String,
    shown: String,
    sink: Option<TextSink<'a>>,
    /// Nothing is shown until a marker closes the reasoning.
    pub(crate) starts_in_reasoning: bool,
}

impl<'a> LiveText<'a> {
    pub fn new(sink: Option<TextSink<'a>>) -> LiveText<'a> {
        LiveText { raw: String::new(), shown: String::new(), sink, starts_in_reasoning: false }
    }

    pub fn push(&mut self, piece: &str) {
        self.raw.push_str(piece);
        let Some(sink) = self.sink else { return };
        let visible = split(&self.raw[..settled_length(&self.raw)], true, self.starts_in_reasoning).visible;
        if let Some(new) = visible.trim().strip_prefix(&self.shown).filter(|new| !new.is_empty()) {
            sink(new);
            self.shown.push_str(new);
        }
    }

    pub fn raw(&self) -> &str {
        &self.raw
    }
}

#[cfg(test)]
mod tests;
