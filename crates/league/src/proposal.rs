//! A proposed change of the charter.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Charter;

/// Said in a way that still applies after other parts of the file have changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Edit {
    Append { path: String, text: String },
    Replace { path: String, old: String, new: String },
    Create { path: String, text: String },
    Delete { path: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub title: String,
    pub reason: String,
    /// What later comparisons should look for.
    pub check: String,
    /// The ids of the matches that it rests on.
    pub evidence: Vec<String>,
    pub edits: Vec<Edit>,
}

/// Goes on with a numbered list if the file ends in one.
fn appended(file: &str, text: &str) -> String {
    let number_of = |line: &str| line.split_once(". ").and_then(|(number, _)| number.parse::<u32>().ok());
    let (file, text) = (file.trim_end(), text.trim());
    match file.lines().last().and_then(number_of) {
        Some(last) => {
            let rule = text.split_once(". ").filter(|_| number_of(text).is_some()).map_or(text, |(_, rule)| rule);
            format!("{file}\n{}. {}\n", u64::from(last) + 1, rule.split_whitespace().collect::<Vec<_>>().join(" "))
        }
        None => format!("{file}\n\n{text}\n"),
    }
}

impl Draft {
    /// The charter's files as they would be, or why the change no longer applies.
    pub fn applied_to(&self, files: &BTreeMap<String, String>) -> Result<BTreeMap<String, String>, String> {
        let mut files = files.clone();
        for edit in &self.edits {
            let (Edit::Append { path, .. }
            | Edit::Replace { path, .. }
            | Edit::Create { path, .. }
            | Edit::Delete { path }) = edit;
            let changed = match (edit, files.remove(path)) {
                _ if !Charter::covers(path) => return Err(format!("{path} is not a file that a proposal can change")),
                (Edit::Create { text, .. }, None) => Some(text.clone()),
                (Edit::Create { .. }, Some(_)) => return Err(format!("{path} is there already")),
                (_, None) => return Err(format!("{path} is no longer there")),
                (Edit::Append { text, .. }, Some(file)) => Some(appended(&file, text)),
                (Edit::Replace { old, new, .. }, Some(file)) if file.matches(old).count() == 1 => {
                    Some(file.replace(old, new))
                }
                (Edit::Replace { .. }, Some(_)) => {
                    return Err(format!("the passage of {path} that it replaces has changed"));
                }
                (Edit::Delete { .. }, Some(_)) => None,
            };
            files.extend(changed.map(|text| (path.clone(), text)));
        }
        Charter::read(&files).map(|_| files)
    }
}
