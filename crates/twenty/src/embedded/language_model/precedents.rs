//! What a word's traits suggest about any question. A precedent is a question with a decision list over traits, and the
//! nearest are those for which the model would name the same sorts of thing. `embed_precedents.py` writes their vectors.

use std::sync::LazyLock;

use super::{
    readout::dot,
    values::{self, Values},
};
use crate::{Answer, Outline};

pub(super) const SOURCE: &str = include_str!("../../../../../content/twenty/precedents.txt");
const VECTORS: &[u8] = include_bytes!("../../../../../content/twenty/precedents.vectors");
const BAR: &str = " | ";
const FINGERPRINT_BYTES: usize = 32;
const WIDTH: usize = 128;
/// The length of a stored vector, which has one signed byte a dimension.
const UNIT: f32 = 127.0;

const NEAREST: usize = 32;
/// The weights are those of kernel ridge regression, so that many precedents which say one thing count little more than
/// one. This is how fast the kernel falls with the cosine, and then the ridge.
const SHARPNESS: f32 = 6.0;
const RIDGE: f32 = 0.5;
const SWEEPS: usize = 40;
/// The precedents are half trusted when the nearest has this cosine. Unrelated questions reach about 0.5.
const HALF_TRUSTED: f32 = 0.65;
const TRUST_SLOPE: f32 = 12.0;
/// From this cosine on, the nearest precedent can stand for the question.
const PARAPHRASE: f32 = 0.72;

/// Each question with its line, in the order of the vectors.
static QUESTIONS: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    let questions = |line: &'static str| line.rsplit_once(BAR).into_iter().flat_map(|it| it.0.split(BAR));
    let lines = SOURCE.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(|line| questions(line).map(move |question| (question, line))).collect()
});

/// Traits, by their places, that must all be held or not held.
type Term = Vec<(usize, bool)>;

#[derive(Clone)]
enum DecisionList {
    Trait(usize),
    Clauses(Vec<(Answer, Vec<Term>)>),
}

impl DecisionList {
    fn parse(line: &str) -> Option<DecisionList> {
        let text = line.rsplit(BAR).next()?;
        if let Some(id) = text.strip_prefix("= ") {
            return Outline::place_of(id).map(DecisionList::Trait);
        }
        let condition = |id: &str| Some((Outline::place_of(id.trim_start_matches('!'))?, !id.starts_with('!')));
        let clause = |text: &str| {
            let mut words = text.split(' ');
            let label = words.next()?;
            let answer = Answer::FIVE[["y", "py", "m", "pn", "n"].iter().position(|it| *it == label)?];
            Some((answer, words.map(|term| term.split('+').map(condition).collect()).collect::<Option<_>>()?))
        };
        text.split("; ").map(clause).collect::<Option<_>>().map(DecisionList::Clauses)
    }

    fn value(&self, word: &Values) -> f32 {
        let holds = |term: &Term| term.iter().all(|&(at, is_held)| (word[at] > 0.0) == is_held);
        match self {
            DecisionList::Trait(at) => word[*at],
            DecisionList::Clauses(clauses) => {
                let first = clauses.iter().find(|(_, terms)| terms.is_empty() || terms.iter().any(holds));
                first.map_or(0.0, |(answer, _)| values::value(*answer))
            }
        }
    }
}

fn cosine(one: &[u8], other: &[u8]) -> f32 {
    one.iter().zip(other).map(|(a, b)| i32::from(*a as i8) * i32::from(*b as i8)).sum::<i32>() as f32 / (UNIT * UNIT)
}

/// The precedents nearest to one question.
#[derive(Clone)]
pub struct Precedents {
    /// Their weights add up to 1.
    lists: Vec<(f32, DecisionList)>,
    /// The nearest one's cosine and line.
    best: (f32, &'static str),
    /// Their answer for each shipped word.
    pub(super) shipped_values: Vec<f32>,
}

impl Precedents {
    /// `state` is the model's, after it has been asked which sorts of thing get a yes.
    pub fn near(state: &[f32]) -> Precedents {
        let (projection, vectors) = VECTORS[FINGERPRINT_BYTES..].split_at(WIDTH * (state.len() + 1) * size_of::<f32>());
        let project = |row: &[[u8; 4]]| {
            row.iter().zip([1.0].iter().chain(state)).map(|(weight, value)| f32::from_le_bytes(*weight) * value).sum()
        };
        let own: Vec<f32> = projection.as_chunks().0.chunks(state.len() + 1).map(project).collect();
        let length = dot(&own, &own).sqrt();
        let own: Vec<u8> = own.iter().map(|it| (it / length * UNIT).round() as i8 as u8).collect();
        let vectors = vectors.as_chunks::<WIDTH>().0;
        let mut ranked: Vec<(f32, usize)> = vectors.iter().map(|vector| cosine(vector, &own)).zip(0..).collect();
        let nearest = ranked.select_nth_unstable_by(NEAREST, |one, other| other.0.total_cmp(&one.0)).0;
        let lines = Vec::from_iter(nearest.iter().map(|&(cosine, at)| (cosine, QUESTIONS[at].1)));
        Precedents::of(&lines, |one, other| cosine(&vectors[nearest[one].1], &vectors[nearest[other].1]))
    }

    /// From each one's cosine and line, and the cosine between any two of them.
    pub(super) fn of(nearest: &[(f32, &'static str)], between: impl Fn(usize, usize) -> f32) -> Precedents {
        let kernel = |cosine: f32| (SHARPNESS * (cosine - 1.0)).exp();
        let row = |one| Vec::from_iter((0..nearest.len()).map(|other| kernel(between(one, other))));
        let (rows, mut weights) = (Vec::from_iter((0..nearest.len()).map(row)), vec![0.0; nearest.len()]);
        // Gauss-Seidel.
        for (at, row) in (0..SWEEPS).flat_map(|_| rows.iter().enumerate()) {
            weights[at] += (kernel(nearest[at].0) - dot(row, &weights) - RIDGE * weights[at]) / (row[at] + RIDGE);
        }
        let total: f32 = weights.iter().sum();
        let parsed = |list| DecisionList::parse(list).expect("the shipped precedents are valid");
        let mut precedents = Precedents {
            lists: nearest.iter().zip(weights).map(|(it, weight)| (weight / total, parsed(it.1))).collect(),
            best: nearest.iter().copied().max_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or_default(),
            shipped_values: Vec::new(),
        };
        precedents.shipped_values = values::SHIPPED.iter().map(|word| precedents.value(word)).collect();
        precedents
    }

    /// Their answer for a word, from about -1 to 1.
    pub(super) fn value(&self, word: &Values) -> f32 {
        self.lists.iter().map(|(weight, list)| weight * list.value(word)).sum()
    }

    /// From 0 to 1.
    pub(super) fn trust(&self) -> f32 {
        super::evidence::logistic(TRUST_SLOPE * (self.best.0 - HALF_TRUSTED))
    }

    /// The nearest one in English, which the model understands best.
    pub(super) fn paraphrase(&self) -> Option<&'static str> {
        self.best.1.split_once(BAR).map(|it| it.0).filter(|_| self.best.0 > PARAPHRASE)
    }

    /// How far the question means the same as a trait: the correlation of their answers over the shipped words.
    pub(super) fn sameness(&self, id: &str) -> f32 {
        let centred = |column: &[f32]| {
            let mean = column.iter().sum::<f32>() / column.len() as f32;
            Vec::from_iter(column.iter().map(|it| it - mean))
        };
        let own = centred(&self.shipped_values);
        let its = centred(&Vec::from_iter(values::of_trait(id)));
        dot(&own, &its) / (dot(&own, &own) * dot(&its, &its)).sqrt().max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::word;

    fn only(cosine: f32, list: &'static str) -> Precedents {
        Precedents::of(&[(cosine, list)], |_, _| 1.0)
    }

    #[test]
    fn the_shipped_lists_are_valid_and_have_their_vectors() {
        let invalid = QUESTIONS.iter().filter(|(_, list)| DecisionList::parse(list).is_none());
        assert_eq!(Vec::from_iter(invalid), [&("", ""); 0]);
        let questions = dohyo_game::fingerprint(String::from_iter(QUESTIONS.iter().map(|it| it.0)));
        assert_eq!(questions.as_bytes(), &VECTORS[..FINGERPRINT_BYTES], "run measurements/twenty/embed_precedents.py");
    }

    #[test]
    fn the_first_clause_that_matches_gives_the_answer() {
        let values = |list| ["cat", "bus", "piano", "crow"].map(|id| only(1.0, list).value(&values::of(word(id))));
        assert_eq!(values("y animal+!bird; pn vehicle animal; m"), [1.0, -0.6, 0.0, -0.6]);
        assert_eq!(values("= animal"), [1.0, -1.0, -1.0, 1.0]);
    }

    #[test]
    fn a_nearer_precedent_counts_for_more_and_distant_ones_are_not_trusted() {
        let near = Precedents::of(&[(0.8, "n"), (0.95, "y")], |one, other| if one == other { 1.0 } else { 0.75 });
        assert!((near.value(&values::of(word("cat"))) - 0.569).abs() < 0.001);
        assert!(near.trust() > 0.95 && only(0.4, "y").trust() < 0.05);
    }

    #[test]
    fn copies_of_a_precedent_do_not_outvote_a_nearer_one() {
        let lines = [&[(0.9, "y")], &[(0.8, "n"); 9][..]].concat();
        let near = Precedents::of(&lines, |one, other| if (one == 0) == (other == 0) { 1.0 } else { 0.7 });
        assert!((near.value(&values::of(word("cat"))) - 0.19).abs() < 0.005);
    }

    #[test]
    fn a_question_means_the_same_as_a_trait_if_it_holds_for_the_same_words() {
        let sameness = |list| only(1.0, list).sameness("walks");
        assert!(sameness("y legs+self-moving; n") > 0.8 && sameness("y place landform; n") < 0.0);
        assert_eq!(sameness("y"), 0.0);
    }
}
