//! Reads structured replies as models really write them: among sentences, in code fences, with numbers as strings.

use serde_json::{Map, Value};

/// Released league pages quote this, and `league verify` compares them, so it cannot be reworded.
pub(crate) const NO_OBJECT: &str = "there is no JSON object";

/// The fields of one JSON object in a reply. Errors are worded to be sent back to the model.
#[derive(Clone, Debug, PartialEq)]
pub struct Fields(Map<String, Value>);

/// Reads the one object that has `key`. Two that differ are refused: one may be a quotation of another seat.
pub fn find_object(text: &str, key: &str) -> Result<Fields, String> {
    let mut found: Vec<Map<String, Value>> = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find('{') {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
        let mut step = 1;
        if let Some(Ok(Value::Object(fields))) = values.next()
            && fields.contains_key(key)
        {
            step = values.byte_offset();
            if !found.contains(&fields) {
                found.push(fields);
            }
        }
        rest = &rest[start + step..];
    }
    match found.pop() {
        Some(fields) if found.is_empty() => Ok(Fields(fields)),
        Some(_) => Err("there is more than one JSON object; give exactly one".into()),
        None => Err(format!("{NO_OBJECT} with `{key}`")),
    }
}

impl std::fmt::Display for Fields {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Value::Object(self.0.clone()).fmt(f)
    }
}

impl Fields {
    pub fn has(&self, key: &str) -> bool {
        self.0.get(key).is_some_and(|value| !value.is_null())
    }

    pub fn choice<T: Copy>(&self, key: &str, options: &[(&str, T)]) -> Result<T, String> {
        let given = self.0.get(key).and_then(Value::as_str).unwrap_or_default().trim();
        let chosen = options.iter().find(|(name, _)| name.eq_ignore_ascii_case(given));
        chosen.map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<&str> = options.iter().map(|(name, _)| *name).collect();
            format!("`{key}` must be one of: {}", names.join(", "))
        })
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        match self.0.get(key)? {
            Value::String(digits) => digits.trim().parse().ok(),
            other => other.as_f64(),
        }
    }

    pub fn probability(&self, key: &str) -> Result<f64, String> {
        self.number(key)
            .filter(|number| (0.0..=1.0).contains(number))
            .ok_or_else(|| format!("`{key}` must be a number from 0 to 1"))
    }

    pub fn integer(&self, key: &str, lowest: u32, highest: u32) -> Result<u32, String> {
        self.number(key)
            .filter(|number| number.fract() == 0.0 && (f64::from(lowest)..=f64::from(highest)).contains(number))
            .map(|number| number as u32)
            .ok_or_else(|| format!("`{key}` must be a whole number from {lowest} to {highest}"))
    }

    pub fn text(&self, key: &str) -> Result<String, String> {
        let text = self.0.get(key).and_then(Value::as_str);
        text.map(str::to_owned).ok_or_else(|| format!("`{key}` must be a string"))
    }

    pub fn boolean(&self, key: &str) -> Result<bool, String> {
        let spelt = || self.choice(key, &[("true", true), ("false", false)]);
        self.0.get(key).and_then(Value::as_bool).map_or_else(spelt, Ok)
    }

    /// Text that may have been written as a number or as a list of sentences.
    pub fn prose(&self, key: &str) -> Result<String, String> {
        match self.0.get(key) {
            Some(Value::Number(number)) => Ok(number.to_string()),
            _ => self.texts(key).map(|sentences| sentences.join(" ")).or_else(|_| self.text(key)),
        }
    }

    /// A list that is left out is empty.
    pub fn objects(&self, key: &str) -> Result<Vec<Fields>, String> {
        let list = self.0.get(key).filter(|_| self.has(key)).cloned().unwrap_or(Value::Array(Vec::new()));
        let objects: Vec<_> = serde_json::from_value(list).map_err(|_| format!("`{key}` must be a list of objects"))?;
        Ok(objects.into_iter().map(Fields).collect())
    }

    pub fn texts(&self, key: &str) -> Result<Vec<String>, String> {
        let texts = self.0.get(key).and_then(|list| serde_json::from_value(list.clone()).ok());
        texts.ok_or_else(|| format!("`{key}` must be a list of strings"))
    }

    pub fn object(&self, key: &str) -> Result<Fields, String> {
        let fields = self.0.get(key).and_then(Value::as_object);
        fields.cloned().map(Fields).ok_or_else(|| format!("`{key}` must be an object"))
    }
}

/// A strict object schema: every property required, no others allowed.
pub fn object_schema<K: Into<String>>(properties: impl IntoIterator<Item = (K, Value)>) -> Value {
    let properties: Map<String, Value> = properties.into_iter().map(|(key, value)| (key.into(), value)).collect();
    let required: Vec<&String> = properties.keys().collect();
    serde_json::json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// A schema's shape in words, for servers that ignore it. It holds no values that a model could copy.
pub fn sketch(schema: &Value) -> String {
    if let Some(properties) = schema["properties"].as_object() {
        let field = |(key, value): (&String, &Value)| format!("{}: {}", Value::from(key.as_str()), sketch(value));
        return format!("{{{}}}", properties.iter().map(field).collect::<Vec<_>>().join(", "));
    }
    match (schema["type"].as_str().unwrap_or_default(), schema["enum"].as_array()) {
        ("string", Some(options)) => options.iter().map(Value::to_string).collect::<Vec<_>>().join(" | "),
        ("array", _) => format!("[{}, …]", sketch(&schema["items"])),
        (kind, _) => kind.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_object_among_prose() {
        for text in [
            r#"{"p": 0.5}"#,
            "Here is my {honest} view.\n```json\n{\"p\": \"0.5\", \"why\": \"a } brace\"}\n```\nThanks",
            r#"{"verdict": {"p": 0.5}}"#,
            r#"{"p": 0.5} that is, {"p": 0.5}"#,
        ] {
            assert_eq!(find_object(text, "p").unwrap().probability("p"), Ok(0.5), "{text}");
        }
    }

    #[test]
    fn refuses_none_and_two() {
        for text in ["Both", "", r#"{"p": 0.5"#, r#"They said {"p": 1}. I say {"p": 0}"#] {
            assert!(find_object(text, "p").is_err(), "{text}");
        }
    }

    #[test]
    fn numbers_keep_to_their_range() {
        let fields = find_object(r#"{"p": 85, "nan": "NaN", "half": 1.5, "turn": 3.0}"#, "p").unwrap();
        assert!(fields.probability("p").is_err());
        assert!(fields.probability("nan").is_err());
        assert!(fields.integer("half", 0, 9).is_err());
        assert!(fields.integer("turn", 0, 2).is_err());
        assert_eq!(fields.integer("turn", 0, 3), Ok(3));
    }
}
