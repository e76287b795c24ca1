//! What the shipped words show of a question: what is usual for things like a word that has no traits, and how a word
//! that has them stands out in those near the question.

use std::sync::LazyLock;

use crate::{
    Answer, Outline, ShippedWord, Word,
    catalogue::TRAITS,
    embedded::phrasebook::{Meaning, PHRASEBOOK},
};

/// The model is asked these about the word. Between them they tell the shipped categories apart.
pub(super) const PROFILE: [&str; 16] = [
    "living", "animal", "plant", "edible", "man-made", "place", "machine", "vehicle", "tool", "abstract", "handheld",
    "big", "at-home", "for-fun", "metal", "in-water",
];

/// How fast a shipped word's weight falls with its squared distance from the profile.
const SHARPNESS: f32 = 0.7;

/// How fast a trait's weight rises with the mean cosine of its phrasings.
const TOPIC_SHARPNESS: f32 = 20.0;

pub(super) fn value(answer: Answer) -> f32 {
    match answer {
        Answer::Yes => 1.0,
        Answer::ProbablyYes => 0.6,
        Answer::ProbablyNo => -0.6,
        Answer::No => -1.0,
        _ => 0.0,
    }
}

/// A trait's value for every shipped word.
fn values(id: &str) -> impl Iterator<Item = f32> {
    static OUTLINES: LazyLock<Vec<Outline>> =
        LazyLock::new(|| ShippedWord::all().iter().map(ShippedWord::outline).collect());
    let at = Outline::place_of(id);
    OUTLINES.iter().map(move |it| at.and_then(|at| it.answer(at)).map_or(0.0, value))
}

/// How far the word's traits near a question's topic are above those of the average word. No trait asks whether a
/// thing can cause pain, but a wasp is dangerous and stings. `cosines` has one for each phrasing.
pub(super) fn related(word: &Word, cosines: &[f32]) -> f32 {
    static MEANS: LazyLock<Vec<f32>> = LazyLock::new(|| {
        TRAITS.iter().map(|it| values(&it.id).sum::<f32>() / ShippedWord::all().len() as f32).collect()
    });
    let mut cosines = PHRASEBOOK.phrasings.iter().zip(cosines).peekable();
    let (mut sum, mut total) = (0.0, 0.0);
    for (it, mean) in TRAITS.iter().zip(&*MEANS) {
        let is_own = |meaning| matches!(meaning, Meaning::Trait(found) if std::ptr::eq(found, it));
        let own: Vec<f32> = std::iter::from_fn(|| Some(*cosines.next_if(|next| is_own(next.0.meaning))?.1)).collect();
        let weight = (TOPIC_SHARPNESS * own.iter().sum::<f32>() / own.len() as f32).exp();
        sum += weight * word.traits.get(&it.id).map_or(0.0, |answer| value(answer) - mean);
        total += weight;
    }
    sum / total
}

/// A weight for each shipped word. They add up to 1.
pub(super) struct Neighbours(Vec<f32>);

impl Neighbours {
    /// `profile` has the model's score for each trait of [`PROFILE`]. A shipped word that `id` has replaced is left out,
    /// since its traits are no longer wanted.
    pub(super) fn of(id: &str, profile: &[f32]) -> Neighbours {
        let columns = PROFILE.map(|id| Vec::from_iter(values(id)));
        let gaps = |word: usize| columns.iter().zip(profile).map(move |(all, own)| all[word] - own.clamp(-1.0, 1.0));
        let distance = |(at, word): (usize, &ShippedWord)| {
            if word.id == id { f32::INFINITY } else { gaps(at).map(|gap| gap * gap).sum() }
        };
        let distances: Vec<f32> = ShippedWord::all().iter().enumerate().map(distance).collect();
        let nearest = distances.iter().copied().fold(f32::INFINITY, f32::min);
        let weights: Vec<f32> = distances.iter().map(|distance| (SHARPNESS * (nearest - distance)).exp()).collect();
        let total: f32 = weights.iter().sum();
        Neighbours(weights.iter().map(|weight| weight / total).collect())
    }

    /// From -1 to 1.
    pub(super) fn usual(&self, id: &str) -> f32 {
        values(id).zip(&self.0).map(|(value, weight)| value * weight).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::word;

    #[test]
    fn a_word_takes_after_those_with_its_profile() {
        let like = |id| Neighbours::of(id, &PROFILE.map(|it| 0.7 * value(word(id).traits.get(it).unwrap())));
        assert!(like("dog").usual("eyes") > 0.5 && like("dog").usual("electric") < -0.9);
        assert!(like("bus").usual("eyes") < -0.5 && like("bus").usual("moves") > 0.5);
        assert_eq!(like("dog").0[ShippedWord::all().iter().position(|it| it.id == "dog").unwrap()], 0.0);
    }

    #[test]
    fn the_traits_near_a_question_tell_words_apart() {
        let is_near = |id| ["dangerous", "bites", "scary"].contains(&id);
        let cosines = Vec::from_iter(PHRASEBOOK.phrasings.iter().map(|it| f32::from(is_near(it.meaning.id())) / 2.0));
        assert!(related(word("shark"), &cosines) > 1.0 && related(word("pillow"), &cosines) < -0.1);
    }
}
