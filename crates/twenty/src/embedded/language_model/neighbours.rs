//! What is usual for things like a word. It is placed on the principal axes of the shipped words' traits, and taken as the
//! mixture of shipped words that lies at the same place. `measurements/twenty/fit_neighbours.py` writes the axes.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{
    readout::{Head, dot},
    values::{self, Values},
};
use crate::{Outline, catalogue::TRAITS};

pub(super) const SOURCE: &str = include_str!("../../../../../content/twenty/neighbours.json");

/// Each head gives a word's place on the axis.
#[derive(Deserialize)]
struct Axis {
    by_traits: Head,
    by_state: Head,
}

#[derive(Deserialize)]
struct Fitted {
    /// The order of the weights in `by_traits`.
    traits: Vec<String>,
    axes: Vec<Axis>,
}

/// With the weights of traits in the order of [`Values`].
static AXES: LazyLock<Vec<Axis>> = LazyLock::new(|| {
    let Fitted { traits, mut axes } = serde_json::from_str(SOURCE).expect("the shipped axes are valid");
    let places = Vec::from_iter(traits.iter().map(|id| Outline::place_of(id)));
    for Axis { by_traits, .. } in &mut axes {
        let fitted = std::mem::replace(&mut by_traits.weights, vec![0.0; TRAITS.len()]);
        places.iter().zip(fitted).for_each(|(at, weight)| at.iter().for_each(|&at| by_traits.weights[at] = weight));
    }
    axes
});

/// A weight for each shipped word. They add up to 1, and some are negative.
#[derive(Clone)]
pub struct Neighbours(Vec<f32>);

impl Neighbours {
    /// `state` is the model's, after it has been asked to describe the word.
    pub fn near(state: &[f32]) -> Neighbours {
        Neighbours::at(|axis| axis.by_state.score(state))
    }

    pub(super) fn of(word: &Values) -> Neighbours {
        Neighbours::at(|axis| axis.by_traits.score(word))
    }

    fn at(place: impl Fn(&Axis) -> f32) -> Neighbours {
        let mut direction = vec![0.0; TRAITS.len()];
        for (axis, place) in AXES.iter().map(|axis| (axis, place(axis))) {
            direction.iter_mut().zip(&axis.by_traits.weights).for_each(|(sum, weight)| *sum += place * weight);
        }
        let leans = Vec::from_iter(values::SHIPPED.iter().map(|word| dot(word, &direction)));
        let shift = (1.0 - leans.iter().sum::<f32>()) / leans.len() as f32;
        Neighbours(leans.iter().map(|lean| lean + shift).collect())
    }

    /// The weighted mean of a value for each shipped word.
    pub(super) fn mean(&self, values: &[f32]) -> f32 {
        dot(values, &self.0)
    }

    /// From about -1 to 1.
    pub(super) fn usual(&self, id: &str) -> f32 {
        self.mean(&Vec::from_iter(values::of_trait(id)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::word;

    #[test]
    fn a_word_takes_after_those_with_its_traits() {
        let like = |id| Neighbours::of(&values::of(word(id)));
        assert!(like("dog").usual("eyes") > 0.5 && like("dog").usual("electric") < -0.9);
        assert!(like("bus").usual("eyes") < -0.7 && like("bus").usual("moves") > 0.5);
        assert!((like("bus").0.iter().sum::<f32>() - 1.0).abs() < 0.001);
    }

    #[test]
    fn one_odd_trait_is_outweighed_by_the_others() {
        let mut dog = values::of(word("dog"));
        dog[Outline::place_of("eyes").unwrap()] = -1.0;
        assert!(Neighbours::of(&dog).usual("eyes") > 0.5);
    }
}
