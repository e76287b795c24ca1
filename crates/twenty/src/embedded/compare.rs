//! Comparisons of size and weight, worked out from measurements.

use dohyo_game::Lang;

use super::quantity::{self, Quantity};
use crate::{Answer, Heading, Lexicon, Measures, Question, lexicon::Noun, text::fold};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Dimension {
    Size,
    Length,
    Height,
    Weight,
}

fn sorted(measures: &Measures) -> Option<[f64; 3]> {
    let mut sides = measures.size_cm?;
    sides.sort_by(f64::total_cmp);
    Some(sides)
}

impl Dimension {
    fn asked(question: &Question, text: &str) -> Option<Dimension> {
        let grammar = question.grammar();
        let named = [
            (&grammar.weight, Dimension::Weight),
            (&grammar.height, Dimension::Height),
            (&grammar.length, Dimension::Length),
            (&grammar.size, Dimension::Size),
        ];
        named.into_iter().find(|(pattern, _)| pattern.finds(text)).map(|(_, dimension)| dimension)
    }

    /// On a scale of lengths, so that one set of margins serves for all.
    fn of(self, measures: &Measures) -> Option<f64> {
        match self {
            Dimension::Weight => measures.weight_kg.map(f64::sqrt),
            Dimension::Height => Some(measures.size_cm?[2]),
            Dimension::Length => Some(sorted(measures)?[2]),
            // People go mostly by bulk, and a little by the longest side.
            Dimension::Size => {
                sorted(measures).map(|[a, b, longest]| (a * b * longest).cbrt().powf(0.65) * longest.powf(0.35))
            }
        }
    }
}

/// Whether it is greater. Typical measures are rough, so a close comparison is left undecided.
fn more(ratio: f64) -> Answer {
    match ratio.ln() {
        excess if excess > 0.25 => Answer::Yes,
        excess if excess > 0.08 => Answer::ProbablyYes,
        excess if excess >= -0.08 => Answer::Neither,
        excess if excess >= -0.25 => Answer::ProbablyNo,
        _ => Answer::No,
    }
}

fn about_the_same(ratio: f64) -> Answer {
    match ratio.ln().abs() {
        gap if gap < 0.15 => Answer::Yes,
        gap if gap < 0.4 => Answer::ProbablyYes,
        gap if gap < 0.7 => Answer::ProbablyNo,
        _ => Answer::No,
    }
}

/// What goes by the longest name in `text`, as in "an average car". It is never empty.
fn yardstick<'a>(text: &str, lang: Lang, lexicon: &'a Lexicon) -> Option<Vec<&'a Noun>> {
    let is_spaced = [Lang::En, Lang::Es].contains(&lang);
    let is_edge =
        |at: usize| !is_spaced || text[..at].ends_with(fold::is_mark) || text[at..].starts_with(fold::is_mark);
    let edges: Vec<usize> =
        text.char_indices().map(|(at, _)| at).filter(|&at| at == 0 || is_edge(at)).chain([text.len()]).collect();
    let spans =
        edges.iter().enumerate().flat_map(|(at, &start)| edges[at + 1..].iter().take(12).map(move |&end| start..end));
    let named = spans.filter_map(|span| {
        let name = fold::trim_marks(&text[span.clone()]);
        // One letter of a longer word is no name, unless it ends the phrase as in 一只猫.
        let is_fragment = name.chars().count() < 2
            && span.end < text.len()
            && !text[span.end..].starts_with(['の', '还', '更', '要', '里', ' ']);
        let nouns = lexicon.nouns(name, lang);
        (!nouns.is_empty() && !is_fragment).then(|| (name.chars().count(), nouns))
    });
    named.max_by_key(|(length, _)| *length).map(|(_, nouns)| nouns)
}

/// `None` if the question is no comparison. `Unsure` if it is one that the measurements cannot settle.
pub(crate) fn answer(question: &Question, word: &Heading, lexicon: &Lexicon) -> Option<Answer> {
    let (text, grammar, own) = (question.plain(), question.grammar(), &word.measures);
    if grammar.unmeasured.finds(text) {
        return grammar.than.finds(text).then_some(Answer::Unsure);
    }
    let directed = |answer: Answer, text: &str| if grammar.less.finds(text) { answer.reversed() } else { answer };
    if let Some(quantity) = quantity::find(text) {
        let is_rough =
            ["about", "around", "unos ", "くらい", "ぐらい", "左右", "정도"].iter().any(|it| text.contains(it));
        let is_speed = ["hour", "hora", "时速", "速", "시속", "km/h"].iter().any(|it| text.contains(it));
        let is_tall = Dimension::asked(question, text) == Some(Dimension::Height) || text.contains('高');
        let (dimension, limit) = match quantity {
            _ if is_speed => return Some(Answer::Unsure),
            Quantity::Kilograms(weight) => (Dimension::Weight, weight.sqrt()),
            Quantity::Centimetres(length) if !is_tall => (Dimension::Length, length),
            Quantity::Centimetres(height) | Quantity::Height(height) => (Dimension::Height, height),
        };
        let compare = |own: f64| if is_rough { about_the_same(own / limit) } else { directed(more(own / limit), text) };
        return Some(dimension.of(own).map_or(Answer::Unsure, compare));
    }
    if let Some(container) = grammar.fits.pick(text).and_then(|span| yardstick(&text[span], question.lang, lexicon)) {
        // What goes into a dish is an ingredient, whatever its size.
        if container.iter().any(|it| it.is_food) {
            return None;
        }
        let room = sorted(&container[0].measures)
            .zip(sorted(own))
            .map(|(outer, inner)| (0..3).map(|at| outer[at] / inner[at]).fold(f64::MAX, f64::min));
        return Some(room.map_or(Answer::Unsure, more));
    }
    let (span, is_likeness) =
        grammar.than.pick(text).map(|span| (span, false)).or_else(|| Some((grammar.same.pick(text)?, true)))?;
    let (other, rest) = (&text[span.clone()], format!("{} {}", &text[..span.start], &text[span.end..]));
    // 高い also means "expensive", so it is a height only where both things are well above a person's.
    let towers =
        |other: &Measures| [own, other].iter().any(|it| Dimension::Height.of(it).is_some_and(|height| height > 150.0));
    let measures = yardstick(other, question.lang, lexicon).map(|nouns| nouns[0].measures);
    let is_high = question.lang == Lang::Ja && rest.contains("高い") && measures.as_ref().is_some_and(towers);
    let Some(dimension) = Dimension::asked(question, &rest).or(is_high.then_some(Dimension::Height)) else {
        return (!is_likeness).then_some(Answer::Unsure);
    };
    if lexicon.is_name_of(word, other) {
        return Some(if is_likeness { Answer::Yes } else { Answer::No });
    }
    Some(match dimension.of(own).zip(measures.and_then(|it| dimension.of(&it))) {
        None => Answer::Unsure,
        Some((own, other)) if is_likeness => about_the_same(own / other),
        Some((own, other)) => directed(more(own / other), &rest),
    })
}
