//! What is wrong or missing in a bank's words.

use std::collections::{BTreeMap, BTreeSet};

use dohyo_game::Lang;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Answer, Lexicon, ShippedWord, Side, Word, catalogue::TRAITS, text::fold::name_key};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = WordFinding)]
pub struct Finding {
    pub word: String,
    pub kind: &'static str,
    pub detail: String,
}

fn ships_with_name(id: &str, name: &str) -> bool {
    ShippedWord::find(id).is_some_and(|it| it.heading().all_names().any(|(_, own)| name_key(own) == name_key(name)))
}

/// `lexicon` is that of the whole bank.
pub fn check_words<'a>(words: impl IntoIterator<Item = &'a Word>, lexicon: &Lexicon) -> Vec<Finding> {
    let mut findings = Vec::new();
    for word in words {
        let mut find = |kind, detail| findings.push(Finding { word: word.id().to_owned(), kind, detail });
        let missing: Vec<&str> = word.heading.missing_languages().into_iter().map(Lang::code).collect();
        if !missing.is_empty() {
            find("missing_names", format!("has no name in {}", missing.join(", ")));
        }
        if word.facts.is_empty() {
            find("missing_sheet", "has no sheet, so its answers rest on what the answerer knows of its name".into());
        }
        for name in word.heading.all_names().map(|(_, name)| name).collect::<BTreeSet<_>>() {
            // Shipped words that share a name are homonyms, and nothing for an operator to mend.
            let is_known = |other: &str| ships_with_name(word.id(), name) && ships_with_name(other, name);
            let mut others = lexicon.words_named(name);
            others.retain(|id| *id != word.id() && !is_known(id));
            if !others.is_empty() {
                let more = if others.len() > 5 { ", …" } else { "" };
                find(
                    "shared_name",
                    format!(
                        "shares the name {name} with {}{more}; if it is the same thing, give it that id",
                        others[..others.len().min(5)].join(", ")
                    ),
                );
            }
        }
        check_traits(word, &mut find);
    }
    findings
}

fn check_traits(word: &Word, find: &mut impl FnMut(&'static str, String)) {
    let mut answers: BTreeMap<&str, Answer> = BTreeMap::new();
    for (id, answer) in word.traits.all() {
        if answers.insert(id, answer).is_some() {
            find("contradiction", format!("answers the trait {id} twice"));
        }
    }
    let side = |id: &str| answers.get(id).map(|answer| answer.side());
    for it in TRAITS.iter().filter(|it| side(&it.id) == Some(Side::Yes)) {
        for other in it.implies.iter().filter(|other| side(other) == Some(Side::No)) {
            find("contradiction", format!("has the trait {} but not {other}, which that implies", it.id));
        }
        for other in it.excludes.iter().filter(|other| side(other) == Some(Side::Yes)) {
            find("contradiction", format!("has the trait {} and also {other}, which that excludes", it.id));
        }
    }
    let unanswered = TRAITS.iter().filter(|it| answers.remove(it.id.as_str()).is_none()).count();
    if unanswered > 0 {
        find(
            "missing_traits",
            format!(
                "lacks {unanswered} of {} traits, which make the embedded answerer surer; `words fill` adds them",
                TRAITS.len()
            ),
        );
    }
    for id in answers.keys() {
        find("unknown_trait", format!("answers the trait {id}, which the catalogue does not have"));
    }
    if word.traits_are_older_than_sheet() {
        find("old_traits", "has traits that are older than its sheet".into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{LEXICON, WORDS};

    #[test]
    fn the_shipped_words_have_no_fault() {
        assert_eq!(check_words(WORDS.iter(), &LEXICON), []);
        assert!(WORDS.iter().all(|word| word.written_by.as_deref() == Some("model")));
    }

    #[test]
    fn each_kind_of_fault_is_found() {
        let text =
            "facts = 'x'\nnames.en = 'Kitten'\n[traits]\nsheet = 'old'\nyes = ['mammal', 'furry']\nno = ['animal']";
        let findings = check_words([&Word::parse(text, "pet").unwrap()], &LEXICON);
        let kinds: Vec<&str> = findings.iter().map(|it| it.kind).collect();
        assert_eq!(
            kinds,
            ["missing_names", "shared_name", "contradiction", "missing_traits", "unknown_trait", "old_traits"]
        );
    }
}
