//! What the embedded answerer can settle with no model.

use dohyo_game::Lang;

use super::{
    Doubt, Found, compare,
    phrasebook::{Meaning, PHRASEBOOK},
    wording,
};
use crate::{Answer, Lexicon, Question, Side, Word, text::fold};

pub(crate) fn answer(question: &Question, word: &Word, lexicon: &Lexicon) -> Option<Found> {
    if offers_a_choice(question) {
        return Some(Found::new(Answer::NotQuestion, "a choice between opposites".into()));
    }
    if let Some(found) = named_outright(question, word, lexicon).or_else(|| refusal(question)) {
        return Some(found);
    }
    if wording::is_negated(question) {
        let positive = wording::positive(question);
        if lexicon.is_right_guess(&word.heading, &positive) {
            // "Not a cat?" may well be a guess, and either answer to it would mislead.
            return Some(Found::new(Answer::Unsure, "its own name, negated".into()));
        }
        if question
            .plain()
            .split(' ')
            .any(|it| ["no", "not"].contains(&it) || it.ends_with("n't") || it.ends_with("snt"))
        {
            return Some(Found::new(
                Answer::Unsure,
                "a negative, to which English and Spanish take yes in either sense".into(),
            ));
        }
        return Some(affirmative(&positive, word, lexicon)?.negated());
    }
    affirmative(question, word, lexicon)
}

/// "Big or small?" One of the two always holds, so a yes would say nothing.
fn offers_a_choice(question: &Question) -> bool {
    let (grammar, text) = (question.grammar(), question.plain());
    let has = |part: &str, start: &str| match question.lang {
        Lang::En => part.split(' ').any(|word| word == start),
        Lang::Es => part.split(' ').any(|word| word.strip_prefix(start).is_some_and(|end| end.len() <= 1)),
        _ => part.contains(start),
    };
    let is_between = |joint: regex::Match, (one, other): (&str, &str)| {
        let (before, after) = (&text[..joint.start()], &text[joint.end()..]);
        (has(before, one) && has(after, other)) || (has(before, other) && has(after, one))
    };
    // A comma alone joins a list, and "bigger than a cat, smaller than a horse" is a fair question.
    let mut joints = grammar.either.regex().find_iter(text).filter(|it| it.as_str().contains(char::is_alphabetic));
    let pairs = || grammar.opposites.0.iter().filter_map(|pair| pair.split_once('/'));
    !grammar.than.finds(text) && joints.any(|joint| pairs().any(|pair| is_between(joint, pair)))
}

fn affirmative(question: &Question, word: &Word, lexicon: &Lexicon) -> Option<Found> {
    named_outright(question, word, lexicon)
        .or_else(|| measured(question, word, lexicon))
        .or_else(|| joined(question, word, lexicon, false))
        .or_else(|| joined(question, word, lexicon, true))
}

fn measured(question: &Question, word: &Word, lexicon: &Lexicon) -> Option<Found> {
    let answer = compare::answer(question, &word.heading, lexicon)?;
    Some(Found { answer, basis: "measurements".into(), doubt: (answer == Answer::Unsure).then_some(Doubt::Measures) })
}

fn refusal(question: &Question) -> Option<Found> {
    let (grammar, text) = (question.grammar(), question.plain());
    let is_open = || question.cores().any(|(text, _)| grammar.open.finds(text)) && !grammar.closed.finds(text);
    let answer = if grammar.spelling.finds(text) && !text.contains("writ") {
        Answer::Meta
    } else if grammar.about_game.finds(text) {
        Answer::AboutGame
    } else if !text.contains(char::is_alphabetic) || is_open() {
        Answer::NotQuestion
    } else {
        return None;
    };
    Some(Found::new(answer, "its wording".into()))
}

/// A trait in one of its very phrasings, or a thing by its name.
fn named_outright(question: &Question, word: &Word, lexicon: &Lexicon) -> Option<Found> {
    match PHRASEBOOK.exact(question) {
        Some(Meaning::Refusal(answer)) => Some(Found::new(answer, "a known phrase".into())),
        Some(Meaning::Trait(it)) if it.is_kind || lexicon.noun_named(question).is_none() => {
            Some(Found::new(word.traits.get(&it.id)?, format!("the trait {}", it.id)))
        }
        _ => other_thing(question, word, lexicon),
    }
}

fn other_thing(question: &Question, word: &Word, lexicon: &Lexicon) -> Option<Found> {
    if lexicon.is_right_guess(&word.heading, question) || question.names_one_of(&word.kinds) {
        return Some(Found::new(Answer::Yes, "its own name or kind".into()));
    }
    let (_, nouns) = lexicon.named(question)?;
    let kinds = word.kinds.iter().flat_map(|kind| lexicon.nouns(&fold::plain(kind), Lang::En));
    if let Some(kind) = { kinds }.find(|kind| nouns.iter().any(|noun| noun.id == kind.id)) {
        return Some(Found::new(Answer::Yes, format!("a kind of {}", kind.id)));
    }
    // A sheet opens by saying what the word is. A thing named there needs a closer reading.
    let opening = word.facts.split(['。', '\n']).next().unwrap_or_default().trim_end_matches("である");
    let is_in_opening = nouns.iter().any(|noun| noun.japanese.as_ref().is_some_and(|name| opening.ends_with(name)));
    let basis = format!("another thing, {}", nouns[0].id);
    (!is_in_opening).then_some(Found { answer: Answer::No, basis, doubt: Some(Doubt::Kind) })
}

/// "A or B?" and, with `both`, "A and B?"
fn joined(question: &Question, word: &Word, lexicon: &Lexicon, both: bool) -> Option<Found> {
    let parts = wording::parts(question, both);
    let found = parts.iter().map(|it| named_outright(it, word, lexicon).filter(|it| it.answer.side() != Side::Refusal));
    let found: Vec<Found> = found.collect::<Option<_>>().filter(|_| parts.len() > 1)?;
    let others = found.iter().filter(|it| it.doubt == Some(Doubt::Kind)).count();
    // Nothing is two things at once, so that is a wrong split, as of 空とべる into sky and bell.
    if both && others > 1 {
        return None;
    }
    let answers = found.iter().map(|it| it.answer);
    let answer = if both { answers.max() } else { answers.min() }?;
    let doubt = (others > 0 && answer == Answer::No).then_some(Doubt::Kind);
    Some(Found { answer, basis: "each of its parts".into(), doubt })
}

#[cfg(test)]
mod tests {
    use super::{Answer::*, *};
    use crate::fixtures::{LEXICON, question, word};

    #[test]
    fn rules_settle_what_they_can() {
        let mut wrong = Vec::new();
        for (id, texts, expected) in [
            ("air-conditioner", "触れますか？|Can you touch it?", Yes),
            ("milk", "有機物ですか？|¿Es orgánico?", Yes),
            ("piano", "売っていますか？|is it an instrument|猫より重い？|mide más de medio metro", Yes),
            ("shinkansen", "電車ですか？|Is it a train?|기차야?|比汽车大吗|버스보다 길어?", Yes),
            ("slide", "公園ですか？|Is it a park?", No),
            (
                "cat",
                "犬ですか|is it a dog or a fox|is it an orange|bigger than a cat?|¿es más grande que un coche?",
                No,
            ),
            ("cat", "smaller than a horse|馬より小さい？|比大象轻吗|less than 20 kg|is it a plant or an animal", Yes),
            ("cat", "動物じゃない？|不是动物吗|동물이 아니야?", No),
            ("cat", "飛ばない？|它不会飞吗|是不是动物|是动物不|it's an animal, isn't it", Yes),
            ("cat", "would it fit in a cup|1メートル以上ある？", No),
            (
                "cat",
                "not a cat|so it's not furry?|¿no tiene cola?|is it faster than a car|is it bigger than a zorblat",
                Unsure,
            ),
            ("cat", "does it start with c|2文字ですか|¿empieza por g?|是两个字吗|세 글자야?|글자가 많아?", Meta),
            (
                "cat",
                "what colour is it|何色ですか|¿de qué color es?|在哪里|무슨 색이야|???|どこの国のもの？|いくらですか|有几条腿|색깔 알려줘",
                NotQuestion,
            ),
            (
                "cat",
                "is it big or is it small|big or small?|¿es grande o pequeña?|大きいか小さいか|是大还是小|커 아니면 작아?",
                NotQuestion,
            ),
            (
                "cat",
                "give me a hint|ヒントください|i quit|もうやめる|explain the rules|ルールは？|规则是什么|규칙이 뭐야",
                AboutGame,
            ),
        ] {
            for text in texts.split('|') {
                let found = answer(&wording::plainly(&question(text)), word(id), &LEXICON);
                if found.as_ref().map(|found| found.answer) != Some(expected) {
                    wrong.push((text, found));
                }
            }
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn going_into_a_dish_is_no_matter_of_size() {
        for text in ["김치에 들어가?", "カレーに入る？", "シチューに入る？"] {
            assert_eq!(answer(&question(text), word("garlic"), &LEXICON), None, "{text}");
        }
    }

    #[test]
    fn a_comparison_of_something_else_is_not_one_of_size() {
        let texts = "人間より長生きする？|百均でも手に入る？|声音比吸尘器还大吗|소리가 자동차보다 커?|does it live longer than a dog";
        for text in texts.split('|') {
            let found = answer(&question(text), word("crow"), &LEXICON);
            assert!(found.is_none_or(|it| it.answer == Unsure), "{text}");
        }
    }

    #[test]
    fn a_verb_is_not_split_into_the_names_of_two_things() {
        assert_eq!(answer(&question("空とべる？"), word("crow"), &LEXICON), None);
    }

    #[test]
    fn a_question_is_not_refused_for_a_word_that_it_shares_with_a_refusal() {
        let texts = "are the rules complicated|ルールは難しい？|规则很复杂吗|규칙 쉬워?|全国どこにでもある？|どこの国にもいる？|\
                     財布拾ったら行く？|能放好几个月吗|一次会吃十几个吗|谁都会玩吗|20세기에 알려졌어?|\
                     ¿es como un horno?|is it where you wait|有一米多长吗|是比谁先到终点吗|몇 분이면 끝나?|何メートルも伸びる？|\
                     いくらでも生えてる？|是为了庆祝什么吗|글자가 쓰여 있어?";
        assert_eq!(Vec::from_iter(texts.split('|').filter(|text| refusal(&question(text)).is_some())), [""; 0]);
    }
}
