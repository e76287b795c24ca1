//! The language model's part in `words fill` and `words draft`: it answers traits, and checks what a writer drafted.

use dohyo_game::Lang;

use super::{
    IS_ITS_NAME, LanguageModel, evidence::for_filling, guess_at, neighbours, plainest, readout, sameness, values::value,
};
use crate::{
    Answer, Side, Thresholds, Word,
    catalogue::{TRAITS, Trait},
};

/// Whether an answer to a trait would go against those that the word has.
fn contradicts(word: &Word, it: &Trait, answer: Answer) -> bool {
    let is = |id: &str, side: Side| word.traits.get(id).is_some_and(|answer| answer.side() == side);
    let mut held = TRAITS.iter().filter(|other| is(&other.id, Side::Yes));
    match answer.side() {
        Side::Yes => {
            it.implies.iter().any(|id| is(id, Side::No))
                || it.excludes.iter().any(|id| is(id, Side::Yes))
                || held.any(|other| other.excludes.contains(&it.id))
        }
        Side::No => held.any(|other| other.implies.contains(&it.id)),
        _ => false,
    }
}

/// The word with these traits answered. One that the model is unsure of is stored as neither, and one that goes
/// against a surer answer gives way to it.
pub async fn with_traits(word: &Word, ids: &[&str], model: &dyn LanguageModel) -> Result<Word, String> {
    let traits: Vec<&Trait> = TRAITS.iter().filter(|it| ids.contains(&it.id.as_str())).collect();
    let (neighbours, mut filled) = (neighbours(word, model).await?, word.clone());
    let questions: Vec<String> = traits.iter().map(|it| readout::question(&plainest(it))).collect();
    let scores = model.read(&readout::context(word, &readout::sheet(word), &[]), &questions).await?;
    let answer = |(it, scores): (&'static Trait, _)| (it, for_filling(word, scores, neighbours.usual(&it.id)));
    let mut answers = Vec::from_iter(traits.into_iter().zip(scores).map(answer));
    answers.sort_by(|one, other| (other.1.yes - 0.5).abs().total_cmp(&(one.1.yes - 0.5).abs()));
    for (it, given) in answers {
        let opposite = if given.yes > 0.5 { Answer::ProbablyNo } else { Answer::ProbablyYes };
        let choices = [Thresholds::default().decide(&given, Default::default()), opposite];
        let answer = choices.into_iter().find(|answer| !contradicts(&filled, it, *answer));
        filled.traits.set(&it.id, answer.unwrap_or(Answer::Neither));
    }
    filled.mark_traits_current();
    Ok(filled)
}

/// A small model's draft of `known`, less its measures and each name or kind that this model doubts. A wrong name would
/// give a false win, and a wrong measure would outrank the sheet.
pub async fn without_doubtful(mut draft: Word, known: &Word, model: &dyn LanguageModel) -> Result<Word, String> {
    draft.heading.measures = known.heading.measures;
    for lang in known.heading.missing_languages() {
        let mut kept = Vec::new();
        for name in draft.heading.names.remove(&lang).unwrap_or_default() {
            let own = guess_at(known.heading.name(Lang::En));
            if !kept.contains(&name) && sameness(&guess_at(&name), &own, model).await? >= IS_ITS_NAME {
                kept.push(name);
            }
        }
        draft.heading.names.extend((!kept.is_empty()).then_some((lang, kept)));
    }
    if known.kinds.is_empty() {
        let questions: Vec<String> = draft.kinds.iter().map(|kind| readout::question(&guess_at(kind))).collect();
        let mut scores = model.read(&readout::context(&draft, &draft.facts, &[]), &questions).await?.into_iter();
        draft.kinds.retain(|_| scores.next().is_some_and(|it| it.yes >= value(Answer::ProbablyYes)));
    }
    Ok(draft)
}
