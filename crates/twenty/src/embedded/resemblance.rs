//! The traits that a question is most like, by meaning and by its letters.

use std::collections::HashMap;

use super::phrasebook::{Guards, Meaning, PHRASEBOOK};
use crate::Question;

/// The share of a likeness that comes from meaning; the rest is from letters.
const BY_MEANING: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Likeness {
    pub meaning: Meaning,
    pub score: f32,
    pub cosine: f32,
    pub letters: f32,
    pub abroad: f32,
    pub coverage: f32,
}

/// Best first. `cosines` has one for each phrasing.
pub(super) fn rank(question: &Question, cosines: &[f32]) -> Vec<Likeness> {
    let index = PHRASEBOOK.letters(question.lang);
    let (weighed, guards) = (index.weigh(question), Guards::of(question));
    let mut best: HashMap<&str, Likeness> = HashMap::new();
    for phrasing in &index.phrasings {
        let meaning = PHRASEBOOK.phrasings[phrasing.at].meaning;
        if phrasing.guards == guards || matches!(meaning, Meaning::Refusal(_)) {
            let blank = Likeness { meaning, score: 0.0, cosine: 0.0, letters: 0.0, abroad: 0.0, coverage: 0.0 };
            let likeness = best.entry(meaning.id()).or_insert(blank);
            likeness.cosine = likeness.cosine.max(cosines[phrasing.at]);
            likeness.letters = likeness.letters.max(weighed.cosine(phrasing));
        }
    }
    for (phrasing, &cosine) in PHRASEBOOK.phrasings.iter().zip(cosines).filter(|(it, _)| it.lang != question.lang) {
        if let Some(likeness) = best.get_mut(phrasing.meaning.id()) {
            likeness.abroad = likeness.abroad.max(cosine);
        }
    }
    let mut ranked: Vec<Likeness> = best.into_values().collect();
    for it in &mut ranked {
        it.coverage = index.coverage(&weighed, it.meaning);
        it.score = BY_MEANING * it.cosine + (1.0 - BY_MEANING) * it.letters;
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.meaning.id().cmp(b.meaning.id())));
    ranked
}
