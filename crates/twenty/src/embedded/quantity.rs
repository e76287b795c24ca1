//! Numbers, and lengths and weights with their units, in the five languages.

use std::sync::LazyLock;

use dohyo_game::Lang;
use regex::Regex;

use crate::Question;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quantity {
    Centimetres(f64),
    Kilograms(f64),
    /// Storeys, in centimetres.
    Height(f64),
}

/// In folded spelling, and longer ones before those that they begin with.
const UNITS: [(&str, Quantity); 13] = [
    (r"km|kilomet\w+|キロメートル|公里|千米|킬로미터", Quantity::Centimetres(100_000.0)),
    (r"kgs?|kilos?|kilogram\w*|キロ|きろ|公斤|千克|킬로|키로", Quantity::Kilograms(1.0)),
    (r"cm|centimet\w+|センチ|せんち|厘米|公分|센티|센치", Quantity::Centimetres(1.0)),
    (r"mm|mill?imet\w+|ミリ|毫米|밀리", Quantity::Centimetres(0.1)),
    (r"meters?|metres?|metros?|m|メートル|めーとる|米|公尺|미터", Quantity::Centimetres(100.0)),
    (r"inch|inches|pulgadas?|インチ|英寸|인치", Quantity::Centimetres(2.54)),
    (r"foot|feet|ft", Quantity::Centimetres(30.48)),
    (r"miles?", Quantity::Centimetres(160_934.0)),
    (r"grams?|gramos?|g|グラム|克|그램", Quantity::Kilograms(0.001)),
    (r"tons?|tonnes?|toneladas?|t|トン|吨|톤", Quantity::Kilograms(1000.0)),
    (r"pounds?|lbs?|libras?|磅", Quantity::Kilograms(0.4536)),
    (r"斤", Quantity::Kilograms(0.5)),
    (r"floors?|stor(?:ey|y|eys|ies)|pisos?|plantas|阶|层|층", Quantity::Height(300.0)),
];

const NUMBER_WORDS: [(&str, f64); 19] = [
    ("a|an|one|un|una|uno|한|일", 1.0),
    ("half a|medio|media|半", 0.5),
    ("two|dos|두", 2.0),
    ("three|tres|세|삼", 3.0),
    ("four|cuatro|네", 4.0),
    ("five|cinco|다섯", 5.0),
    ("six|seis|여섯", 6.0),
    ("seven|siete", 7.0),
    ("eight|ocho|여덟", 8.0),
    ("nine|nueve", 9.0),
    ("ten|diez|십", 10.0),
    ("twenty|veinte|이십", 20.0),
    ("thirty|treinta|삼십", 30.0),
    ("forty|cuarenta|사십", 40.0),
    ("fifty|cincuenta|오십", 50.0),
    ("two hundred|doscientos", 200.0),
    ("five hundred|quinientos", 500.0),
    ("a hundred|one hundred|hundred|cien|백", 100.0),
    ("a thousand|one thousand|thousand|mil", 1000.0),
];

fn number_pattern() -> String {
    let mut words: Vec<&str> = NUMBER_WORDS.iter().flat_map(|(words, _)| words.split('|')).collect();
    words.sort_by_key(|word| std::cmp::Reverse(word.len()));
    format!(
        r"[0-9]+(?:[.,][0-9]+)*|[一二两三四五六七八九十百][一二两三四五六七八九十百千万]*|半|\b(?:{})",
        words.join("|")
    )
}

fn value_of(number: &str) -> Option<f64> {
    if let Some((_, value)) = NUMBER_WORDS.iter().find(|(words, _)| words.split('|').any(|word| word == number)) {
        return Some(*value);
    }
    if number.is_ascii() {
        // Three digits after a mark make it a thousands separator, in English and Spanish alike.
        let is_grouped = !number.starts_with('0') && number.split([',', '.']).skip(1).all(|group| group.len() == 3);
        return if is_grouped { number.replace([',', '.'], "") } else { number.replace(',', ".") }.parse().ok();
    }
    let (mut total, mut digit) = (0.0, 0.0_f64);
    for letter in number.chars().map(|letter| if letter == '两' { '二' } else { letter }) {
        match ("一二三四五六七八九".chars().position(|it| it == letter), "十百千万".chars().position(|it| it == letter))
        {
            (Some(at), _) => digit = at as f64 + 1.0,
            (_, Some(3)) => (total, digit) = ((total + digit) * 10_000.0, 0.0),
            (_, power) => (total, digit) = (total + digit.max(1.0) * 10_f64.powi(power? as i32 + 1), 0.0),
        }
    }
    Some(total + digit)
}

pub(crate) fn find(plain: &str) -> Option<Quantity> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let units = UNITS.map(|(names, _)| format!("({names})")).join("|");
        Regex::new(&format!("({})[ -]?(?:{units})(?:[^a-z]|$)", number_pattern())).expect("the pattern is valid")
    });
    // "Am" and "at" are not a metre and a tonne.
    let is_spaced = |found: &regex::Captures| {
        !found[1].ends_with(|it: char| it.is_ascii_alphabetic()) || found[0][found[1].len()..].starts_with([' ', '-'])
    };
    let found = PATTERN.captures_iter(plain).find(is_spaced)?;
    let number = value_of(&found[1])?;
    Some(match UNITS[(0..UNITS.len()).find(|at| found.get(at + 2).is_some())?].1 {
        Quantity::Centimetres(unit) => Quantity::Centimetres(number * unit),
        Quantity::Kilograms(unit) => Quantity::Kilograms(number * unit),
        Quantity::Height(unit) => Quantity::Height(number * unit),
    })
}

/// The numbers from two up that a question mentions. Embeddings cannot tell four legs from six.
pub(super) fn counts(question: &Question) -> Vec<u64> {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| Regex::new(&number_pattern()).expect("the pattern is valid"));
    let plain = question.plain();
    let is_whole_word = |found: &regex::Match| {
        let is_spaced_script = [Lang::En, Lang::Es, Lang::Ko].contains(&question.lang);
        !is_spaced_script
            || found.as_str().starts_with(char::is_numeric)
            || !plain[found.end()..].starts_with(char::is_alphabetic)
    };
    let values = PATTERN.find_iter(plain).filter(is_whole_word).filter_map(|found| value_of(found.as_str()));
    values.filter(|value| *value >= 2.0).map(|value| value as u64).collect()
}

#[cfg(test)]
mod tests {
    use super::{Quantity::*, *};
    use crate::fixtures::question;

    #[test]
    fn amounts_are_read_with_their_units() {
        for (text, expected) in [
            ("over 1.5m tall", Some(Centimetres(150.0))),
            ("longer than a metre", Some(Centimetres(100.0))),
            ("pesa más de 1.000 kilos", Some(Kilograms(1000.0))),
            ("más de medio kilo", Some(Kilograms(0.5))),
            ("１０キロより重い", Some(Kilograms(10.0))),
            ("超过一百二十斤吗", Some(Kilograms(60.0))),
            ("5층보다 높아", Some(Height(1500.0))),
            ("is it at home", None),
            ("is it a mammal", None),
        ] {
            assert_eq!(find(question(text).plain()), expected, "{text}");
        }
    }
}
