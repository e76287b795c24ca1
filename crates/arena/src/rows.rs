//! The one reader of users' tables.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::{Error, Result, text_file};

/// Reads JSON Lines, passing each row through `check`. One bad row fails the whole file, with its line.
pub(crate) fn read<R: DeserializeOwned, T>(
    path: &Path,
    check: impl Fn(R) -> std::result::Result<T, String>,
) -> Result<Vec<T>> {
    let text = text_file::read(path)?;
    let row = |(at, line): (usize, &str)| {
        let unplaced = |error: serde_json::Error| error.to_string().replace(" at line 1 column", " at column");
        let parsed = serde_json::from_str(line.trim()).map_err(unplaced);
        parsed.and_then(&check).map_err(|problem| Error::Usage(format!("{}:{}: {problem}", path.display(), at + 1)))
    };
    text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()).map(row).collect()
}

pub fn write(path: &Path, rows: &[impl serde::Serialize]) -> Result<()> {
    let lines = rows.iter().map(|row| Ok(serde_json::to_string(row)? + "\n"));
    text_file::write(path, &lines.collect::<Result<String>>()?)
}
