//! Asks a chat model for what a word lacks. Nothing that the word already has is replaced, apart from old traits.

use dohyo_game::{
    Ask, Form, Lang, RuleError, Seat, View,
    reply::{find_object, object_schema},
};
use serde_json::{Value, json};

use crate::{Answer, Word, catalogue::TRAITS, prompt::render};

const CATEGORIES: [&str; 8] = ["animal", "food", "home", "nature", "place", "play", "tool", "vehicle"];
const MEASURES: [&str; 4] = ["length_cm", "width_cm", "height_cm", "weight_kg"];

/// Some providers take no more properties in a schema than 100.
const TRAITS_IN_A_CALL: usize = 96;

fn ask(template: &'static str, word: &Word, traits: Value, schema: Value, max_tokens: u32) -> Result<Ask, RuleError> {
    let known = json!({"names": word.heading.names, "facts": word.facts}).to_string();
    let mut view = View::default();
    view.hear(&render(template, json!({"word": known, "traits": traits}))?);
    let form = Some(Form { name: template, schema, prose_tokens: 500 });
    Ok(Ask { form, ..Ask::new(Seat::new("Writer"), template, view, max_tokens) })
}

pub fn needs_description(word: &Word) -> bool {
    word.facts.is_empty() || !word.heading.missing_languages().is_empty()
}

pub fn ask_description(word: &Word) -> Result<Ask, RuleError> {
    let list = |least: u32| json!({"type": "array", "items": {"type": "string"}, "minItems": least, "maxItems": 8});
    let mut fields =
        vec![("id", json!({"type": "string"})), ("category", json!({"type": "string", "enum": CATEGORIES}))];
    fields.extend(Lang::ALL.map(|lang| (lang.code(), list(1))));
    fields.extend([("facts", json!({"type": "string"})), ("kinds", list(0))]);
    fields.extend(MEASURES.map(|name| (name, json!({"type": "number", "minimum": 0}))));
    ask("describe", word, Value::Null, object_schema(fields), 1500)
}

pub fn take_description(word: &Word, reply: &str) -> Result<Word, String> {
    let (fields, mut word) = (find_object(reply, "facts")?, word.clone());
    for lang in word.heading.missing_languages() {
        word.heading.names.insert(lang, fields.texts(lang.code())?);
    }
    if word.facts.is_empty() {
        word.heading.id = dohyo_game::slug(&fields.text("id")?);
        word.facts = fields.text("facts")?;
        word.written_by = Some("model".into());
    }
    if word.kinds.is_empty() {
        word.kinds = fields.texts("kinds").unwrap_or_default();
    }
    let heading = &mut word.heading;
    heading.category =
        heading.category.take().or(fields.choice("category", &CATEGORIES.map(|it| (it, it))).ok().map(Into::into));
    let [length, width, height, weight] = MEASURES.map(|name| fields.number(name).filter(|amount| *amount > 0.0));
    heading.measures.size_cm = heading.measures.size_cm.or_else(|| Some([length?, width?, height?]));
    heading.measures.weight_kg = heading.measures.weight_kg.or(weight);
    word.checked().map_err(|(_, problem)| problem)
}

/// The traits to ask for, a call's worth at a time.
pub fn traits_wanted(word: &Word) -> Vec<Vec<&'static str>> {
    let are_old = word.traits_are_older_than_sheet();
    let wanted: Vec<&str> =
        TRAITS.iter().map(|it| it.id.as_str()).filter(|id| are_old || word.traits.get(id).is_none()).collect();
    wanted.chunks(TRAITS_IN_A_CALL).map(<[_]>::to_vec).collect()
}

pub fn ask_traits(word: &Word, ids: &[&str]) -> Result<Ask, RuleError> {
    let listed =
        TRAITS.iter().filter(|it| ids.contains(&it.id.as_str())).map(|it| json!({"id": it.id, "meaning": it.meaning}));
    let schema = object_schema(ids.iter().map(|id| (*id, json!({"type": "string", "enum": Answer::FIVE}))));
    ask("traits", word, listed.collect(), schema, 100 + 16 * ids.len() as u32)
}

pub fn take_traits(word: &Word, ids: &[&str], reply: &str) -> Result<Word, String> {
    let (fields, mut word) = (find_object(reply, ids.first().unwrap_or(&""))?, word.clone());
    for id in ids {
        word.traits.set(id, fields.choice(id, &Answer::FIVE.map(|answer| (answer.name(), answer)))?);
    }
    word.mark_traits_current();
    Ok(word)
}
