//! Weighs the model's reading against the word's traits. The scripts in `measurements/twenty` fit the numbers.

use std::{fmt, sync::LazyLock};

use serde::Deserialize;

use super::readout::{Scores, dot};
use crate::{Probabilities, Thresholds, Word, catalogue::TRAITS};

pub(super) const SOURCE: &str = include_str!("../../../../../content/twenty/weights.json");

#[derive(Deserialize)]
struct Weights {
    /// The log-odds that a similar trait was meant, from: 1, its share, and its sameness.
    meant: [f32; 3],
    /// The log-odds of yes, from each of [`Evidence::signs`].
    yes: [f32; 26],
    /// The log-odds of neither, from: 1, the model's score for it, a stored neither, and how sure yes or no is.
    neither: [f32; 4],
    /// The log-odds at which a plain no ends and a plain yes begins.
    cuts: [f32; 2],
    /// The log-odds of yes, from: 1, those of `yes`, and the model's score for its translation of the question.
    translated: [f32; 3],
    /// The log-odds that a trait holds, from: 1, the model's score, what is usual, and the lack of a sheet.
    filled: [f32; 4],
}

/// Beyond these log-odds a translation hardly ever turns an answer, and is not worth the second that it takes.
const DOUBTFUL_WITHIN: f32 = 2.5;

/// Within this of even log-odds the answer is unsure: the first where the model decides nearly alone, as it does beside
/// a sheet, and the second where trusted precedents weigh in. Then a close call lies in the thing itself, and asking again
/// would not help.
const UNSURE_WITHIN: [f32; 2] = [0.3, 0.02];
/// The same after a translation, which leaves fewer close calls.
const UNSURE_WITHIN_TRANSLATED: [f32; 2] = [0.5, 0.02];

/// A trait that similar words lack seldom holds, even at this score. But it may be the very thing that the word is known
/// for, such as an armadillo's shell, so it is stored as neither.
const MAY_SET_IT_APART: f32 = 0.7;

static WEIGHTS: LazyLock<Weights> =
    LazyLock::new(|| serde_json::from_str(SOURCE).expect("the shipped weights are valid"));

/// What is known of the trait that a question is most like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Known {
    Stored(f32),
    /// The model's score for the trait's plainest phrasing.
    Estimated(f32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Similar {
    pub id: &'static str,
    pub known: Known,
    /// How like it the question looks, and how far they mean the same. `None` for its very phrasing.
    pub likeness: Option<(f32, f32)>,
}

/// The most that a word's file has. The model leans to no after a bare name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Source {
    /// Most of them.
    Traits,
    #[default]
    Sheet,
    Name,
}

impl Source {
    pub(super) fn of(word: &Word) -> Source {
        match (word.traits.all().count() > TRAITS.len() / 2, word.facts.is_empty()) {
            (true, _) => Source::Traits,
            (false, false) => Source::Sheet,
            (false, true) => Source::Name,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Evidence {
    pub source: Source,
    pub model: f32,
    pub neither: f32,
    /// In the precedents, from 0 to 1.
    pub trust: f32,
    /// What they answer for the word's own traits.
    pub own: Option<f32>,
    /// What they answer for the words that it resembles.
    pub usual: Option<f32>,
    /// The model's score for the nearest of them in English, if the question is in another language.
    pub in_english: Option<f32>,
    /// The score of the model's own translation of the question.
    pub translated: Option<f32>,
    pub similar: Option<Similar>,
    /// The answer to a comparison, by the word's estimated measures.
    pub compared: Option<f32>,
    /// The question names a known thing that the word's file does not list among its kinds.
    pub names_another: bool,
}

pub(super) fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn weighed<const N: usize>(weights: [f32; N], signs: [f32; N]) -> f32 {
    dot(&weights, &signs)
}

impl Evidence {
    fn meant(&self) -> f32 {
        let by_likeness = |(share, same)| logistic(weighed(WEIGHTS.meant, [1.0, share, same]));
        self.similar.map_or(0.0, |it| it.likeness.map_or(1.0, by_likeness))
    }

    fn signs(&self) -> [f32; 26] {
        let (meant, model) = (self.meant(), self.model);
        let [traits, sheet, name] =
            [Source::Traits, Source::Sheet, Source::Name].map(|it| f32::from(it == self.source));
        let another = f32::from(self.names_another);
        let [a, b, c, d] = match self.similar.map(|it| it.known) {
            Some(Known::Stored(value)) => [value, model, 0.0, 0.0],
            Some(Known::Estimated(plain)) => [0.0, 0.0, plain, model],
            None => [0.0; 4],
        }
        .map(|sign| meant * sign);
        let [own, usual, in_english] =
            [self.own, self.usual, self.in_english].map(|it| self.trust * it.unwrap_or_default());
        let [e, f] = self.compared.map_or([0.0; 2], |compared| [compared, model]);
        // The precedents cannot read a word that has only a few traits, so a similar one of those stands for them.
        let own = own + (1.0 - traits) * a;
        let common = [model, another, another * traits, a, b, own, e, f, self.trust * traits, self.trust * name];
        let estimated = [c, d].map(|sign| [1.0 - name, name].map(|it| it * sign));
        let by_source =
            [1.0, self.trust * model, usual, in_english].map(|sign| [traits, sheet, name].map(|it| it * sign));
        [&common, estimated.as_flattened(), by_source.as_flattened()]
            .concat()
            .try_into()
            .expect("each weight has a sign")
    }

    /// A comparison is not, since its doubt is in the measures and a translation may change the thing compared.
    pub(super) fn is_worth_translating(&self) -> bool {
        self.compared.is_none() && weighed(WEIGHTS.yes, self.signs()).abs() < DOUBTFUL_WITHIN
    }

    pub(super) fn probabilities(&self) -> Probabilities {
        let (log_odds, unsure_within) = match (weighed(WEIGHTS.yes, self.signs()), self.translated) {
            (log_odds, Some(score)) => (weighed(WEIGHTS.translated, [1.0, log_odds, score]), UNSURE_WITHIN_TRANSLATED),
            (log_odds, None) => (log_odds, UNSURE_WITHIN),
        };
        let is_stored_neither = self.similar.is_some_and(|it| it.known == Known::Stored(0.0));
        let stored_neither = if is_stored_neither { self.meant() } else { 0.0 };
        let trust = if self.source == Source::Sheet { 0.0 } else { self.trust };
        stretched(log_odds, [self.neither, stored_neither], weighed(unsure_within, [1.0 - trust, trust]))
    }
}

/// The answer to a trait that is to be stored, from the model's scores and what is usual for similar words.
pub(super) fn for_filling(word: &Word, scores: Scores, usual: f32) -> Probabilities {
    let log_odds = weighed(WEIGHTS.filled, [1.0, scores.yes, usual, f32::from(word.facts.is_empty())]);
    if log_odds < 0.0 && scores.yes >= MAY_SET_IT_APART {
        return Probabilities { yes: 0.5, neither: 1.0, ..Probabilities::default() };
    }
    Probabilities { declined: false, ..stretched(log_odds, [scores.neither, 0.0], UNSURE_WITHIN[1]) }
}

/// `yes` is stretched so that the default thresholds fall on the fitted cuts.
fn stretched(log_odds: f32, [neither, stored_neither]: [f32; 2], unsure: f32) -> Probabilities {
    let neither = f64::from(logistic(weighed(WEIGHTS.neither, [1.0, neither, stored_neither, log_odds.abs()])));
    let [a, b, c, d] = [WEIGHTS.cuts[0], -unsure, unsure, WEIGHTS.cuts[1]].map(|cut| f64::from(logistic(cut)));
    let usual = Thresholds::default();
    let points =
        [(0.0, 0.0), (a, usual.no), (b, usual.probably_no), (c, usual.probably_yes), (d, usual.yes), (1.0, 1.0)];
    let chance = f64::from(logistic(log_odds));
    let at = points[1..5].partition_point(|(cut, _)| *cut < chance);
    let ((from, low), (to, high)) = (points[at], points[at + 1]);
    let yes = low + (high - low) * (chance - from) / (to - from);
    Probabilities { yes, neither, declined: at == 2 && neither < usual.neither, ..Probabilities::default() }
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
        write!(f, "; trust {:.2}", self.trust)?;
        for (name, score) in [
            ("precedents", self.own),
            ("usual", self.usual),
            ("in English", self.in_english),
            ("translated", self.translated),
            ("compared", self.compared),
        ] {
            score.map_or(Ok(()), |score| write!(f, ", {name} {score:.2}"))?;
        }
        let Some(Similar { id, known, likeness }) = self.similar else { return Ok(()) };
        match likeness {
            Some((share, same)) => write!(f, "; like {id}: share {share:.2}, same {same:.2}, ")?,
            None => write!(f, "; the trait {id}: ")?,
        }
        match known {
            Known::Stored(value) => write!(f, "stored {value:.1}"),
            Known::Estimated(model) => write!(f, "plainly {model:.2}"),
        }
    }
}
