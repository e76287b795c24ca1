//! Looser statements of a form's schema, for servers that refuse the full one.

use dohyo_game::reply::sketch;
use serde_json::{Map, Value};

/// Removes the keywords that servers refuse from one level of a schema, and puts them in words.
fn take_limits(fields: &mut Map<String, Value>) -> Option<String> {
    let is_of_numbers = fields.get("enum").and_then(|it| it.get(0)).is_some_and(Value::is_number);
    if let Some(Value::Array(options)) = is_of_numbers.then(|| fields.shift_remove("enum")).flatten() {
        let is_unbroken = options.windows(2).all(|pair| pair[0].as_i64().map(|it| it + 1) == pair[1].as_i64());
        return Some(match is_unbroken {
            true => format!("{} to {}", options[0], options[options.len() - 1]),
            false => options.iter().map(Value::to_string).collect::<Vec<_>>().join(" | "),
        });
    }
    let limits = [("minimum", "at least"), ("maximum", "at most"), ("minItems", "at least"), ("maxItems", "at most")];
    let words = limits.iter().filter_map(|(key, words)| Some(format!("{words} {}", fields.shift_remove(*key)?)));
    Some(words.collect::<Vec<_>>().join(", ")).filter(|words| !words.is_empty())
}

fn restate(schema: &mut Value, put: fn(&mut Value, String)) {
    if let Some(words) = schema.as_object_mut().and_then(take_limits) {
        put(schema, words);
    }
    schema.get_mut("items").into_iter().for_each(|items| restate(items, put));
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    properties.into_iter().flat_map(Map::values_mut).for_each(|property| restate(property, put));
}

/// Ranges, item counts and enums of integers become descriptions.
pub(super) fn plain(schema: &Value) -> Value {
    let mut plain = schema.clone();
    restate(&mut plain, |schema, words| schema["description"] = words.into());
    plain
}

/// For a prompt: the form's fields, with their ranges.
pub(super) fn shape(schema: &Value) -> String {
    let mut worded = schema.clone();
    restate(&mut worded, |schema, words| {
        if let Some(kind) = schema["type"].as_str().filter(|kind| *kind != "array") {
            schema["type"] = format!("{kind} ({words})").into();
        }
    });
    sketch(&worded)
}

#[cfg(test)]
mod tests {
    use dohyo_game::reply::object_schema;
    use serde_json::json;

    use super::*;

    #[test]
    fn limits_are_put_in_words_and_a_field_named_like_a_keyword_stays() {
        let schema = object_schema([
            ("minimum", json!({"type": "number", "minimum": 0, "maximum": 1})),
            ("turns", json!({"type": "array", "maxItems": 3, "items": {"type": "integer", "enum": [0, 1, 2]}})),
            ("even", json!({"type": "integer", "enum": [0, 2]})),
            ("side", json!({"type": "string", "enum": ["A", "B"]})),
        ]);
        assert_eq!(
            plain(&schema)["properties"],
            json!({
                "minimum": {"type": "number", "description": "at least 0, at most 1"},
                "turns": {"type": "array", "description": "at most 3", "items": {"type": "integer", "description": "0 to 2"}},
                "even": {"type": "integer", "description": "0 | 2"},
                "side": {"type": "string", "enum": ["A", "B"]},
            })
        );
        assert_eq!(
            shape(&schema),
            r#"{"minimum": number (at least 0, at most 1), "turns": [integer (0 to 2), …], "even": integer (0 | 2), "side": "A" | "B"}"#
        );
    }
}
