//! Turns a question into a plainer one: without its fillers or its negation, or as a claim.

use dohyo_game::Lang;

use crate::{Question, Word};

/// Chinese asks by offering both, as in 大不大 and 有没有. That is no negation.
fn without_both_ways(question: &Question) -> String {
    let mut letters: Vec<char> = question.plain().chars().collect();
    if question.lang == Lang::Zh
        && let Some((at, length)) = (1..letters.len()).filter(|&at| "不没".contains(letters[at])).find_map(|at| {
            let repeats = |length: &usize| at >= *length && letters[at + 1..].starts_with(&letters[at - length..at]);
            Some((at, [2, 1].into_iter().find(repeats)?))
        })
    {
        letters.drain(at - length..=at);
        letters.push('吗');
    }
    letters.into_iter().collect()
}

pub(crate) fn is_negated(question: &Question) -> bool {
    let grammar = question.grammar();
    grammar.negation.finds(&grammar.tag.regex().replace_all(&without_both_ways(question), ""))
}

pub(crate) fn positive(question: &Question) -> Question {
    Question::of_any_length(&question.grammar().positive.apply(&question.folded), question.lang)
}

/// The same question, put in the usual way.
pub(crate) fn plainly(question: &Question) -> Question {
    match question.lang {
        Lang::Zh => Question::of_any_length(&without_both_ways(question), question.lang),
        _ => question.clone(),
    }
}

/// Inference models were trained on claims, and do no better than chance on questions.
pub(super) fn claim(question: &Question, word: &Word) -> String {
    let (claim, name) = (question.grammar().statement.apply(&question.folded), word.heading.name(question.lang));
    if claim.contains("{}") { claim.replacen("{}", name, 1).replace("{}", "it") } else { format!("{name}: {claim}") }
}

/// The alternatives of "A or B?", or with `both` the parts of "A and B?"
pub(crate) fn parts(question: &Question, both: bool) -> Vec<Question> {
    let (grammar, text) = (question.grammar(), question.innermost().map_or("", |(text, _)| text));
    let text = ["のどちら", "のどっち", "のどれ", "中的一个", " 중에 하나", " 중 하나"]
        .iter()
        .fold(text, |text, end| text.strip_suffix(end).unwrap_or(text));
    let parts = if both { &grammar.both } else { &grammar.either }.regex().split(text);
    parts.filter(|part| !part.trim().is_empty()).map(|part| Question::of_any_length(part, question.lang)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::question;

    #[test]
    fn a_negative_in_an_idiom_or_a_subordinate_clause_does_not_negate_the_question() {
        let negated = |texts: &'static str| Vec::from_iter(texts.split('|').map(|it| is_negated(&question(it))));
        let plain = "生活に欠かせない？|祭りの日にしか食べない？|金づちがないと使えない？|是不锈钢的吗|没熟的时候很涩吗|\
                     냄새를 없애 줘?|배터리 없으면 못 써?|¿se come sin cocinar?|can you see it without a microscope";
        assert_eq!(negated(plain), [false; 9]);
        let negative = "もしかしてオオカミじゃない？|猫じゃないと思う|飛ばない？|不会飞吗|꼬리가 없어?|못 먹는 거야?|is it without legs";
        assert_eq!(negated(negative), [true; 7]);
    }
}
