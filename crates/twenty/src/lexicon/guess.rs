//! Finds a guess however it is put: as a negative, with its kind or an adjective, or after an aside.

use super::{Lexicon, slips};
use crate::{
    Heading, Question, Word,
    embedded::{
        phrasebook::{Meaning, PHRASEBOOK},
        wording,
    },
    text::{Core, fold, grammar::Pattern},
};

/// More than any sentence gives, and a bound on the work that a crafted one can cause.
const MOST_FORMS: usize = 24;
const CLAUSE_ENDS: [char; 10] = ['.', '!', '?', ',', ';', '。', '、', '…', '¿', '—'];

/// A question with some of what surrounds its guess taken off.
struct Form {
    question: Question,
    was_negative: bool,
    had_adjective: bool,
}

fn picked<'a>(question: &'a Question, pattern: &'a Pattern) -> impl Iterator<Item = Question> + 'a {
    question.cores().filter_map(|(text, core)| Some(question.part(core, pattern.pick(text)?)))
}

fn as_guess(name: &Question) -> Question {
    Question::of_any_length(&name.grammar().guess.replace("{}", &name.shown), name.lang)
}

/// "Isn't it X?" as "Is it X?" A Korean name may end in what looks like its particle, so both are tried.
fn without_negation(question: &Question) -> impl Iterator<Item = Question> + '_ {
    picked(question, &question.grammar().negative_guess).flat_map(|name| {
        let shorter = name.shown.strip_suffix(['이', '가', '은', '는']);
        let shorter = shorter.map(|text| as_guess(&Question::of_any_length(text, name.lang)));
        [as_guess(&name)].into_iter().chain(shorter)
    })
}

impl Lexicon {
    fn names_a_thing(&self, question: &Question) -> bool {
        self.named(question).is_some() && PHRASEBOOK.exact(question).is_none()
    }

    /// Whether a clause of an aside puts forward a thing of its own, which would make two guesses in one turn.
    fn is_a_guess_too(&self, clause: &Question) -> bool {
        if wording::is_negated(clause) {
            return clause.shown.ends_with('?') && without_negation(clause).any(|it| self.names_a_thing(&it));
        }
        let is_known = |name: &str| !self.nouns(name, clause.lang).is_empty();
        self.names_a_thing(clause)
            || wording::parts(clause, false).iter().any(|part| self.names_a_thing(part))
            || (clause.plain().contains(' ') && clause.plain().split(' ').all(is_known))
    }

    fn without_aside(&self, question: &Question, (text, core): (&str, &Core)) -> Option<Question> {
        let grammar = question.grammar();
        let span = grammar.last_clause.pick(text)?;
        // The aside is all that came before, with the frames that this core has lost.
        let (aside, clause) = question.split_at(core.range.start + span.start);
        let is_bare = clause.innermost()?.1.framed_in.is_none() && !clause.shown.ends_with('!');
        // "What does it eat? Fish?" goes on with the question before it.
        let continues = grammar.unfinished.finds(aside)
            || (aside.trim_end_matches([' ', '¿']).ends_with('?') && is_bare)
            || aside.split(CLAUSE_ENDS).any(|part| grammar.open.finds(part.trim()));
        let mut clauses = aside.split_inclusive(CLAUSE_ENDS).map(|part| Question::of_any_length(part, question.lang));
        (!continues && !clauses.any(|it| self.is_a_guess_too(&it))).then_some(clause)
    }

    /// The question itself comes first. One that is a known name is left whole, so "red panda" never becomes "panda".
    fn forms(&self, question: &Question) -> Vec<Form> {
        let mut forms = vec![Form { question: question.clone(), was_negative: false, had_adjective: false }];
        let mut next = 0;
        while let Some(&Form { ref question, was_negative, had_adjective }) = forms.get(next) {
            next += 1;
            if self.named(question).is_some() {
                continue;
            }
            let (grammar, form) = (question.grammar(), |question| Form { question, was_negative, had_adjective });
            // The key beside the question mark.
            let mistyped_mark = question.plain().strip_suffix('>').map(|it| Question::of_any_length(it, question.lang));
            let is_one_word =
                || question.cores().any(|(text, _)| slips::is_a_word(&fold::key_of_plain(text), question.lang));
            let plainer: Vec<Form> = (question.cores().filter_map(|core| self.without_aside(question, core)))
                .chain(picked(question, &grammar.with_kind))
                .chain(mistyped_mark)
                .map(form)
                .chain(without_negation(question).map(|it| Form { was_negative: true, ..form(it) }))
                .chain(
                    // A green house is a greenhouse.
                    picked(question, &grammar.with_adjective)
                        .filter(|_| !is_one_word())
                        .map(|it| Form { had_adjective: true, ..form(it) }),
                )
                .collect();
            for form in plainer {
                if forms.len() < MOST_FORMS && forms.iter().all(|it| it.question.folded != form.question.folded) {
                    forms.push(form);
                }
            }
        }
        forms
    }

    pub fn is_right_guess(&self, word: &Heading, question: &Question) -> bool {
        let names_it = |it: &Question| self.is_exact_guess(word, it) || self.is_misspelt_guess(word, it);
        self.forms(question).iter().any(|form| names_it(&form.question))
    }

    /// "Isn't it a fox?" as "Is it a fox?" A model takes the first for a statement, and agrees with it.
    pub fn as_positive_guess(&self, question: &Question) -> Option<Question> {
        let guesses = self.forms(question).into_iter().filter(|it| it.was_negative && !it.had_adjective);
        let guesses: Vec<Question> = guesses.map(|it| it.question).collect();
        if guesses.iter().any(|it| PHRASEBOOK.exact(it).is_some() && self.named(it).is_none()) {
            return None;
        }
        let known = guesses.iter().find(|it| self.named(it).is_some());
        known.or_else(|| guesses.iter().find(|it| self.noun_named(it).is_some())).cloned()
    }

    /// Whether it names a kind that the word belongs to, or a known thing that has none of the word's names.
    /// That never wins, however sure a model is that it is the word.
    pub fn names_something_else(&self, word: &Word, question: &Question) -> bool {
        let is_a_kind = matches!(PHRASEBOOK.exact(question), Some(Meaning::Trait(it)) if it.is_kind);
        let own = word.heading.all_names().flat_map(|(lang, name)| self.spelled(&(fold::name_key(name), Some(lang))));
        let own: Vec<&str> = own.map(|(noun, _)| &*noun.id).collect();
        question.names_one_of(&word.kinds)
            || match self.named(question) {
                Some((_, nouns)) => nouns.iter().all(|noun| !own.contains(&&*noun.id)),
                None => is_a_kind,
            }
    }
}
