//! Nearly valid JSON: repaired where that leaves one meaning, and otherwise explained.
//!
//! A reply is repaired before it is committed, and the rules read strict JSON alone. A more lenient repair can
//! therefore never change how a stored match is replayed.

use std::{borrow::Cow, collections::BTreeSet, ops::Range};

use jsonc_parser::{
    ParseOptions, Scanner,
    ast::Value as Syntax,
    common::Ranged,
    errors::{ParseError, ParseErrorKind},
    tokens::Token,
};
use serde_json::Value;

/// How many characters before a fault are quoted, and how many after it.
const QUOTED: usize = 24;

/// The most objects that are looked at, and line breaks escaped in one, since each can take a reading of the whole reply.
const MOST_TRIES: usize = 200;

struct Broken {
    /// From the object's opening brace.
    at: usize,
    advice: &'static str,
}

const UNCLOSED: &str = "the object is never closed";
const STRAY_TEXT: &str =
    "this cannot stand here. Put text between double quotes, and write a quotation mark inside it as \\\"";

impl Broken {
    fn of(error: &ParseError, length: usize) -> Broken {
        match error.kind() {
            kind if kind.to_string().starts_with("Unterminated") => Broken { at: length, advice: UNCLOSED },
            ParseErrorKind::UnexpectedComma | ParseErrorKind::ExpectedObjectValue => {
                Broken { at: error.range().start, advice: "a value is missing" }
            }
            _ => Broken { at: error.range().start, advice: STRAY_TEXT },
        }
    }
}

/// An object's text, with the line breaks and tabs inside its strings escaped, since the parser takes none.
struct Source {
    text: String,
    /// Where a backslash was put in.
    escapes: Vec<usize>,
}

impl Source {
    /// Up to the end of the object that `text` begins with. If it has no end, the parser will say why.
    fn of(text: &str) -> Source {
        let mut source = Source { text: text.to_owned(), escapes: Vec::new() };
        loop {
            let (mut scanner, mut depth) = (Scanner::new(&source.text, &Default::default()), 0);
            let (stop, is_closed) = loop {
                match scanner.scan() {
                    Ok(Some(token)) => {
                        depth += i32::from(token == Token::OpenBrace) - i32::from(token == Token::CloseBrace)
                    }
                    Ok(None) => return source,
                    Err(error) => break (error.range().start, false),
                }
                if depth == 0 {
                    break (scanner.token_end(), true);
                }
            };
            match source.text.get(stop..).and_then(|rest| rest.chars().next()) {
                Some(raw @ ('\n' | '\r' | '\t')) if !is_closed && source.escapes.len() < MOST_TRIES => {
                    source.text.replace_range(stop..=stop, &raw.escape_default().to_string());
                    source.escapes.push(stop);
                }
                _ => {
                    source.text.truncate(if is_closed { stop } else { source.text.len() });
                    return source;
                }
            }
        }
    }

    fn offset_in_reply(&self, at: usize) -> usize {
        at - self.escapes.iter().filter(|escape| **escape < at).count()
    }
}

fn repeated_key(value: &Syntax<'_>) -> Option<usize> {
    let mut seen = BTreeSet::new();
    match value {
        Syntax::Object(object) => object.properties.iter().find_map(|property| {
            if seen.insert(property.name.as_str()) {
                repeated_key(&property.value)
            } else {
                Some(property.name.start())
            }
        }),
        Syntax::Array(array) => array.elements.iter().find_map(repeated_key),
        _ => None,
    }
}

/// The length of the object that `text` begins with, and the object as strict JSON if it was not that already.
fn read_object(text: &str) -> (usize, Result<Option<String>, Broken>) {
    let mut strict = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    if let Some(Ok(_)) = strict.next() {
        return (strict.byte_offset(), Ok(None));
    }
    // Comments, loose commas, single quotes and bare keys are taken. Nothing is guessed.
    let (source, options) = (Source::of(text), ParseOptions { allow_non_finite_numbers: false, ..Default::default() });
    let object = match jsonc_parser::parse_to_ast(&source.text, &Default::default(), &options).map(|it| it.value) {
        Ok(Some(syntax)) => match repeated_key(&syntax) {
            Some(at) => Err(Broken { at, advice: "this key is given twice" }),
            None => Ok(Some(Value::from(syntax).to_string())),
        },
        Ok(None) => Err(Broken { at: 0, advice: UNCLOSED }),
        Err(error) => Err(Broken::of(&error, source.text.len())),
    };
    let in_reply = |broken: Broken| Broken { at: source.offset_in_reply(broken.at), ..broken };
    (source.offset_in_reply(source.text.len()), object.map_err(in_reply))
}

/// Braces that open with a key and a colon. Others are prose.
fn object_starts(text: &str) -> impl Iterator<Item = usize> {
    let has_key = |at: &usize| {
        text[at + 1..].chars().take(80).find(|letter| ":：{}".contains(*letter)).is_some_and(|it| ":：".contains(it))
    };
    text.match_indices('{').map(|(at, _)| at).filter(has_key).take(MOST_TRIES)
}

/// The outermost objects in `text`, each with where it lies.
fn objects(text: &str) -> impl Iterator<Item = (Range<usize>, Result<Option<String>, Broken>)> {
    let mut free_from = 0;
    object_starts(text).filter_map(move |start| {
        let (length, object) = (start >= free_from).then(|| read_object(&text[start..]))?;
        free_from = start + length;
        Some((start..free_from, object))
    })
}

/// Rewrites each nearly valid object as strict JSON, and leaves the text around it alone.
pub fn repaired(text: &str) -> Cow<'_, str> {
    let (mut repaired, mut copied) = (String::new(), 0);
    for (place, object) in objects(text) {
        if let Ok(Some(strict)) = object {
            repaired.extend([&text[copied..place.start], &strict]);
            copied = place.end;
        }
    }
    if copied == 0 { text.into() } else { (repaired + &text[copied..]).into() }
}

/// What is wrong with a reply's JSON and where, if it has an object that cannot be repaired.
pub fn syntax_problem(text: &str) -> Option<String> {
    let (at, advice) = objects(text)
        .filter_map(|(place, object)| object.err().map(|broken| (place.start + broken.at, broken.advice)))
        .last()?;
    let (before, after) = text.split_at_checked(at)?;
    let (line, own_line) = (before.matches('\n').count() + 1, before.rsplit('\n').next().unwrap_or_default());
    let column = own_line.chars().count() + 1;
    let near = own_line
        .chars()
        .skip(column.saturating_sub(QUOTED + 1))
        .chain(after.chars().take_while(|it| *it != '\n').take(QUOTED));
    Some(format!("the JSON is malformed at line {line}, column {column}, near `{}`: {advice}", String::from_iter(near)))
}

/// `problem` is why a reply was refused. If no object was found, this says what is wrong with the malformed one.
pub fn explained(reply: &str, problem: String) -> String {
    syntax_problem(reply).filter(|_| problem.starts_with(crate::reply::NO_OBJECT)).unwrap_or(problem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_with_one_meaning_is_repaired() {
        for (loose, strict) in [
            (
                "My view.\n```json\n{\"a\": \"one\ntwo\", // note\n \"b\": 1}\n```",
                "My view.\n```json\n{\"a\":\"one\\ntwo\",\"b\":1}\n```",
            ),
            ("{'a': 'it \"is\"', b: [1, 2,], /* } */}", r#"{"a":"it \"is\"","b":[1,2]}"#),
            ("{\"a\": .5\n\"b\": \"土俵\"} It's done.", "{\"a\":0.5,\"b\":\"土俵\"} It's done."),
        ] {
            assert_eq!(repaired(loose), strict);
        }
    }

    #[test]
    fn valid_json_and_prose_are_left_alone() {
        for text in ["My {honest} view: { \"a\" : 1 }", "Both", "{", ""] {
            assert!(matches!(repaired(text), Cow::Borrowed(_)), "{text}");
            assert_eq!(syntax_problem(text), None, "{text}");
        }
    }

    #[test]
    fn what_could_mean_two_things_is_explained_and_not_guessed() {
        for (text, parts) in [
            (
                "So:\n{\"reason\": \"B ignored the \"cost\" point.\", \"winner\": \"A\"}",
                ["line 2, column", "the \"cost\" point", "quotation mark"],
            ),
            (r#"{"winner": "A", "p": 0.5"#, ["line 1, column 25", "0.5", "never closed"]),
            (r#"{"winner": "A", "reason": "It was"#, ["line 1", "It was", "never closed"]),
            (r#"{"winner": "A", "winner": "B",}"#, ["column 17", "winner", "twice"]),
            (r#"{"勝者": “A”}"#, ["column 8", "“A”", "double quotes"]),
        ] {
            assert_eq!(repaired(text), text);
            let problem = syntax_problem(text).unwrap();
            assert!(parts.iter().all(|part| problem.contains(part)), "{problem}");
        }
    }

    proptest::proptest! {
        #[test]
        fn any_text_is_safe_and_a_repair_is_final(text in r#"([{}\[\]"',:\n/*\\ 1a土]|\{"a": ){0,40}"#) {
            let once = repaired(&text);
            syntax_problem(&text);
            proptest::prop_assert_eq!(&repaired(&once), &once);
        }
    }
}
