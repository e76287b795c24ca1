//! What is usual for things like a word that has no traits: the traits of the shipped words that it most resembles.

use super::values;
use crate::ShippedWord;

/// The model is asked these about the word. Between them they tell the shipped categories apart.
pub(super) const PROFILE: [&str; 16] = [
    "living", "animal", "plant", "edible", "man-made", "place", "machine", "vehicle", "tool", "abstract", "handheld",
    "big", "at-home", "for-fun", "metal", "in-water",
];

/// How fast a shipped word's weight falls with its squared distance from the profile.
const SHARPNESS: f32 = 0.7;

/// A weight for each shipped word. They add up to 1.
pub(super) struct Neighbours(Vec<f32>);

impl Neighbours {
    /// `profile` has the model's score for each trait of [`PROFILE`]. A shipped word that `id` has replaced is left out,
    /// since its traits are no longer wanted.
    pub(super) fn of(id: &str, profile: &[f32]) -> Neighbours {
        let columns = PROFILE.map(|id| Vec::from_iter(values::of_trait(id)));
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

    /// The weighted mean of a value for each shipped word.
    pub(super) fn mean(&self, values: impl Iterator<Item = f32>) -> f32 {
        values.zip(&self.0).map(|(value, weight)| value * weight).sum()
    }

    /// From -1 to 1.
    pub(super) fn usual(&self, id: &str) -> f32 {
        self.mean(values::of_trait(id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::word;

    #[test]
    fn a_word_takes_after_those_with_its_profile() {
        let like = |id| Neighbours::of(id, &PROFILE.map(|it| 0.7 * values::value(word(id).traits.get(it).unwrap())));
        assert!(like("dog").usual("eyes") > 0.5 && like("dog").usual("electric") < -0.9);
        assert!(like("bus").usual("eyes") < -0.5 && like("bus").usual("moves") > 0.5);
        assert_eq!(like("dog").0[ShippedWord::all().iter().position(|it| it.id == "dog").unwrap()], 0.0);
    }
}
