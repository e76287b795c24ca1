//! Traits as numbers, from -1 for no to 1 for yes.

use std::sync::LazyLock;

use crate::{Answer, Outline, ShippedWord, Word, catalogue::TRAITS};

/// One for each trait, at its [`Outline::place_of`]. A trait that the word lacks counts as no.
pub(super) type Values = Vec<f32>;

pub(super) fn value(answer: Answer) -> f32 {
    match answer {
        Answer::Yes => 1.0,
        Answer::ProbablyYes => 0.6,
        Answer::ProbablyNo => -0.6,
        Answer::No => -1.0,
        _ => 0.0,
    }
}

pub(super) fn of(word: &Word) -> Values {
    let mut values = vec![-1.0; TRAITS.len()];
    for (id, answer) in word.traits.all() {
        Outline::place_of(id).into_iter().for_each(|at| values[at] = value(answer));
    }
    values
}

/// In the order of [`ShippedWord::all`].
pub(super) static SHIPPED: LazyLock<Vec<Values>> = LazyLock::new(|| {
    let values = |it: Outline| (0..TRAITS.len()).map(|at| it.answer(at).map_or(-1.0, value)).collect();
    ShippedWord::all().iter().map(ShippedWord::outline).map(values).collect()
});

/// A trait's value for every shipped word.
pub(super) fn of_trait(id: &str) -> impl Iterator<Item = f32> {
    let at = Outline::place_of(id);
    SHIPPED.iter().map(move |word| at.map_or(0.0, |at| word[at]))
}
