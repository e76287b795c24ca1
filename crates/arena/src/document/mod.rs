//! A report before it is given a format. Every string in it is plain text, whoever wrote it.

mod markdown;

use dohyo_stats::Rate;

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Title(String),
    Heading(String),
    Paragraph(String),
    /// A caveat, set apart from the findings.
    Note(String),
    List(Vec<String>),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
    /// Someone's own words.
    Quote {
        label: String,
        text: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document(pub Vec<Block>);

impl Document {
    pub fn add(&mut self, block: Block) {
        if !matches!(&block, Block::List(items) if items.is_empty()) {
            self.0.push(block);
        }
    }

    pub fn quote(&mut self, label: impl Into<String>, text: impl Into<String>) {
        self.add(Block::Quote { label: label.into(), text: text.into() });
    }

    pub fn append(&mut self, other: Document) {
        self.0.extend(other.0);
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// As in `75.0% (53.1–88.8, n=20)`.
pub fn show_rate(rate: &Rate) -> String {
    match rate.value {
        Some(value) => {
            format!("{:.1}% ({:.1}–{:.1}, n={})", value * 100.0, rate.low * 100.0, rate.high * 100.0, rate.n)
        }
        None => "–".into(),
    }
}

/// Drops what would command a terminal or reorder the text around it.
pub fn without_controls(text: &str) -> String {
    let is_override = |letter: char| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .filter(|&letter| matches!(letter, '\n' | '\t') || !(letter.is_control() || is_override(letter)))
        .collect()
}
