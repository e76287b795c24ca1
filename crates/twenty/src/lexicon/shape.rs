//! What a question's shape shows, whatever the word: that it names one thing, or asks of size or material.

use std::sync::LazyLock;

use dohyo_game::{Lang, toml_file};
use serde::Deserialize;

use super::{Lexicon, MOST_NAME_WORDS};
use crate::{
    Answer, Cues, Heading, Question, Side, Word,
    embedded::{
        by_rule,
        phrasebook::{Meaning, PHRASEBOOK},
        quantity,
    },
    text::{Keywords, fold, grammar},
};

/// Traits so wide that nobody takes a yes to one for a win.
const BROADEST_KINDS: [&str; 12] = [
    "living",
    "non-living",
    "animal",
    "plant",
    "mineral",
    "food",
    "object",
    "man-made",
    "natural",
    "place",
    "organic",
    "inorganic",
];

const MOST_LETTERS: usize = 32;
const MOST_WIDE_LETTERS: usize = 12;

impl Lexicon {
    /// Whether it is known names side by side. Two may be a compound, as in "a school bus", if an article says so.
    fn is_a_list(&self, text: &str, lang: Lang, has_article: bool) -> bool {
        let is_known = |part: &str| !self.nouns(part, lang).is_empty();
        if matches!(lang, Lang::En | Lang::Es) {
            return text.split([' ', '-']).filter(|part| is_known(part)).count() > 1 + usize::from(has_article);
        }
        let known_letters =
            text.chars().filter(|&letter| fold::is_han(letter) && is_known(letter.encode_utf8(&mut [0; 4])));
        let is_joined = |(at, joint): (usize, &str)| is_known(&text[..at]) && is_known(&text[at + joint.len()..]);
        known_letters.count() > 2
            || text.match_indices(['か', 'と', 'や', '・', '和', '跟', '랑', '와', '과', '나']).any(is_joined)
    }

    /// The text of a question that puts forward one thing, and does nothing else.
    pub fn one_thing_named(&self, question: &Question) -> Option<String> {
        if let Some((core, _)) = self.named(question) {
            return Some(question.as_typed(core));
        }
        let (whole, core) = question.innermost()?;
        let text = fold::without_article(whole);
        let most_letters = if text.chars().all(|it| it < '\u{250}') { MOST_LETTERS } else { MOST_WIDE_LETTERS };
        let most_words = if core.framed_in.is_some() || text != whole { MOST_NAME_WORDS } else { 2 };
        let is_one_name = text.chars().count() <= most_letters
            && text.split([' ', '-', '・']).count() <= most_words
            && text.chars().all(|letter| letter.is_alphanumeric() || " -'・".contains(letter))
            && text.contains(char::is_alphabetic)
            && !self.is_a_list(text, question.lang, text != whole)
            && ![question.lang, Lang::En].iter().any(|&lang| grammar::of(lang).not_a_name.finds(text));
        is_one_name.then(|| question.as_typed(core))
    }

    /// Like [`Lexicon::one_thing_named`], but only where the thing is plainly a noun: not "Is it big?"
    pub(crate) fn noun_named(&self, question: &Question) -> Option<String> {
        let (name, grammar) = (self.one_thing_named(question)?, question.grammar());
        let has_noun_frame = || question.cores().any(|(text, _)| grammar.noun.finds(text));
        let is_noun = match PHRASEBOOK.exact(question) {
            // An article tells "an orange" from "orange".
            Some(Meaning::Trait(it)) if !it.is_kind => {
                matches!(question.lang, Lang::En | Lang::Es) && has_noun_frame() && self.named(question).is_some()
            }
            Some(Meaning::Refusal(_)) => false,
            Some(Meaning::Trait(it)) if BROADEST_KINDS.contains(&&*it.id) => false,
            // Two kanji may be an adjective, as 人気 is, but not if they are a kind of thing, as 楽器 is.
            Some(Meaning::Trait(_)) if question.lang == Lang::Ja && name.ends_with(fold::is_han) => true,
            _ => self.named(question).is_some() || (has_noun_frame() && !grammar.vague.finds(question.innermost()?.0)),
        };
        is_noun.then_some(name)
    }

    /// The answer to a guess that did not win, for when no model can be asked. `None` if the question is no guess.
    pub fn answer_to_wrong_guess(&self, word: &Word, question: &Question) -> Option<Answer> {
        let positive = self.as_positive_guess(question);
        let question = positive.as_ref().unwrap_or(question);
        let is_known = self.named(question).is_some();
        let is_bare = question.cores().count() == 1 && PHRASEBOOK.exact(question).is_none();
        let name =
            self.noun_named(question).or_else(|| self.one_thing_named(question).filter(|_| is_bare || is_known))?;
        let opening = word.facts.split(['。', '.', '\n']).next().unwrap_or_default();
        let by_rule = by_rule::answer(question, word, self).map(|found| found.answer);
        match PHRASEBOOK.exact(question) {
            // "Is it a mammal?" is a question, which only a stored trait could answer.
            Some(_) if !is_known || by_rule.is_none() => by_rule.filter(|it| it.is_one_of_five()),
            _ if fold::name_key(opening).ends_with(&fold::name_key(&name)) => Some(Answer::ProbablyYes),
            _ => by_rule.or(Some(Answer::No)).filter(|it| it.is_one_of_five()),
        }
    }

    /// The name to say is not the answer, lest a player take "yes" for a win.
    pub fn not_the_answer(&self, word: &Heading, question: &Question, answer: Answer) -> Option<String> {
        if answer.side() != Side::Yes || answer == Answer::Correct {
            return None;
        }
        let kind = || {
            let (text, core) = question.innermost()?;
            let span = question.grammar().kind_of.pick(text)?;
            let core = crate::text::Core { range: core.range.start + span.start..core.range.start + span.end, ..*core };
            (!self.nouns(&text[span], question.lang).is_empty()).then(|| question.as_typed(&core))
        };
        let name = kind().or_else(|| self.noun_named(question))?;
        // An unknown name with the word's own in it may be a right guess in a frame that the grammar lacks.
        let (key, is_known) = (fold::name_key(&name), self.named(question).is_some());
        let is_own = |own: String| key == own || (!is_known && key.contains(&own));
        let may_be_right =
            word.all_names().any(|(_, own)| is_own(fold::name_key(own))) || self.is_right_guess(word, question);
        (!may_be_right).then_some(name)
    }

    pub fn cues(&self, question: &Question) -> Cues {
        Cues {
            names_one_thing: self.one_thing_named(question).is_some(),
            size_or_material: is_of_size_or_material(question),
        }
    }
}

#[derive(Deserialize)]
struct Topics {
    traits: Vec<String>,
    size: Vec<String>,
    material: Vec<String>,
}

fn is_of_size_or_material(question: &Question) -> bool {
    static TOPICS: LazyLock<(Keywords, Vec<String>)> = LazyLock::new(|| {
        let topics = toml_file::parse::<Topics>(include_str!("../../../../content/twenty/topics.toml"));
        let Topics { traits, size, material } = topics.expect("the shipped topics are valid");
        (Keywords::new(size.iter().chain(&material)), traits)
    });
    let ((words, traits), text) = (&*TOPICS, question.plain());
    match PHRASEBOOK.exact(question) {
        Some(meaning) => traits.iter().any(|id| id == meaning.id()),
        None => {
            let is_comparison = question.lang == Lang::Zh && question.grammar().than.finds(text);
            is_comparison || words.occur_in(question) || quantity::find(text).is_some()
        }
    }
}
