//! The traits that a question is most like, by meaning and by its letters.

use std::collections::HashMap;

use super::phrasebook::{Guards, Meaning, PHRASEBOOK};
use crate::Question;

/// Of [`Likeness::signs`], and the score of "none of these". `docs/twenty.md` says how they were fitted.
const WEIGHTS: [f32; 4] = [4.2, 4.7, 6.1, 4.7];
const NONE_OF_THESE: f32 = 11.1;
const MOST_CANDIDATES: usize = 25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Likeness {
    pub meaning: Meaning,
    /// The best cosine in the question's language, the best overlap of letters, the best cosine in any other
    /// language, and how much of the question the meaning's phrasings cover.
    pub signs: [f32; 4],
    /// The probability that this is what was meant.
    pub share: f32,
}

/// Best first. `cosines` has one for each phrasing.
pub(super) fn rank(question: &Question, cosines: &[f32]) -> Vec<Likeness> {
    let index = PHRASEBOOK.letters(question.lang);
    let (weighed, guards) = (index.weigh(question), Guards::of(question));
    let describes_a_thing = question.cores().any(|(text, _)| question.grammar().describes.finds(text));
    let mut best: HashMap<&str, Likeness> = HashMap::new();
    for phrasing in &index.phrasings {
        let meaning = PHRASEBOOK.phrasings[phrasing.at].meaning;
        let may_be_meant = match meaning {
            Meaning::Refusal(_) => !describes_a_thing,
            Meaning::Trait(_) => phrasing.guards == guards,
        };
        if may_be_meant {
            let [cosine, letters, ..] =
                &mut best.entry(meaning.id()).or_insert(Likeness { meaning, signs: [0.0; 4], share: 0.0 }).signs;
            (*cosine, *letters) = (cosine.max(cosines[phrasing.at]), letters.max(weighed.cosine(phrasing)));
        }
    }
    for (phrasing, &cosine) in PHRASEBOOK.phrasings.iter().zip(cosines).filter(|(it, _)| it.lang != question.lang) {
        best.entry(phrasing.meaning.id()).and_modify(|it| it.signs[2] = it.signs[2].max(cosine));
    }
    let mut ranked: Vec<Likeness> = best.into_values().collect();
    for it in &mut ranked {
        it.signs[3] = index.coverage(&weighed, it.meaning);
        it.share =
            (it.signs.iter().zip(WEIGHTS).map(|(sign, weight)| sign * weight).sum::<f32>() - NONE_OF_THESE).exp();
    }
    ranked.sort_by(|a, b| b.share.total_cmp(&a.share).then(a.meaning.id().cmp(b.meaning.id())));
    ranked.truncate(MOST_CANDIDATES);
    let total = 1.0 + ranked.iter().map(|it| it.share).sum::<f32>();
    ranked.iter_mut().for_each(|it| it.share /= total);
    ranked
}

/// Embeddings put opposites side by side, so the letters must tell which of the two was meant.
pub(super) fn rival_opposite(ranked: &[Likeness]) -> Option<Meaning> {
    let (best, others) = ranked.split_first()?;
    let Meaning::Trait(meant) = best.meaning else { return None };
    let opposite = others.iter().find(|it| Some(it.meaning.id()) == meant.opposite.as_deref())?;
    (best.signs[0] - opposite.signs[0] < 0.05 && best.signs[1] - opposite.signs[1] < 0.05).then_some(opposite.meaning)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::question;

    #[test]
    fn a_question_that_describes_a_thing_is_like_no_refusal() {
        let cosines = vec![0.5; PHRASEBOOK.phrasings.len()];
        let may_be_refused =
            |text| rank(&question(text), &cosines).iter().any(|it| matches!(it.meaning, Meaning::Refusal(_)));
        assert!(may_be_refused("どう遊ぶの？"));
        assert!(!may_be_refused("遊ぶもの？") && !may_be_refused("is it something you play"));
    }
}
