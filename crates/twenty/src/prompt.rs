//! What a hosted answerer is sent for one question.

use std::{collections::BTreeMap, sync::LazyLock};

use dohyo_game::{Ask, Form, Lang, RuleError, Seat, Templates, View, fingerprint, reply::object_schema, toml_file};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{ANSWERER, Cues, HouseRules, Probabilities, Question, Word, step};

#[derive(Deserialize)]
struct PromptsFile {
    questions: BTreeMap<String, String>,
    templates: BTreeMap<String, String>,
}

static FILE: LazyLock<PromptsFile> = LazyLock::new(|| {
    toml_file::parse(include_str!("../../../content/twenty/prompts.toml")).expect("the shipped prompts are valid")
});

pub(crate) fn render(name: &str, values: Value) -> Result<String, RuleError> {
    static TEMPLATES: LazyLock<Templates> = LazyLock::new(|| {
        let sources = FILE.templates.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        Templates::new(sources).expect("the shipped prompts are valid")
    });
    TEMPLATES.render(name, &values)
}

/// Room for sixteen short fields, however a model spaces them.
const CHAT_REPLY_TOKENS: u32 = 300;

/// Everything that decides a hosted answer, apart from the model.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    pub state: Value,
    /// Each probability's name, with what to judge.
    pub questions: Vec<(&'static str, String)>,
}

impl Query {
    pub fn new(word: &Word, question: &Question, cues: Cues, rules: &HouseRules) -> Query {
        let mut questions = Probabilities::NAMES.map(|name| (name, FILE.questions[name].clone())).to_vec();
        for rule in rules.concerning(question, cues) {
            questions[0].1 += &format!(" House rule: {}", rule.text.trim());
        }
        let state = json!({
            "secret_word": word.heading.name(Lang::Ja),
            "facts_about_secret_word": word.facts,
            "player_question": question.folded,
        });
        Query { state, questions }
    }

    /// All of its text.
    pub fn text(&self) -> String {
        json!([self.state, self.questions]).to_string()
    }

    pub fn fingerprint(&self) -> String {
        fingerprint(self.text())
    }

    /// The same as a chat call. With `verdicts`, a true or false comes first, whose log-probability can be read.
    pub fn as_chat(&self, verdicts: bool) -> Result<Ask, RuleError> {
        let questions: Vec<Value> =
            self.questions.iter().map(|(name, text)| json!({"name": name, "text": text})).collect();
        let mut view = View::new(render("answerer", json!({"questions": questions, "verdicts": verdicts}))?);
        view.hear(&self.state.to_string());
        let each = |schema: Value| Probabilities::NAMES.map(|name| (name, schema.clone()));
        let first = verdicts.then(|| ("verdicts", object_schema(each(json!({"type": "boolean"})))));
        let schema =
            object_schema(first.into_iter().chain(each(json!({"type": "number", "minimum": 0, "maximum": 1}))));
        let form = Some(Form { name: "probabilities", schema, prose_tokens: 0 });
        Ok(Ask { form, ..Ask::new(Seat::new(ANSWERER), step::ANSWER, view, CHAT_REPLY_TOKENS) })
    }
}

#[cfg(test)]
mod tests {
    use dohyo_game::tokens;

    use super::*;
    use crate::fixtures::{WORDS, question};

    #[test]
    fn a_call_with_every_rule_and_the_longest_sheet_is_under_1500_tokens() {
        const FIXED_OVERHEAD: u64 = 300;
        let longest = WORDS.iter().max_by_key(|word| word.facts.len()).unwrap();
        let query = Query::new(longest, &question("Это можно потрогать?"), Cues::default(), &HouseRules::with(&[]));
        assert_eq!(query.text().matches("House rule").count(), 3);
        assert!(tokens::typical(&query.text()) + FIXED_OVERHEAD < 1500, "{}", tokens::typical(&query.text()));
    }
}
