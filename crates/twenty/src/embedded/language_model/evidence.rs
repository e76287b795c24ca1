//! Weighs the model's reading against the word's traits. `measurements/twenty/fit_weights.py` fits the numbers.

use std::{fmt, sync::LazyLock};

use serde::Deserialize;

use crate::{Probabilities, Thresholds, Word};

pub(super) const SOURCE: &str = include_str!("../../../../../content/twenty/weights.json");

#[derive(Deserialize)]
struct Weights {
    /// The log-odds that a similar trait was meant, from: 1, its share, and the model's score for sameness.
    meant: [f32; 3],
    /// The log-odds of yes, from each of [`Evidence::signs`].
    yes: [f32; 11],
    /// The log-odds of neither, from: 1, the model's score for it, a stored neither, and how sure yes or no is.
    neither: [f32; 4],
    /// The log-odds at which no, probably no, unsure and probably yes end.
    cuts: [f32; 4],
}

static WEIGHTS: LazyLock<Weights> =
    LazyLock::new(|| serde_json::from_str(SOURCE).expect("the shipped weights are valid"));

/// What is known of the trait that a question is most like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Known {
    Stored(f32),
    /// The model's score for the trait's plainest phrasing, and the trait's value among similar words.
    Estimated {
        model: f32,
        usual: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Similar {
    pub id: &'static str,
    pub known: Known,
    /// How like it the question looks, and whether the model holds them the same. `None` for its very phrasing.
    pub likeness: Option<(f32, f32)>,
}

/// The most that a word's file has. The model leans to no after a bare name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Source {
    #[default]
    Traits,
    Sheet,
    Name,
}

impl Source {
    pub(super) fn of(word: &Word) -> Source {
        match (word.traits.all().next(), word.facts.is_empty()) {
            (Some(_), _) => Source::Traits,
            (None, false) => Source::Sheet,
            (None, true) => Source::Name,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Evidence {
    pub source: Source,
    pub model: f32,
    pub neither: f32,
    pub similar: Option<Similar>,
    /// The question names a known thing that the word's file does not list among its kinds.
    pub names_another: bool,
}

fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn weighed<const N: usize>(weights: [f32; N], signs: [f32; N]) -> f32 {
    weights.iter().zip(signs).map(|(weight, sign)| weight * sign).sum()
}

impl Evidence {
    fn meant(&self) -> f32 {
        let by_likeness = |(share, same)| logistic(weighed(WEIGHTS.meant, [1.0, share, same]));
        self.similar.map_or(0.0, |it| it.likeness.map_or(1.0, by_likeness))
    }

    fn signs(&self) -> [f32; 11] {
        let (meant, model) = (self.meant(), self.model);
        let [traits, sheet, name] =
            [Source::Traits, Source::Sheet, Source::Name].map(|it| f32::from(it == self.source));
        let another = f32::from(self.names_another);
        let [a, b, c, d, e] = match self.similar.map(|it| it.known) {
            Some(Known::Stored(value)) => [value, model, 0.0, 0.0, 0.0],
            Some(Known::Estimated { model: plain, usual }) => [0.0, 0.0, plain, usual, model],
            None => [0.0; 5],
        }
        .map(|sign| meant * sign);
        [traits, sheet, name, model, another, another * traits, a, b, c, d, e]
    }

    /// `yes` is stretched so that the default thresholds fall on the fitted cuts.
    pub(super) fn probabilities(&self) -> Probabilities {
        let log_odds = weighed(WEIGHTS.yes, self.signs());
        let is_stored_neither = self.similar.is_some_and(|it| it.known == Known::Stored(0.0));
        let stored_neither = if is_stored_neither { self.meant() } else { 0.0 };
        let neither =
            f64::from(logistic(weighed(WEIGHTS.neither, [1.0, self.neither, stored_neither, log_odds.abs()])));
        let (usual, [a, b, c, d]) = (Thresholds::default(), WEIGHTS.cuts.map(|cut| f64::from(logistic(cut))));
        let points =
            [(0.0, 0.0), (a, usual.no), (b, usual.probably_no), (c, usual.probably_yes), (d, usual.yes), (1.0, 1.0)];
        let chance = f64::from(logistic(log_odds));
        let at = points[1..5].partition_point(|(cut, _)| *cut < chance);
        let ((from, low), (to, high)) = (points[at], points[at + 1]);
        let yes = low + (high - low) * (chance - from) / (to - from);
        Probabilities { yes, neither, declined: at == 2 && neither < usual.neither, ..Probabilities::default() }
    }
}

/// For an operator, and for the script that fits the weights.
impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "model {:.2}, neither {:.2}", self.model, self.neither)?;
        f.write_str(match self.source {
            Source::Traits => "",
            Source::Sheet => ", sheet only",
            Source::Name => ", name only",
        })?;
        if self.names_another {
            f.write_str(", names another thing")?;
        }
        let Some(Similar { id, known, likeness }) = self.similar else { return Ok(()) };
        match likeness {
            Some((share, same)) => write!(f, "; like {id}: share {share:.2}, same {same:.2}, ")?,
            None => write!(f, "; the trait {id}: ")?,
        }
        match known {
            Known::Stored(value) => write!(f, "stored {value:.1}"),
            Known::Estimated { model, usual } => write!(f, "plainly {model:.2}, usual {usual:.2}"),
        }
    }
}
