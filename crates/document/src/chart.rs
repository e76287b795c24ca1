//! Charts as inline SVG, coloured by the style sheet. Each goes with a table, which the other formats show alone.

use super::html::escaped;

const WIDTH: f64 = 560.0;
const MARGIN: f64 = 28.0;

/// A value with its interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Span {
    pub fn of(rate: &dohyo_stats::Rate) -> Option<Span> {
        Some(Span { value: rate.value?, low: rate.low, high: rate.high })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Plot {
    /// Shares from 0 to 1, and where chance would put them.
    Rates { rows: Vec<(String, Span)>, chance: Option<f64> },
    /// On a scale whose middle is 0.
    Strengths(Vec<(String, Span)>),
    /// Each stated confidence, and how often it was right.
    Reliability(Vec<(f64, Span)>),
    /// From -1 to 1, by row and then column.
    Matrix { labels: Vec<String>, cells: Vec<Vec<Option<f64>>> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub caption: String,
    pub plot: Plot,
}

fn line(class: &str, [x1, y1, x2, y2]: [f64; 4]) -> String {
    format!("<line class=\"{class}\" x1=\"{x1:.1}\" y1=\"{y1:.1}\" x2=\"{x2:.1}\" y2=\"{y2:.1}\"/>")
}

fn text(class: &str, [x, y]: [f64; 2], words: &str) -> String {
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{}</text>", escaped(words))
}

fn dot([x, y]: [f64; 2]) -> String {
    format!("<circle class=\"value\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4.5\"/>")
}

fn quarters() -> impl Iterator<Item = f64> {
    (0..=4).map(|quarter| f64::from(quarter) / 4.0)
}

/// A row for each, with its label above its interval, since models' names are long.
fn intervals(
    rows: &[(String, Span)],
    [least, most]: [f64; 2],
    mark: Option<f64>,
    tick: fn(f64) -> String,
) -> (String, [f64; 2]) {
    let x = |value: f64| MARGIN + (value - least) / (most - least) * (WIDTH - 2.0 * MARGIN);
    let (bottom, mut svg) = (rows.len() as f64 * 38.0 + 6.0, String::new());
    for value in quarters().map(|share| least + share * (most - least)) {
        svg +=
            &(line("grid", [x(value), 0.0, x(value), bottom]) + &text("tick", [x(value), bottom + 16.0], &tick(value)));
    }
    svg.extend(mark.map(|value| line("chance", [x(value), 0.0, x(value), bottom])));
    for ((label, span), y) in rows.iter().zip((0..).map(|row| f64::from(row) * 38.0 + 29.0)) {
        svg += &text("label", [MARGIN + 4.0, y - 11.0], &super::shortened(label, 68));
        svg += &(line("interval", [x(span.low), y, x(span.high), y]) + &dot([x(span.value), y]));
    }
    (svg, [WIDTH, bottom + 24.0])
}

fn reliability(points: &[(f64, Span)]) -> (String, [f64; 2]) {
    let (x, y, mut svg) = (|share: f64| 48.0 + share * 280.0, |share: f64| 292.0 - share * 280.0, String::new());
    for share in quarters() {
        svg +=
            &(line("grid", [x(share), y(0.0), x(share), y(1.0)]) + &line("grid", [x(0.0), y(share), x(1.0), y(share)]));
        let percent = super::percent(share);
        svg += &(text("tick", [x(share), y(0.0) + 18.0], &percent)
            + &text("tick", [x(0.0) - 24.0, y(share) + 4.0], &percent));
    }
    svg += &line("chance", [x(0.0), y(0.0), x(1.0), y(1.0)]);
    for (stated, span) in points {
        svg += &(line("interval", [x(*stated), y(span.low), x(*stated), y(span.high)])
            + &dot([x(*stated), y(span.value)]));
    }
    (svg, [352.0, 318.0])
}

fn matrix(labels: &[String], cells: &[Vec<Option<f64>>]) -> (String, [f64; 2]) {
    let (size, mut svg) = (44.0, String::new());
    let (left, width) = (8.0, labels.len() as f64 * size);
    for (row, label) in labels.iter().enumerate() {
        let y = 22.0 + row as f64 * size;
        svg += &text("tick", [left + (row as f64 + 0.5) * size, 14.0], &(row + 1).to_string());
        svg += &text("label", [left + width + 8.0, y + 26.0], &format!("{} {}", row + 1, super::shortened(label, 50)));
        for (column, value) in cells[row].iter().enumerate() {
            let (x, class) =
                (left + column as f64 * size, value.map_or("empty", |it| if it < 0.0 { "below" } else { "above" }));
            let opacity = value.map_or(1.0, |it| it.abs() * 0.55);
            svg += &format!(
                "<rect class=\"{class}\" x=\"{x}\" y=\"{y}\" width=\"{size}\" height=\"{size}\" fill-opacity=\"{opacity:.2}\"/>"
            );
            svg += &text("cell", [x + size / 2.0, y + 26.0], &value.map_or("–".into(), |it| format!("{it:+.2}")));
        }
    }
    (svg, [WIDTH.max(width + 380.0), width + 28.0])
}

impl Chart {
    pub(crate) fn svg(&self) -> String {
        let (shapes, [width, height]) = match &self.plot {
            Plot::Rates { rows, chance } => intervals(rows, [0.0, 1.0], *chance, super::percent),
            Plot::Strengths(rows) => {
                let reach = rows.iter().flat_map(|(_, it)| [it.low.abs(), it.high.abs()]).fold(1.0, f64::max).ceil();
                intervals(rows, [-reach, reach], Some(0.0), |value| format!("{value:.1}"))
            }
            Plot::Reliability(points) => reliability(points),
            Plot::Matrix { labels, cells } => matrix(labels, cells),
        };
        let label = escaped(&self.caption);
        format!(
            "<svg role=\"img\" aria-label=\"{label}\" width=\"{width}\" viewBox=\"0 0 {width} {height}\">{shapes}</svg>"
        )
    }
}
