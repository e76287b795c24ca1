//! From eight probabilities to one answer.

use std::{fmt, str::FromStr};

use dohyo_game::labels::label_in;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case", try_from = "String")]
pub enum Answer {
    Yes,
    ProbablyYes,
    Neither,
    ProbablyNo,
    No,
    Correct,
    Meta,
    NotQuestion,
    AboutGame,
    Chitchat,
    /// The embedded answerer declines.
    Unsure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Yes,
    Neither,
    No,
    Refusal,
    Unsure,
}

impl Answer {
    pub const FIVE: [Answer; 5] = [Answer::Yes, Answer::ProbablyYes, Answer::Neither, Answer::ProbablyNo, Answer::No];

    /// In the order of the variants.
    pub const NAMED: [(&str, Answer); 11] = [
        ("yes", Answer::Yes),
        ("probably_yes", Answer::ProbablyYes),
        ("neither", Answer::Neither),
        ("probably_no", Answer::ProbablyNo),
        ("no", Answer::No),
        ("correct", Answer::Correct),
        ("meta", Answer::Meta),
        ("not_question", Answer::NotQuestion),
        ("about_game", Answer::AboutGame),
        ("chitchat", Answer::Chitchat),
        ("unsure", Answer::Unsure),
    ];

    pub fn name(self) -> &'static str {
        Answer::NAMED[self as usize].0
    }

    pub fn side(self) -> Side {
        match self {
            Answer::Yes | Answer::ProbablyYes | Answer::Correct => Side::Yes,
            Answer::Neither => Side::Neither,
            Answer::ProbablyNo | Answer::No => Side::No,
            Answer::Meta | Answer::NotQuestion | Answer::AboutGame | Answer::Chitchat => Side::Refusal,
            Answer::Unsure => Side::Unsure,
        }
    }

    pub fn uses_a_turn(self) -> bool {
        !matches!(self.side(), Side::Refusal | Side::Unsure)
    }

    pub fn is_one_of_five(self) -> bool {
        Answer::FIVE.contains(&self)
    }

    /// The answer to the negated question.
    pub(crate) fn reversed(self) -> Answer {
        Answer::FIVE.iter().position(|&it| it == self).map_or(self, |at| Answer::FIVE[4 - at])
    }

    /// One step less sure.
    pub(crate) fn softened(self) -> Answer {
        match self {
            Answer::Yes => Answer::ProbablyYes,
            Answer::No => Answer::ProbablyNo,
            other => other,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Takes its name, or its wording in any of the five languages.
impl FromStr for Answer {
    type Err = String;

    fn from_str(text: &str) -> Result<Answer, String> {
        label_in(text, &Answer::NAMED)
    }
}

impl TryFrom<String> for Answer {
    type Error = String;

    fn try_from(text: String) -> Result<Answer, String> {
        text.parse()
    }
}

/// All that an answerer can say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Probabilities {
    pub yes: f64,
    pub neither: f64,
    pub guess: f64,
    pub meta: f64,
    pub not_question: f64,
    pub about_game: f64,
    pub chitchat: f64,
    pub other_thing: f64,
    /// The answerer would rather not say.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub declined: bool,
}

impl Probabilities {
    pub const NAMES: [&str; 8] =
        ["yes", "neither", "guess", "meta", "not_question", "about_game", "chitchat", "other_thing"];

    /// Asks `value` for each name, and fails if one is missing or no probability.
    pub fn read(value: impl Fn(&str) -> Option<f64>) -> Result<Probabilities, String> {
        let checked = |name: &str| {
            value(name)
                .filter(|it| (0.0..=1.0).contains(it))
                .ok_or_else(|| format!("the reply has no probability for `{name}`"))
        };
        let [yes, neither, guess, meta, not_question, about_game, chitchat, other_thing] =
            Probabilities::NAMES.map(checked);
        Ok(Probabilities {
            yes: yes?,
            neither: neither?,
            guess: guess?,
            meta: meta?,
            not_question: not_question?,
            about_game: about_game?,
            chitchat: chitchat?,
            other_thing: other_thing?,
            declined: false,
        })
    }

    /// Numbers that give `answer` under the default thresholds, with room on either side.
    pub(crate) fn meaning(answer: Answer) -> Probabilities {
        let even = Probabilities { yes: 0.5, ..Probabilities::default() };
        match answer {
            Answer::Yes => Probabilities { yes: 0.98, ..even },
            Answer::ProbablyYes => Probabilities { yes: 0.75, ..even },
            Answer::Neither => Probabilities { neither: 0.95, ..even },
            Answer::ProbablyNo => Probabilities { yes: 0.25, ..even },
            Answer::No => Probabilities { yes: 0.02, ..even },
            Answer::Correct => Probabilities { yes: 0.98, guess: 0.98, ..even },
            Answer::Meta => Probabilities { meta: 0.95, ..even },
            Answer::NotQuestion => Probabilities { not_question: 0.95, ..even },
            Answer::AboutGame => Probabilities { about_game: 0.95, ..even },
            Answer::Chitchat => Probabilities { chitchat: 0.95, ..even },
            Answer::Unsure => Probabilities { declined: true, ..even },
        }
    }
}

/// What code, not a model, has seen in a question's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cues {
    pub names_one_thing: bool,
    pub size_or_material: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    pub guess: f64,
    pub refusal: f64,
    pub other_thing: f64,
    /// Naming another thing means no only while `yes` is at most this.
    pub other_thing_yes: f64,
    pub yes: f64,
    pub no: f64,
    pub neither: f64,
    pub neither_size_material: f64,
    pub probably_yes: f64,
    pub probably_no: f64,
    /// A `guess` from here up that did not match by name is kept as a candidate alias.
    pub candidate_alias: f64,
}

impl Default for Thresholds {
    fn default() -> Thresholds {
        Thresholds {
            guess: 0.8,
            refusal: 0.5,
            other_thing: 0.4,
            other_thing_yes: 0.7,
            yes: 0.9,
            no: 0.1,
            neither: 0.4,
            neither_size_material: 0.8,
            probably_yes: 0.6,
            probably_no: 0.4,
            candidate_alias: 0.5,
        }
    }
}

impl Thresholds {
    pub fn by_name(&mut self) -> [(&'static str, &mut f64); 11] {
        [
            ("guess", &mut self.guess),
            ("refusal", &mut self.refusal),
            ("other_thing", &mut self.other_thing),
            ("other_thing_yes", &mut self.other_thing_yes),
            ("yes", &mut self.yes),
            ("no", &mut self.no),
            ("neither", &mut self.neither),
            ("neither_size_material", &mut self.neither_size_material),
            ("probably_yes", &mut self.probably_yes),
            ("probably_no", &mut self.probably_no),
            ("candidate_alias", &mut self.candidate_alias),
        ]
    }

    /// These thresholds with some changed.
    pub fn with<'a>(mut self, changes: impl IntoIterator<Item = (&'a str, f64)>) -> Result<Thresholds, String> {
        let names = self.by_name().map(|(name, _)| name).join(", ");
        for (name, value) in changes {
            let slot = self.by_name().into_iter().find(|(known, _)| *known == name);
            let (_, slot) = slot.ok_or_else(|| format!("there is no threshold `{name}`; they are {names}"))?;
            if !(0.0..=1.0).contains(&value) {
                return Err(format!("the threshold `{name}` must be from 0 to 1"));
            }
            *slot = value;
        }
        if self.is_ordered() {
            Ok(self)
        } else {
            Err("thresholds must keep no ≤ probably_no < probably_yes ≤ yes".into())
        }
    }

    pub(crate) fn is_ordered(&self) -> bool {
        self.no <= self.probably_no && self.probably_no < self.probably_yes && self.probably_yes <= self.yes
    }

    pub fn decide(&self, given: &Probabilities, cues: Cues) -> Answer {
        let refusals = [
            (Answer::Chitchat, given.chitchat),
            (Answer::NotQuestion, given.not_question),
            (Answer::AboutGame, given.about_game),
            (Answer::Meta, given.meta),
        ];
        // Of equal ones this is the last, which has the most helpful reply.
        let refusal = refusals.into_iter().filter(|(_, it)| *it >= self.refusal).max_by(|a, b| a.1.total_cmp(&b.1));
        let neither = if cues.size_or_material { self.neither_size_material } else { self.neither };
        match (given.yes, refusal) {
            _ if given.declined => Answer::Unsure,
            _ if given.guess >= self.guess && cues.names_one_thing => Answer::Correct,
            (_, Some((refusal, _))) => refusal,
            (p, _) if given.other_thing >= self.other_thing && p <= self.other_thing_yes => Answer::No,
            (p, _) if p >= self.yes => Answer::Yes,
            (p, _) if p <= self.no => Answer::No,
            _ if given.neither >= neither => Answer::Neither,
            (p, _) if p >= self.probably_yes => Answer::ProbablyYes,
            (p, _) if p <= self.probably_no => Answer::ProbablyNo,
            _ => Answer::Neither,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Answer::*, *};

    #[test]
    fn the_steps_apply_in_order_and_include_their_bounds() {
        let plain = Cues::default();
        let named = Cues { names_one_thing: true, ..plain };
        let size = Cues { size_or_material: true, ..plain };
        for (given, cues, expected) in [
            (&[("guess", 0.8), ("meta", 0.9)][..], named, Correct),
            (&[("guess", 0.99)], plain, No),
            (&[("guess", 0.79), ("yes", 0.9)], named, Yes),
            (&[("meta", 0.5), ("yes", 1.0)], plain, Meta),
            (&[("not_question", 0.6), ("about_game", 0.9)], plain, AboutGame),
            (&[("other_thing", 0.4), ("yes", 0.7)], plain, No),
            (&[("other_thing", 0.9), ("yes", 0.71)], plain, ProbablyYes),
            (&[("yes", 0.9), ("neither", 1.0)], plain, Yes),
            (&[("yes", 0.1), ("neither", 1.0)], plain, No),
            (&[("yes", 0.8), ("neither", 0.4)], plain, Neither),
            (&[("yes", 0.8), ("neither", 0.79)], size, ProbablyYes),
            (&[("yes", 0.8), ("neither", 0.8)], size, Neither),
            (&[("yes", 0.6)], plain, ProbablyYes),
            (&[("yes", 0.4)], plain, ProbablyNo),
            (&[("yes", 0.5)], plain, Neither),
        ] {
            let read = Probabilities::read(|name| Some(given.iter().find(|it| it.0 == name).map_or(0.0, |it| it.1)));
            assert_eq!(Thresholds::default().decide(&read.unwrap(), cues), expected, "{given:?}");
        }
    }

    #[test]
    fn every_answer_survives_being_put_as_numbers() {
        for (_, answer) in Answer::NAMED {
            let cues = Cues { names_one_thing: true, size_or_material: true };
            assert_eq!(Thresholds::default().decide(&Probabilities::meaning(answer), cues), answer);
            assert_eq!(serde_json::to_value(answer).unwrap(), answer.name());
        }
    }
}
