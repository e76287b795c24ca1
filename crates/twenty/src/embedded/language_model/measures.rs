//! Comparisons of size or weight for a word whose file has no measures. Asked outright, the model often takes the
//! smaller thing for the larger, but it can estimate how large one thing is.

use super::{LanguageModel, readout, values::value};
use crate::{Heading, Lexicon, Measures, Question, Word, embedded::compare};

/// Equally likely errors of an estimated length, as logarithms. Those of a weight are twice as large.
const ERRORS: [f32; 7] = [-1.2, -0.6, -0.3, 0.0, 0.3, 0.6, 1.2];

/// The logarithms of length, width and height in centimetres, and of weight in kilograms. `None` if the word has them.
pub(super) async fn estimate(word: &Word, model: &dyn LanguageModel) -> Result<Option<[f32; 4]>, String> {
    let Measures { size_cm, weight_kg } = word.heading.measures;
    if size_cm.is_some() && weight_kg.is_some() {
        return Ok(None);
    }
    Ok(Some(model.read(&readout::context_of_measures(), &[readout::measure(word)]).await?[0].measures))
}

/// The mean answer over the estimate's errors, from -1 to 1. `None` if no measures of the word would settle the question.
pub(super) fn compared(question: &Question, word: &Heading, estimate: [f32; 4], lexicon: &Lexicon) -> Option<f32> {
    let [length, width, height, weight] = estimate;
    let answer = |error: f32| {
        let size_cm = word.measures.size_cm.or(Some([length, width, height].map(|it| f64::from(it + error).exp())));
        let weight_kg = word.measures.weight_kg.or(Some(f64::from(weight + 2.0 * error).exp()));
        let heading = Heading { measures: Measures { size_cm, weight_kg }, ..word.clone() };
        compare::answer(question, &heading, lexicon).filter(|it| it.is_one_of_five()).map(value)
    };
    Some(ERRORS.into_iter().map(answer).sum::<Option<f32>>()? / ERRORS.len() as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{LEXICON, question};

    #[test]
    fn an_estimate_settles_a_clear_comparison_and_leaves_a_close_one_open() {
        let of = |text, measures| {
            let word = Heading { measures, ..Heading::default() };
            compared(&question(text), &word, [60.0, 20.0, 40.0, 10.0].map(f32::ln), &LEXICON)
        };
        let texts = ["is it smaller than a bus", "1トン以上ある？", "heavier than 10 kg", "is it faster than a bus"];
        assert_eq!(texts.map(|text| of(text, Measures::default())), [Some(1.0), Some(-1.0), Some(0.0), None]);
        assert_eq!(of("heavier than 10 kg", Measures { size_cm: None, weight_kg: Some(20.0) }), Some(1.0));
    }
}
