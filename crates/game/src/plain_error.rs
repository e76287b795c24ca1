//! Says what a parser found wrong in a user's words, with no Rust type and none of the parser's own phrases.

/// Serde's names for what it expected, as they begin.
const KINDS: [(&[&str], &str); 7] = [
    (&["u8", "u16", "u32", "u64", "usize", "a nonzero"], "a whole number of 0 or more"),
    (&["i8", "i16", "i32", "i64", "isize"], "a whole number"),
    (&["f32", "f64"], "a number"),
    (&["a boolean"], "true or false"),
    (&["a string", "a borrowed string", "path string", "variant identifier", "string or"], "text in quotes"),
    (&["a sequence", "an array", "a tuple"], "a list, such as [\"a\", \"b\"]"),
    (&["struct", "a map", "a table", "internally tagged"], "a table of keys and values"),
];

/// The parsers' complaints about syntax, as they begin.
const SYNTAX: [(&[&str], &str); 10] = [
    (&["duplicate key", "duplicate field"], "this key or table is given twice"),
    (
        &["string values must be quoted", "invalid float", "invalid boolean", "invalid integer"],
        "this value is neither a number nor true or false in lower case; put text in double quotes",
    ),
    (
        &[
            "invalid basic string",
            "invalid literal string",
            "invalid multi-line",
            "EOF while parsing a string",
            "missing opening quote",
        ],
        "a quotation mark is missing, or the text has a line break",
    ),
    (
        &["missing escaped value", "invalid escape", "too few unicode"],
        "a backslash here begins no known escape; double it, as in \"C:\\\\Users\"",
    ),
    (
        &["key with no value", "expected `=`", "expected `.`", "invalid unquoted key", "unquoted keys"],
        "write this line as name = value; a name with anything but English letters, digits, - and _ needs quotes",
    ),
    (&["unclosed", "EOF while parsing"], "a bracket is not closed, or the text ends too early"),
    (&["missing comma", "expected `,`", "trailing comma", "extra comma"], "a comma is missing, or is one too many"),
    (&["invalid length"], "this list has too few or too many items"),
    (&["recursion", "cannot recurse"], "this is nested too deeply"),
    (&["wanted ", "invalid type: unit"], "write one of the allowed names here, in quotes"),
];

const OTHER_SYNTAX: [&str; 7] = [
    "expected ",
    "unexpected ",
    "trailing characters",
    "key must be",
    "control character",
    "invalid number",
    "data did not match",
];

fn starting<'a>(table: &[(&[&str], &'a str)], text: &str) -> Option<&'a str> {
    table.iter().find(|(starts, _)| starts.iter().any(|start| text.starts_with(start))).map(|(_, plain)| *plain)
}

/// `message` is serde's, the TOML parser's or the JSON parser's. Any other is given back as it is.
/// The value that was found is never quoted, since it may be a key.
pub fn plain_error(message: &str) -> String {
    let quoted = || message.split('`').skip(1).step_by(2);
    if let Some(plain) = starting(&SYNTAX, message) {
        return plain.into();
    }
    if message.starts_with("invalid type") || message.starts_with("invalid value") {
        let wanted = message.rsplit_once(", expected ").and_then(|(_, wanted)| starting(&KINDS, wanted));
        return wanted.map_or("this value is of the wrong kind".into(), |wanted| format!("write {wanted} here"));
    }
    match quoted().next() {
        Some(name) if message.starts_with("missing field") => format!("`{name}` is missing"),
        Some(name) if message.starts_with("unknown field") || message.starts_with("unknown variant") => {
            format!("`{name}` is not known here; use one of {}", quoted().skip(1).collect::<Vec<_>>().join(", "))
        }
        _ if OTHER_SYNTAX.iter().any(|start| message.starts_with(start)) => "something is out of place here".into(),
        _ => message.into(),
    }
}

/// The same for JSON, with the place where there is one.
pub fn plain_json_error(error: &serde_json::Error) -> String {
    let whole = error.to_string();
    let plain = plain_error(whole.rsplit_once(" at line ").map_or(&*whole, |(message, _)| message));
    match (error.line(), error.column()) {
        (0, _) => plain,
        (1, column) => format!("{plain} (in the JSON, at column {column})"),
        (line, column) => format!("{plain} (in the JSON, at line {line}, column {column})"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code, reason = "only its errors are read")]
    struct Sample {
        turns: u32,
        name: Option<String>,
        models: Option<Vec<String>>,
        limits: Option<Box<Sample>>,
    }

    #[test]
    fn no_message_shows_a_type_or_a_parsers_phrase() {
        for (text, plain) in [
            ("turns = 'ten'", "write a whole number of 0 or more here"),
            ("turns = -1", "write a whole number of 0 or more here"),
            ("name = 3", "write text in quotes here"),
            ("models = 'a'", "write a list"),
            ("limits = 3", "write a table"),
            ("name = 'a'", "`turns` is missing"),
            ("colour = 1", "use one of turns, name, models, limits"),
            ("name = tea", "put text in double quotes"),
            ("name = \"tea", "a quotation mark is missing"),
            ("name = \"C:\\Work\"", "double it"),
            ("turns 3", "name = value"),
            ("名前 = 3", "name = value"),
            ("turns = 1\nturns = 2", "given twice"),
            ("models = ['a' 'b']", "comma"),
            ("[limits", "bracket"),
            ("turns = 1 ]", "out of place"),
        ] {
            let message = crate::toml_file::parse::<Sample>(text).unwrap_err().message;
            assert!(message.contains(plain) && !message.contains("expected"), "{text}: {message}");
        }
        let json = |text: &str| plain_json_error(&serde_json::from_str::<Sample>(text).unwrap_err());
        assert_eq!(json(r#"{"turns": "x"}"#), "write a whole number of 0 or more here (in the JSON, at column 13)");
        assert_eq!(json("{\n,"), "something is out of place here (in the JSON, at line 2, column 1)");
    }
}
