//! Writes to the standard streams. A closed pipe is no reason to fail, nor to abandon a paid run.

use std::io::Write;

use console::{Alignment, measure_text_width, pad_str, style};
use dohyo_arena::document::{Block, Document, without_controls};

/// Sends text that is already clean or styled to standard output.
pub fn text(text: &str) {
    let mut out = std::io::stdout().lock();
    if let Err(error) = out.write_all(text.as_bytes()).and_then(|()| out.flush())
        && error.kind() != std::io::ErrorKind::BrokenPipe
    {
        aside(&format!("error: cannot write the output: {error}"));
        std::process::exit(crate::commands::Exit::Failed as i32);
    }
}

/// The same for standard error.
pub fn aside_text(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}

/// A line on standard error.
pub fn aside(line: &str) {
    aside_text(&(without_controls(line) + "\n"));
}

pub fn json(data: &impl serde::Serialize) {
    let document = serde_json::to_string_pretty(data).expect("results have only string keys");
    text(&(document + "\n"));
}

pub fn document(document: &Document) {
    text(&render_all(document));
}

fn render_all(document: &Document) -> String {
    document.0.iter().map(render).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Sets someone's words off, so that they cannot pass for ours.
pub fn indent(text: &str) -> String {
    without_controls(text).replace('\n', "\n  ")
}

pub fn label(text: &str) -> String {
    style(one_line(text)).cyan().bold().to_string()
}

fn one_line(text: &str) -> String {
    without_controls(text).replace(['\n', '\t'], " ")
}

pub fn render(block: &Block) -> String {
    match block {
        Block::Title(text) => format!("{}\n", style(one_line(text)).bold().underlined()),
        Block::Heading(text) => format!("{}\n", style(format!("── {} ──", one_line(text))).bold()),
        Block::Paragraph(text) => without_controls(text) + "\n",
        Block::Note(text) => format!("{}\n", style(without_controls(text)).italic()),
        Block::List(items) => items.iter().map(|item| format!("- {}\n", indent(item))).collect(),
        Block::Table(rows) => table(rows),
        Block::Subheading(text) => format!("{}\n", style(one_line(text)).bold()),
        Block::Turn { number, label, text } => {
            render(&Block::Quote { label: format!("[{number}] {label}"), text: text.clone() })
        }
        Block::Diff(diff) => without_controls(diff).lines().map(diff_line).collect(),
        Block::Links(links) => render(&Block::List(links.iter().map(|(text, _)| text.clone()).collect())),
        Block::Chart(_) => String::new(),
        Block::Folded { summary, body } => {
            format!("{}\n{}", render(&Block::Subheading(summary.clone())), render_all(body))
        }
        Block::Quote { label: name, text } => format!("{}\n  {}\n", label(name), indent(text.trim())),
    }
}

fn diff_line(line: &str) -> String {
    match line.chars().next() {
        Some('+') => format!("  {}\n", style(line).green()),
        Some('-') => format!("  {}\n", style(line).red()),
        _ => format!("  {line}\n"),
    }
}

fn table(rows: &[Vec<String>]) -> String {
    let rows: Vec<Vec<String>> = rows.iter().map(|row| row.iter().map(|cell| one_line(cell)).collect()).collect();
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|it| measure_text_width(it)).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |(number, row): (usize, &Vec<String>)| {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| pad_str(cell, width, Alignment::Left, None)).collect();
        let line = cells.join("  ").trim_end().to_owned();
        format!("{}\n", if number == 0 { style(line).bold() } else { style(line) })
    };
    rows.iter().enumerate().map(line).collect()
}
