//! Every shipped phrasing, to be found exactly or by the letters that it shares with a question.

use std::{
    collections::{HashMap, HashSet},
    sync::{LazyLock, OnceLock},
};

use dohyo_game::Lang;

use super::quantity;
use crate::{
    Answer, Question,
    catalogue::{TRAITS, Trait, UTTERANCES},
    text::fold,
};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    Trait(&'static Trait),
    Refusal(Answer),
}

impl Meaning {
    pub(crate) fn id(self) -> &'static str {
        match self {
            Meaning::Trait(it) => &it.id,
            Meaning::Refusal(answer) => answer.name(),
        }
    }
}

pub(crate) struct Phrasing {
    pub text: &'static str,
    pub lang: Lang,
    pub meaning: Meaning,
}

/// What a phrasing must have in common with a question before their likeness means anything.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Guards {
    pub is_negated: bool,
    pub numbers: Vec<u64>,
}

impl Guards {
    pub(crate) fn of(question: &Question) -> Guards {
        Guards { is_negated: super::wording::is_negated(question), numbers: quantity::counts(question) }
    }
}

pub(crate) struct Phrasebook {
    pub phrasings: Vec<Phrasing>,
    exact: [OnceLock<HashMap<String, Option<Meaning>>>; 5],
    letters: [OnceLock<LetterIndex>; 5],
}

pub(crate) static PHRASEBOOK: LazyLock<Phrasebook> = LazyLock::new(|| {
    let traits = TRAITS.iter().map(|it| (Meaning::Trait(it), &it.phrasings));
    let refusals = UTTERANCES.iter().map(|(answer, texts)| (Meaning::Refusal(*answer), texts));
    let mut phrasings = Vec::new();
    for (meaning, by_lang) in traits.chain(refusals) {
        for (&lang, texts) in by_lang {
            phrasings.extend(texts.iter().map(|text| Phrasing { text, lang, meaning }));
        }
    }
    Phrasebook { phrasings, exact: Default::default(), letters: Default::default() }
});

impl Phrasebook {
    fn in_lang(&self, lang: Lang) -> impl Iterator<Item = (usize, Meaning, Question)> {
        let own = self.phrasings.iter().enumerate().filter(move |(_, it)| it.lang == lang);
        own.map(move |(at, it)| (at, it.meaning, super::wording::plainly(&Question::of_any_length(it.text, lang))))
    }

    /// The meaning of the phrasing that is the same as the question once the frames of both are off.
    pub(crate) fn exact(&self, question: &Question) -> Option<Meaning> {
        let by_key = self.exact[question.lang as usize].get_or_init(|| {
            let mut by_key: HashMap<String, Option<Meaning>> = HashMap::new();
            for (_, meaning, phrasing) in self.in_lang(question.lang) {
                // What is left of "I give up" or "thanks" could mean anything.
                let depth = if matches!(meaning, Meaning::Trait(_)) { usize::MAX } else { 1 };
                for key in phrasing.cores().take(depth).map(|(text, _)| fold::key_of_plain(text)) {
                    let shared = by_key.entry(key).or_insert(Some(meaning));
                    *shared = shared.filter(|earlier| earlier.id() == meaning.id());
                }
            }
            by_key
        });
        question.cores().find_map(|(text, _)| *by_key.get(&fold::key_of_plain(text))?)
    }

    pub(crate) fn letters(&self, lang: Lang) -> &LetterIndex {
        self.letters[lang as usize].get_or_init(|| LetterIndex::new(self.in_lang(lang)))
    }
}

/// Short runs of letters. They survive typing slips and inflection, and tell apart words that embeddings blur.
fn pieces(question: &Question) -> HashSet<String> {
    use unicode_normalization::UnicodeNormalization;
    let text = question.innermost().map_or("", |(text, _)| fold::without_article(text));
    let mut pieces = HashSet::new();
    for word in text.split(fold::is_mark).filter(|word| !word.is_empty()) {
        let (letters, lengths): (Vec<char>, _) = match question.lang {
            Lang::En | Lang::Es => (format!(" {word} ").chars().collect(), 4..=4),
            // A Korean ending changes a syllable's last letter, so syllables are taken apart.
            Lang::Ko => (format!(" {word}").nfd().collect(), 4..=4),
            Lang::Ja | Lang::Zh => (word.chars().map(fold::to_hiragana).collect(), 1..=2),
        };
        let runs = lengths.flat_map(|length| letters.windows(length.min(letters.len())));
        pieces.extend(runs.filter(|run| !matches!(run, [one] if fold::is_kana(*one))).map(String::from_iter));
    }
    pieces
}

pub(crate) struct Indexed {
    /// Its place among all phrasings.
    pub at: usize,
    pub guards: Guards,
    pieces: HashSet<String>,
    norm: f32,
}

pub(crate) struct LetterIndex {
    pub phrasings: Vec<Indexed>,
    /// The meanings that use each piece. A rarer piece says more.
    users: HashMap<String, HashSet<&'static str>>,
}

/// A question's pieces, with their weights.
pub(crate) struct Weighed(Vec<(String, f32)>);

impl LetterIndex {
    fn new(phrasings: impl Iterator<Item = (usize, Meaning, Question)>) -> LetterIndex {
        let mut index = LetterIndex { phrasings: Vec::new(), users: HashMap::new() };
        for (at, meaning, phrasing) in phrasings {
            let pieces = pieces(&phrasing);
            for piece in &pieces {
                index.users.entry(piece.clone()).or_default().insert(meaning.id());
            }
            index.phrasings.push(Indexed { at, guards: Guards::of(&phrasing), pieces, norm: 0.0 });
        }
        for at in 0..index.phrasings.len() {
            index.phrasings[at].norm =
                index.phrasings[at].pieces.iter().map(|piece| index.weight(piece)).sum::<f32>().sqrt();
        }
        index
    }

    fn weight(&self, piece: &str) -> f32 {
        let users = self.users.get(piece).map_or(0, HashSet::len);
        (TRAITS.len() as f32 / (1 + users) as f32).ln().max(0.0).powi(2)
    }

    pub(crate) fn weigh(&self, question: &Question) -> Weighed {
        let mut pieces = Vec::from_iter(pieces(question));
        // Sums must not depend on a hash order.
        pieces.sort();
        Weighed(
            pieces
                .into_iter()
                .map(|piece| (self.weight(&piece), piece))
                .map(|(weight, piece)| (piece, weight))
                .collect(),
        )
    }

    /// The share of the question that some phrasing of this meaning accounts for.
    pub(crate) fn coverage(&self, question: &Weighed, meaning: Meaning) -> f32 {
        let is_used = |piece: &str| self.users.get(piece).is_some_and(|users| users.contains(meaning.id()));
        question.sum(is_used) / question.sum(|_| true).max(f32::EPSILON)
    }
}

impl Weighed {
    fn sum(&self, counts: impl Fn(&str) -> bool) -> f32 {
        self.0.iter().filter(|(piece, _)| counts(piece)).map(|(_, weight)| weight).sum()
    }

    pub(crate) fn cosine(&self, phrasing: &Indexed) -> f32 {
        self.sum(|piece| phrasing.pieces.contains(piece))
            / (self.sum(|_| true).sqrt() * phrasing.norm).max(f32::EPSILON)
    }
}
