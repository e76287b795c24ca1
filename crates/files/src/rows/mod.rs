//! The one reader of users' tables: CSV, TSV, xlsx or JSON Lines, told apart by content and not by name.

mod delimited;
mod row;
mod spreadsheet;
#[cfg(test)]
mod tests;
mod workbook;

use std::{collections::BTreeMap, path::Path};

use dohyo_game::labels;
pub use row::Row;
use serde_json::{Map, Value};
pub use spreadsheet::Spreadsheet;

use crate::{FileError, Result, text_file};

const MOST_MIB: u64 = 256;
const MOST_ROWS: usize = 2_000_000;
const MOST_COLUMNS: usize = 1000;

/// How many rows of title and notes may come above the header.
const HEADER_WITHIN: usize = 30;

/// The columns that a reader knows. Any others are ignored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Columns {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
    /// What the cells of a table with no header are, counted back from the last. Empty if it needs a header.
    pub unheaded: &'static [&'static str],
}

impl Columns {
    pub const fn new(required: &'static [&'static str], optional: &'static [&'static str]) -> Columns {
        Columns { required, optional, unheaded: &[] }
    }

    /// The column that each heading stands for. A column's own name beats another way to write it.
    fn recognise<'a>(&self, headings: impl Iterator<Item = &'a str> + Clone) -> Vec<Option<&'static str>> {
        let known = || self.required.iter().chain(self.optional).copied();
        let own: Vec<_> = headings.clone().map(|it| known().find(|column| labels::is_same(it, column))).collect();
        let by_alias = |it| known().find(|column| !own.contains(&Some(column)) && labels::is_heading(it, column));
        headings.zip(&own).map(|(it, own)| own.or_else(|| by_alias(it))).collect()
    }

    fn is_header(&self, line: &Line) -> bool {
        let found = self.recognise(line.cells.iter().map(String::as_str));
        self.required.iter().all(|column| found.contains(&Some(column)))
    }

    fn header_among(&self, lines: &[Line]) -> Option<usize> {
        lines.iter().take(HEADER_WITHIN).position(|line| self.is_header(line))
    }
}

/// A row that is not blank, without the empty cells at its end.
#[derive(Debug)]
struct Line {
    number: usize,
    cells: Vec<String>,
}

/// A line number, if the fault has one, and its cause.
type Fault = (Option<usize>, String);

fn push_line(lines: &mut Vec<Line>, number: usize, mut cells: Vec<String>) -> std::result::Result<(), Fault> {
    cells.truncate(cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1));
    if lines.len() >= MOST_ROWS || cells.len() > MOST_COLUMNS {
        return Err((Some(number), format!("a table may have {MOST_ROWS} rows and {MOST_COLUMNS} columns at most")));
    }
    lines.extend((!cells.is_empty()).then_some(Line { number, cells }));
    Ok(())
}

fn row_of(line: usize, named: impl Iterator<Item = (Option<&'static str>, String)>) -> Row {
    let cells: BTreeMap<_, _> = named.filter_map(|(column, cell)| Some((column?, cell))).collect();
    Row { line, cells }
}

fn refuse_repeats(line: usize, names: &[Option<&str>]) -> std::result::Result<(), Fault> {
    let known: Vec<&str> = names.iter().flatten().copied().collect();
    match known.iter().enumerate().find(|(at, name)| known[..*at].contains(name)) {
        Some((_, name)) => Err((Some(line), format!("two columns stand for `{name}`; rename or remove one"))),
        None => Ok(()),
    }
}

fn rows_of_grid(mut lines: Vec<Line>, columns: &Columns) -> std::result::Result<Vec<Row>, Fault> {
    let too_wide = |line: &Line, most: usize| {
        let cause = format!("this row has {} cells where {most} were expected", line.cells.len());
        (Some(line.number), format!("{cause}; put a cell that holds a comma in double quotes"))
    };
    let Some(at) = columns.header_among(&lines) else {
        let recognised = |line: &Line| columns.recognise(line.cells.iter().map(String::as_str));
        let score = |line: &&Line| recognised(line).iter().flatten().count();
        if let Some(first) = lines.first().filter(|first| columns.unheaded.is_empty() || score(first) > 0) {
            let likeliest = lines.iter().take(HEADER_WITHIN).rev().max_by_key(score).unwrap_or(first);
            let missing = columns.required.iter().filter(|it| !recognised(likeliest).contains(&Some(it)));
            let (missing, all) = (missing.copied().collect::<Vec<_>>().join(", "), columns.required.join(", "));
            return Err((Some(likeliest.number), format!("there is no column for {missing}; the header needs: {all}")));
        }
        let unheaded = |line: Line| {
            let cells: Vec<String> = line.cells.iter().filter(|cell| !cell.trim().is_empty()).cloned().collect();
            if cells.len() > columns.unheaded.len() {
                return Err(too_wide(&line, columns.unheaded.len()));
            }
            Ok(row_of(line.number, columns.unheaded.iter().rev().map(|it| Some(*it)).zip(cells.into_iter().rev())))
        };
        return lines.into_iter().map(unheaded).collect();
    };
    let (body, header) = (lines.split_off(at + 1), &lines[at]);
    let names = columns.recognise(header.cells.iter().map(String::as_str));
    refuse_repeats(header.number, &names)?;
    // Files that were joined together repeat their header.
    let rows = body.into_iter().filter(|line| line.cells != header.cells).map(|line| match line.cells.len() {
        width if width > names.len() => Err(too_wide(&line, names.len())),
        _ => Ok(row_of(line.number, names.iter().copied().zip(line.cells.into_iter().map(spreadsheet::unguarded)))),
    });
    rows.collect()
}

fn rows_of_json_lines(text: &str, columns: &Columns) -> std::result::Result<Vec<Row>, Fault> {
    let mut known: (Vec<String>, Vec<Option<&'static str>>) = Default::default();
    let row = |(line, number): (&str, usize)| {
        if !line.trim_start().starts_with('{') || number > MOST_ROWS {
            let shape = "in JSON Lines each line is one object, from { to }, with no array, fence or comment";
            return Err((Some(number), format!("{shape}, and there are {MOST_ROWS} at most")));
        }
        let fields: Map<String, Value> =
            serde_json::from_str(line.trim()).map_err(|error| (Some(number), dohyo_game::plain_json_error(&error)))?;
        if !fields.keys().eq(&known.0) {
            known = (
                fields.keys().cloned().collect(),
                columns.recognise(fields.keys().map(String::as_str).collect::<Vec<_>>().into_iter()),
            );
            refuse_repeats(number, &known.1)?;
        }
        let cell = |value: Value| match value {
            Value::String(text) => text,
            Value::Null => String::new(),
            other => other.to_string(),
        };
        Ok(row_of(number, known.1.iter().copied().zip(fields.into_values().map(cell))))
    };
    text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(row).collect()
}

/// A table that was copied from a chat has a Markdown fence around it. Its lines keep their numbers.
fn without_fence(text: String) -> String {
    let body = text.strip_prefix("```").and_then(|rest| rest.get(rest.find('\n')?..)?.trim_end().strip_suffix("\n```"));
    body.map(str::to_owned).unwrap_or(text)
}

fn rows_of(name: &str, bytes: &[u8], columns: &Columns) -> std::result::Result<Vec<Row>, Fault> {
    if bytes.starts_with(b"PK\x03\x04") {
        return rows_of_grid(workbook::lines(bytes, columns)?, columns);
    }
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err((None, "this is an old .xls workbook, or one with a password; save it as .xlsx or CSV".into()));
    }
    let text = text_file::decode(name, bytes).map_err(|(line, cause)| (Some(line), cause.to_owned()))?;
    let text = without_fence(text);
    let is_json = |line: &str| line.trim_start().trim_start_matches('[').trim_start().starts_with('{');
    if text.lines().filter(|line| !line.trim().is_empty()).take(2).any(is_json) {
        rows_of_json_lines(&text, columns)
    } else {
        rows_of_grid(delimited::lines(&text, columns)?, columns)
    }
}

/// Passes each row through `check`. One bad row fails the whole table, with `name` and its line.
pub fn parse<T>(
    name: &str,
    bytes: &[u8],
    columns: Columns,
    mut check: impl FnMut(&Row) -> std::result::Result<T, String>,
) -> Result<Vec<T>> {
    let checked = |row: &Row| check(row).map_err(|cause| (Some(row.line), cause));
    rows_of(name, bytes, &columns).and_then(|rows| rows.iter().map(checked).collect()).map_err(|fault| match fault {
        (Some(line), cause) => FileError::Unreadable(format!("{name}:{line}: {cause}")),
        (None, cause) => FileError::Unreadable(format!("{name}: {cause}")),
    })
}

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    text_file::read_bytes(path, MOST_MIB)
}

pub fn read<T>(
    path: &Path,
    columns: Columns,
    check: impl FnMut(&Row) -> std::result::Result<T, String>,
) -> Result<Vec<T>> {
    parse(&path.display().to_string(), &bytes(path)?, columns, check)
}

/// As [`read`], for a table that is of no use when empty.
pub fn read_some<T>(
    path: &Path,
    columns: Columns,
    check: impl FnMut(&Row) -> std::result::Result<T, String>,
) -> Result<Vec<T>> {
    parse_some(&path.display().to_string(), &bytes(path)?, columns, check)
}

/// As [`parse`], for a table that is of no use when empty.
pub fn parse_some<T>(
    name: &str,
    bytes: &[u8],
    columns: Columns,
    check: impl FnMut(&Row) -> std::result::Result<T, String>,
) -> Result<Vec<T>> {
    let rows = parse(name, bytes, columns, check)?;
    if rows.is_empty() { Err(FileError::Unreadable(format!("{name} has no rows"))) } else { Ok(rows) }
}

pub fn json_lines(rows: &[impl serde::Serialize]) -> Result<String> {
    rows.iter().map(|row| Ok(serde_json::to_string(row)? + "\n")).collect()
}

/// Writes CSV if the name ends in `.csv`, and otherwise JSON Lines.
pub fn write(path: &Path, rows: &[impl serde::Serialize]) -> Result<()> {
    let is_csv = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
    text_file::write(path, &if is_csv { csv(rows)? } else { json_lines(rows)? })
}

/// The columns are the rows' fields. A list or an object goes into its cell as JSON.
pub fn csv(rows: &[impl serde::Serialize]) -> Result<String> {
    let rows: Vec<Value> = rows.iter().map(serde_json::to_value).collect::<serde_json::Result<_>>()?;
    let mut header: Vec<&str> = Vec::new();
    for key in rows.iter().filter_map(Value::as_object).flat_map(Map::keys) {
        header.extend((!header.contains(&key.as_str())).then_some(key.as_str()));
    }
    let mut sheet = Spreadsheet::new(&header)?;
    rows.iter().try_for_each(|row| sheet.add_values(header.iter().map(|key| &row[*key])))?;
    Ok(String::from_utf8_lossy(&sheet.finish()?).into_owned())
}
