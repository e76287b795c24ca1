//! CSV and similar formats. The separator is the one under which the header can be found.

use super::{Columns, Fault, HEADER_WITHIN, Line, push_line};

const SEPARATORS: [u8; 3] = *b",\t;";

/// Put after the last line. If it is not a row of its own, a quote was left open and has swallowed it.
const END: &str = "\u{1}";

fn split(text: &str, separator: u8, most: usize) -> Result<Vec<Line>, Fault> {
    let end = format!("\n{END}");
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).flexible(true).delimiter(separator);
    let mut lines = Vec::new();
    for record in reader.from_reader(std::io::Read::chain(text.as_bytes(), end.as_bytes())).records() {
        let record = record.map_err(|error| (None, error.to_string()))?;
        let (start, number) = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        // A record's position is before the empty lines that were skipped to reach it.
        let number = number + text.as_bytes().iter().skip(start).take_while(|&&byte| byte == b'\n').count();
        match record.iter().next_back() {
            Some(END) => break,
            Some(last) if last.ends_with(END) => {
                return Err((Some(number), "a double quote in this row is never closed".into()));
            }
            _ if lines.len() == most => break,
            _ => push_line(&mut lines, number, record.iter().map(cell).collect())?,
        }
    }
    lines.retain(|line| !(line.number == 1 && line.cells[0].starts_with("sep=")));
    Ok(lines)
}

/// A space after the separator hides a cell's quotes from the reader.
fn cell(text: &str) -> String {
    let quoted = text.strip_prefix(' ').and_then(|rest| rest.trim().strip_prefix('"')?.strip_suffix('"'));
    quoted.map_or_else(|| text.to_owned(), |inner| inner.replace("\"\"", "\""))
}

pub(super) fn lines(text: &str, columns: &Columns) -> Result<Vec<Line>, Fault> {
    let fit = |separator: &u8| {
        let top = split(text, *separator, HEADER_WITHIN).unwrap_or_default();
        match columns.header_among(&top) {
            Some(at) => (true, top[at].cells.len()),
            None => (false, top.iter().map(|line| line.cells.len()).max().unwrap_or(0)),
        }
    };
    split(text, SEPARATORS.into_iter().rev().max_by_key(fit).unwrap_or(b','), usize::MAX)
}
