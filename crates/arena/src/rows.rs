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
        if !line.trim_start().starts_with('{') {
            let place = format!("{}:{}", path.display(), at + 1);
            return Err(Error::Usage(format!(
                "{place}: in JSON Lines each line is one object, from {{ to }}, with no array, fence or comment"
            )));
        }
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

/// CSV that Excel opens as UTF-8, and in which no cell is a formula.
pub(crate) struct Spreadsheet(csv::Writer<Vec<u8>>);

impl Spreadsheet {
    pub(crate) fn new(header: &[&str]) -> Result<Spreadsheet> {
        let mut sheet =
            Spreadsheet(csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{feff}".into()));
        sheet.add(header).map(|()| sheet)
    }

    pub(crate) fn add(&mut self, cells: &[&str]) -> Result<()> {
        let as_text = |cell: &&str| {
            let could_calculate = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
            format!("{}{cell}", if could_calculate { "'" } else { "" })
        };
        self.0.write_record(cells.iter().map(as_text)).map_err(|error| Error::Failed(error.to_string()))
    }

    pub(crate) fn finish(self) -> Result<Vec<u8>> {
        self.0.into_inner().map_err(|error| Error::Failed(error.to_string()))
    }
}
