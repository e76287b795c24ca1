//! What a word's traits suggest about any question. A precedent is a question with a decision list over traits, and the
//! nearest are those for which the model would name the same sorts of thing. `embed_precedents.py` writes their vectors.

use std::sync::{LazyLock, OnceLock};

use super::values::{self, Values};
use crate::{Answer, Outline};

pub(super) const SOURCE: &str = include_str!("../../../../../content/twenty/precedents.txt");
const VECTORS: &[u8] = include_bytes!("../../../../../content/twenty/precedents.vectors");
const BAR: &str = " | ";
const FINGERPRINT_BYTES: usize = 32;
const WIDTH: usize = 128;
/// The length of a stored vector, which has one signed byte a dimension.
const UNIT: f32 = 127.0;

const NEAREST: usize = 32;
/// How fast a precedent's weight falls with its cosine.
const SHARPNESS: f32 = 18.0;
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

/// The precedents nearest to one question.
#[derive(Clone, Default)]
pub struct Precedents {
    /// Their weights add up to 1.
    lists: Vec<(f32, DecisionList)>,
    /// The nearest one's cosine and line.
    best: (f32, &'static str),
    shipped_values: OnceLock<Vec<f32>>,
}

impl Precedents {
    /// `state` is the model's, after it has been asked which sorts of thing get a yes.
    pub fn near(state: &[f32]) -> Precedents {
        let (projection, vectors) = VECTORS[FINGERPRINT_BYTES..].split_at(WIDTH * (state.len() + 1) * size_of::<f32>());
        let project = |row: &[[u8; 4]]| {
            row.iter().zip([1.0].iter().chain(state)).map(|(weight, value)| f32::from_le_bytes(*weight) * value).sum()
        };
        let own: Vec<f32> = projection.as_chunks().0.chunks(state.len() + 1).map(project).collect();
        let length = own.iter().map(|it| it * it).sum::<f32>().sqrt();
        let own: Vec<i16> = own.iter().map(|it| (it / length * UNIT).round() as i16).collect();
        let product =
            |vector: &[u8]| vector.iter().zip(&own).map(|(a, b)| i32::from(i16::from(*a as i8) * b)).sum::<i32>();
        let mut ranked: Vec<(i32, usize)> = vectors.chunks(WIDTH).map(|vector| -product(vector)).zip(0..).collect();
        let nearest = ranked.select_nth_unstable(NEAREST).0;
        Precedents::of(&Vec::from_iter(nearest.iter().map(|&(it, at)| (-it as f32 / (UNIT * UNIT), QUESTIONS[at].1))))
    }

    /// From each one's cosine and line.
    pub(super) fn of(nearest: &[(f32, &'static str)]) -> Precedents {
        let weight = |cosine: f32| (SHARPNESS * cosine).exp();
        let total: f32 = nearest.iter().map(|it| weight(it.0)).sum();
        let parsed = |list| DecisionList::parse(list).expect("the shipped precedents are valid");
        Precedents {
            lists: nearest.iter().map(|&(cosine, list)| (weight(cosine) / total, parsed(list))).collect(),
            best: nearest.iter().copied().max_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or_default(),
            shipped_values: OnceLock::new(),
        }
    }

    /// Their answer for a word, from -1 to 1.
    pub(super) fn value(&self, word: &Values) -> f32 {
        self.lists.iter().map(|(weight, list)| weight * list.value(word)).sum()
    }

    /// Their answer for each shipped word.
    pub(super) fn shipped_values(&self) -> &[f32] {
        self.shipped_values.get_or_init(|| values::SHIPPED.iter().map(|word| self.value(word)).collect())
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
        let own = centred(self.shipped_values());
        let its = centred(&Vec::from_iter(values::of_trait(id)));
        let product = |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(a, b)| a * b).sum::<f32>();
        product(&own, &its) / (product(&own, &own) * product(&its, &its)).sqrt().max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::word;

    #[test]
    fn the_shipped_lists_are_valid_and_have_their_vectors() {
        let invalid = QUESTIONS.iter().filter(|(_, list)| DecisionList::parse(list).is_none());
        assert_eq!(Vec::from_iter(invalid), [&("", ""); 0]);
        let questions = dohyo_game::fingerprint(String::from_iter(QUESTIONS.iter().map(|it| it.0)));
        assert_eq!(questions.as_bytes(), &VECTORS[..FINGERPRINT_BYTES], "run measurements/twenty/embed_precedents.py");
    }

    #[test]
    fn the_first_clause_that_matches_gives_the_answer() {
        let values = |list| {
            ["cat", "bus", "piano", "crow"].map(|id| Precedents::of(&[(1.0, list)]).value(&values::of(word(id))))
        };
        assert_eq!(values("y animal+!bird; pn vehicle animal; m"), [1.0, -0.6, 0.0, -0.6]);
        assert_eq!(values("= animal"), [1.0, -1.0, -1.0, 1.0]);
    }

    #[test]
    fn a_nearer_precedent_counts_for_more_and_distant_ones_are_not_trusted() {
        let near = Precedents::of(&[(0.8, "n"), (0.95, "y")]);
        assert!((near.value(&values::of(word("cat"))) - 0.874).abs() < 0.001);
        assert!(near.trust() > 0.95 && Precedents::of(&[(0.4, "y")]).trust() < 0.05);
    }

    #[test]
    fn a_question_means_the_same_as_a_trait_if_it_holds_for_the_same_words() {
        let sameness = |list| Precedents::of(&[(1.0, list)]).sameness("walks");
        assert!(sameness("y legs+self-moving; n") > 0.8 && sameness("y place landform; n") < 0.0);
        assert_eq!(sameness("y"), 0.0);
    }
}
