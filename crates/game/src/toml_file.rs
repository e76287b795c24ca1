//! Parses TOML so that an error names the line and the mend, and never quotes the line: it may hold a key.

use std::fmt;

use serde::de::DeserializeOwned;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TomlError {
    pub line: Option<usize>,
    pub message: String,
}

impl TomlError {
    /// An error about the text that starts at byte `offset`.
    pub fn at(text: &str, offset: usize, message: impl Into<String>) -> TomlError {
        let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        TomlError { line: Some(line), message: message.into() }
    }

    pub fn whole_file(message: impl Into<String>) -> TomlError {
        TomlError { line: None, message: message.into() }
    }

    pub fn in_file(&self, file: impl fmt::Display) -> String {
        match self.line {
            Some(line) => format!("{file}:{line}: {}", self.message),
            None => format!("{file}: {}", self.message),
        }
    }
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, TomlError> {
    toml::from_str(text).map_err(|error| {
        let start = error.span().map(|span| span.start);
        let message = with_mend(error.message().trim(), start.map_or("", |start| line_around(text, start)));
        match start {
            Some(start) => TomlError::at(text, start, message),
            None => TomlError::whole_file(message),
        }
    })
}

fn line_around(text: &str, offset: usize) -> &str {
    let start = text.get(..offset).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
    text[start..].lines().next().unwrap_or_default()
}

fn with_mend(message: &str, line: &str) -> String {
    if message.starts_with("unknown field") || message.starts_with("unknown variant") {
        let mut names = message.split('`').skip(1).step_by(2);
        let given = names.next().unwrap_or_default();
        if given == "api_key" {
            return "keys do not belong in this file; put the key in an environment variable \
                    and name it here, as in api_key_env = \"LAB_KEY\""
                .into();
        }
        return match closest(given, names) {
            Some(meant) => format!("`{given}` is not known here; did you mean `{meant}`?"),
            None => message.to_owned(),
        };
    }
    if line.contains(['“', '”', '＝', '　', '［', '］', '＂']) {
        return format!("{message}; the line has curly quotes or full-width marks, where TOML needs plain ones");
    }
    if line.contains('\u{a0}') {
        return format!("{message}; the line has a no-break space, where TOML needs a plain one");
    }
    if line.starts_with("```") {
        return "this line is a Markdown code fence; delete it, and the one at the end".into();
    }
    if line.trim_start().starts_with('[') && line.contains('/') && !line.contains('"') {
        return format!("{message}; put the name in quotes, as in [models.\"lab/strong\"]");
    }
    message.to_owned()
}

/// The name that `given` is most likely a slip for.
pub fn closest<'a>(given: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let given = given.to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&given, &name.to_lowercase());
    let alike = names.into_iter().map(|name| (likeness(name), name)).filter(|(score, _)| *score >= 0.6);
    alike.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

/// The `format` key of a file that users keep. It is 1 when left out, and a newer one is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct FormatOne;

impl TryFrom<u32> for FormatOne {
    type Error = String;

    fn try_from(version: u32) -> Result<FormatOne, String> {
        match version {
            1 => Ok(FormatOne),
            _ => Err(format!("this is format {version}, and this Dohyo reads format 1; upgrade Dohyo")),
        }
    }
}

impl From<FormatOne> for u32 {
    fn from(_: FormatOne) -> u32 {
        1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        #[serde(default)]
        format: FormatOne,
        input_price: u32,
    }

    fn message(text: &str) -> String {
        parse::<Sample>(text).unwrap_err().in_file("a.toml")
    }

    #[test]
    fn errors_name_the_line_and_the_mend() {
        let sample = parse::<Sample>("input_price = 2").unwrap();
        assert_eq!((sample.format, sample.input_price), (FormatOne, 2));
        assert_eq!(
            message("\ninput_prise = 1"),
            "a.toml:2: `input_prise` is not known here; did you mean `input_price`?"
        );
        assert!(message("input_price　＝ 1").contains("full-width"));
        assert!(message("[models.lab/strong]").contains("in quotes"));
        assert!(message("format = 2\ninput_price = 1").contains("upgrade"));
    }

    #[test]
    fn a_key_is_not_repeated() {
        assert!(!message("api_key = \"sk-secret\"").contains("sk-secret"));
        assert!(!message("api_key = sk-secret").contains("sk-secret"));
    }
}
