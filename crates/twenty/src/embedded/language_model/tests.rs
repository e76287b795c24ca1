//! A scripted model stands for the real one, whose accuracy is measured with `dohyo twenty eval`.

use std::{
    pin::pin,
    task::{Context, Poll, Waker},
};

use super::*;
use crate::{
    Side,
    embedded::Inference,
    fixtures::{LEXICON, question, word},
};

/// Gives the score of the first line whose text is in the prompt, for yes and for sameness alike.
struct Script(&'static [(&'static str, f32)]);

#[async_trait]
impl LanguageModel for Script {
    async fn read(&self, context: &[String], endings: &[String]) -> Result<Vec<Scores>, String> {
        let scores = |ending: &String| {
            let prompt = context[1..].concat() + ending;
            let score = self.0.iter().find(|(text, _)| prompt.contains(text)).map_or(0.0, |line| line.1);
            Scores { yes: score, neither: 0.0, refusal: (0.0, Answer::Chitchat), same: score, measures: [score; 4] }
        };
        Ok(endings.iter().map(scores).collect())
    }

    async fn precedents(&self, _: &[String], ending: &str) -> Result<Precedents, String> {
        let known = [
            ("walk on", "y place; n"),
            ("walking", "= walks"),
            ("lug", "y handheld; n"),
            ("なつく", "Is it tame? | なつく？ | m"),
        ];
        let list = known.iter().find(|(text, _)| ending.contains(text));
        Ok(Precedents::of(&[list.map_or((0.6, "m"), |it| (0.9, it.1))], |_, _| 1.0))
    }

    async fn neighbours(&self, _: &[String], ending: &str) -> Result<Neighbours, String> {
        Ok(Neighbours::of(&values::of(word(if ending.contains("viaduct") { "bridge" } else { "dog" }))))
    }

    async fn write_question(&self, context: &[String], ending: &str) -> Result<Option<String>, String> {
        let known = [
            ("Thing: dragon\nJapanese: 角ある?", " Does it have horns"),
            ("Korean: 발이 넷 달렸나?", " Does it have four legs"),
            ("Thing: dragon\nKorean: 무서워?", " is it a dragon"),
            ("Thing: dragon\nSpanish: es una hidra?", " is it a winged serpent"),
            ("Thing: unknown\nSpanish: es una hidra?", " is it a hydra"),
        ];
        let prompt = context.concat() + ending;
        Ok(known.iter().find(|(text, _)| prompt.contains(text)).map(|it| it.1.to_owned()))
    }
}

/// Finds every question most like one trait.
struct AlwaysLike(&'static str);

#[async_trait]
impl Semantics for AlwaysLike {
    async fn likeness_to_phrasings(&self, _: &str) -> Result<Vec<f32>, String> {
        Ok(PHRASEBOOK.phrasings.iter().map(|it| if it.meaning.id() == self.0 { 0.85 } else { 0.0 }).collect())
    }

    async fn likeness(&self, _: &str, _: &[&str]) -> Result<Vec<f32>, String> {
        Err("only the light answerer asks this".into())
    }

    async fn infer(&self, _: &str, _: &str) -> Result<Inference, String> {
        Err("only the light answerer asks this".into())
    }
}

fn at_once<T>(work: impl Future<Output = Result<T, String>>) -> T {
    let Poll::Ready(outcome) = pin!(work).poll(&mut Context::from_waker(Waker::noop())) else { panic!("it waits") };
    outcome.unwrap()
}

fn answer(word: &Word, text: &str, own_rules: &[HouseRule], script: &'static [(&str, f32)]) -> Answer {
    let (question, rules) = (question(text), HouseRules::with(own_rules));
    let given = at_once(Inquiry::new(&question, word, &LEXICON, &rules).answer(&AlwaysLike("walks"), &Script(script)));
    Thresholds::default().decide(&given.probabilities, LEXICON.cues(&question))
}

fn side(word: &Word, text: &str, script: &'static [(&str, f32)]) -> Side {
    answer(word, text, &[], script).side()
}

fn shiba() -> Word {
    Word::parse("facts = '日本の犬種。'\nnames.ja = '柴犬'", "shiba").unwrap()
}

#[test]
fn a_similar_trait_counts_only_if_it_means_the_same() {
    assert_eq!(side(word("bridge"), "can you walk on it", &[("walk on", 0.2)]), Side::Yes);
    assert_eq!(side(word("bridge"), "does it go walking about", &[("walking", 0.2)]), Side::No);
}

#[test]
fn precedents_answer_from_the_traits_where_the_model_is_in_doubt() {
    let lug = |word: &Word, script| side(word, "could I lug it around", script);
    assert_eq!([lug(word("apple"), &[("lug", -0.3)]), lug(word("bridge"), &[("lug", 0.3)])], [Side::Yes, Side::No]);
    let with_few_traits = Word::parse("facts = 'A nut.'\nnames.en = 'pecan'\ntraits.yes = ['food']", "pecan").unwrap();
    assert_eq!(lug(&with_few_traits, &[("lug", 0.3)]), Side::Yes);
}

#[test]
fn a_word_with_only_a_name_takes_after_the_shipped_words_that_it_resembles() {
    let walk = |name| side(&Word::without_sheet(name, Lang::En), "can you walk on it", &[]);
    assert_eq!([walk("viaduct"), walk("pug")], [Side::Yes, Side::No]);
}

#[test]
fn a_question_in_another_language_is_also_asked_as_its_nearest_precedent_in_english() {
    assert_eq!(side(&shiba(), "飼い主になつく？", &[("is it tame", 1.0), ("なつく", -0.1)]), Side::Yes);
    assert_eq!(side(&shiba(), "飼い主になつく？", &[("is it tame", -1.0), ("なつく", -0.1)]), Side::No);
}

fn dragon() -> Word {
    Word::parse("facts = 'It breathes fire.'\nnames = {en = 'dragon', es = 'dragón', ko = '드래곤'}", "dragon").unwrap()
}

#[test]
fn only_a_doubtful_question_is_translated() {
    assert_eq!(side(&dragon(), "角ある？", &[("have horns", 1.0), ("角", -0.3)]), Side::Yes);
    assert_eq!(side(&dragon(), "角ある？", &[("have horns", -1.0), ("角", 0.1)]), Side::No);
    assert_eq!(side(&dragon(), "角ある？", &[("have horns", 3.0), ("角", -1.0)]), Side::No);
}

#[test]
fn a_stored_trait_answers_a_translation_that_is_its_phrasing() {
    let ask = |id| side(word(id), "발이 넷 달렸나?", &[("four legs", 2.0), ("넷", 0.2)]);
    assert_eq!([ask("penguin"), ask("dog")], [Side::No, Side::Yes]);
}

#[test]
fn a_translation_cannot_turn_a_question_into_the_right_guess() {
    assert_eq!(side(&dragon(), "무서워?", &[("is it a dragon", 1.5), ("무서워", -0.4)]), Side::No);
    assert_eq!(side(&dragon(), "¿Es una hidra?", &[("serpent", 1.5), ("hydra", -1.0), ("hidra", 0.1)]), Side::No);
}

#[test]
fn every_language_has_its_examples_of_translation() {
    assert_eq!(at_once(async { Ok(prepare_translation(&Lang::ALL, &Script(&[])).await) }), Ok(()));
}

#[test]
fn a_word_without_measures_is_compared_by_their_estimate() {
    assert_eq!(side(&shiba(), "is it bigger than a bus", &[("Length:", 3.5), ("bus", 0.3)]), Side::No);
    assert_eq!(side(&shiba(), "is it bigger than a bus", &[("Length:", 9.0), ("bus", -0.3)]), Side::Yes);
    assert_eq!(side(&shiba(), "is it louder than a bus", &[("Length:", 3.5), ("bus", 0.3)]), Side::Yes);
}

#[test]
fn the_model_says_whether_an_added_word_is_a_kind_of_a_known_thing() {
    assert_eq!(side(&shiba(), "Is it a dog?", &[("dog", 1.0)]), Side::Yes);
    assert_eq!(side(&shiba(), "Is it a dog or a fox?", &[("dog", 1.0)]), Side::Yes);
    assert_eq!(side(&shiba(), "Is it a fox?", &[("fox", -0.3)]), Side::No);
    assert_eq!(side(&shiba(), "飛ばない？", &[("飛", -0.9), ("fly", -0.9)]), Side::Yes);
}

#[test]
fn a_changed_sheet_outranks_the_traits_that_it_speaks_of_and_no_others() {
    let mut cat = Word { facts: format!("{}\nThis one has wings.", word("cat").facts), ..word("cat").clone() };
    cat.follow(word("cat"));
    assert_eq!(
        side(&cat, "Can it fly?", &[("this thing\nFacts: This one has wings.<", 0.6), ("cat", -1.2)]),
        Side::Yes
    );
    assert_eq!(answer(&cat, "Is it an animal?", &[], &[("animal", -0.6)]), Answer::Yes);
}

#[test]
fn an_operators_rule_outranks_traits_within_its_scope() {
    let rule = [HouseRule { id: "x".into(), text: "Jumping counts.".into(), naming: false, words: vec!["fly".into()] }];
    let script = &[("Jumping counts", 0.4), ("", -0.8)];
    assert_eq!(answer(word("cat"), "Can it fly?", &rule, script).side(), Side::Yes);
    assert_eq!(answer(word("cat"), "Can it fly?", &rule, &[("", 0.6)]).side(), Side::Yes);
    assert_eq!(answer(word("cat"), "Does it have wings?", &rule, script), Answer::No);
}

#[test]
fn a_rule_turns_the_things_that_it_names_and_does_not_turn_others() {
    let rule = [HouseRule { id: "x".into(), text: "Cars count as alive.".into(), naming: false, words: vec![] }];
    let script = &[("Facts: this thing count", 0.3), ("rule: Cars", -0.4), ("", -1.3)];
    assert_eq!(answer(word("car"), "Is it alive?", &rule, script), Answer::Yes);
    assert_eq!(answer(word("piano"), "Is it alive?", &rule, script), Answer::No);
    let limousine = Word::parse("kinds = ['car']\nnames.en = 'limousine'", "limousine").unwrap();
    assert_eq!(answer(&limousine, "Is it alive?", &rule, script), Answer::Yes);
    assert_eq!(answer(word("cat"), "Is it alive?", &rule, &[("rule: Cars", 0.2), ("", 1.4)]), Answer::Yes);
}

#[test]
fn an_unknown_name_wins_only_in_a_language_that_the_word_has_no_name_in() {
    assert_eq!(answer(&shiba(), "Is it a shiba inu?", &[], &[("shiba", 1.0)]), Answer::Correct);
    assert_eq!(answer(&shiba(), "Is it a spitz?", &[], &[("Same:", -0.5), ("spitz", 1.0)]), Answer::Yes);
    assert_ne!(answer(word("cat"), "Is it a mouser?", &[], &[("mouser", 1.0)]), Answer::Correct);
}

#[test]
fn a_known_thing_can_be_the_word_under_a_foreign_name() {
    let fox = Word::parse("names.en = 'fox'", "my-fox").unwrap();
    assert_eq!(answer(&fox, "キツネですか？", &[], &[("Same:", -0.9), ("", 0.4)]), Answer::Correct);
    assert_eq!(answer(&fox, "キツネですか？", &[], &[("", -0.4)]), Answer::Unsure);
    assert_ne!(answer(&fox, "オオカミですか？", &[], &[("Same:", -0.9), ("", 0.4)]), Answer::Correct);
}

#[test]
fn a_trait_that_the_model_is_sure_of_is_not_filled_in_as_no_because_similar_words_lack_it() {
    let shell = |script| at_once(with_traits(&shiba(), &["shell"], &Script(script))).traits.get("shell");
    assert_eq!([shell(&[("", 0.96)]), shell(&[("", 0.3)])], [Some(Answer::Neither), Some(Answer::No)]);
}

#[test]
fn filled_traits_do_not_contradict_each_other() {
    let filled = at_once(with_traits(&shiba(), &["hard", "soft"], &Script(&[("soft", 3.5), ("", 2.5)])));
    assert_eq!(["hard", "soft"].map(|id| filled.traits.get(id).unwrap().side()), [Side::No, Side::Yes]);
}

#[test]
fn traits_are_filled_and_a_drafts_doubtful_parts_are_dropped() {
    let model = Script(&[("wolf", -0.5), ("fly", -0.9), ("", 0.9)]);
    let filled = at_once(with_traits(&shiba(), &["animal", "flies"], &model));
    assert_eq!(["animal", "flies"].map(|id| filled.traits.get(id).unwrap().side()), [Side::Yes, Side::No]);
    let draft =
        "kinds = ['dog', 'wolf']\nnames = {ja = '柴犬', en = ['shiba', 'wolf'], es = 'wolf'}\nmeasures.weight_kg = 90";
    let kept = at_once(without_doubtful(Word::parse(draft, "shiba").unwrap(), &shiba(), &model));
    assert_eq!(Vec::from_iter(kept.heading.all_names().map(|(_, name)| name)), ["柴犬", "shiba"]);
    assert_eq!((kept.kinds, kept.heading.measures.weight_kg), (vec!["dog".to_owned()], None));
}
