//! OpenRouter's public list of models: prices, identities and knowledge cutoffs.

use serde::Deserialize;
use serde_json::Value;

use crate::{Effort, Price};

#[derive(Clone, Debug, Deserialize)]
pub struct Listing {
    pub id: String,
    canonical_slug: Option<String>,
    alias_target: Option<Value>,
    pub knowledge_cutoff: Option<String>,
    pub pricing: Price,
    reasoning: Option<Reasoning>,
    #[serde(default)]
    architecture: Value,
}

#[derive(Clone, Debug, Deserialize)]
struct Reasoning {
    mandatory: Option<bool>,
    default_enabled: Option<bool>,
}

impl Listing {
    /// What never changes, whatever variant or alias names the model.
    pub fn identity(&self) -> &str {
        self.canonical_slug.as_deref().filter(|slug| !slug.is_empty()).unwrap_or(&self.id)
    }

    pub fn is_decision_model(&self) -> bool {
        self.architecture["output_modalities"].as_array().is_some_and(|kinds| kinds.contains(&"decisions".into()))
    }

    pub fn reasons_unasked(&self) -> bool {
        self.reasoning.as_ref().is_some_and(|it| it.mandatory == Some(true) || it.default_enabled == Some(true))
    }

    pub fn accepts(&self, effort: Effort) -> bool {
        effort != Effort::None || self.reasoning.as_ref().is_none_or(|it| it.mandatory != Some(true))
    }

    fn alias_of(&self) -> Option<&str> {
        let target = self.alias_target.as_ref()?;
        target.as_str().or(target["slug"].as_str())
    }
}

#[derive(Clone, Debug, Default)]
pub struct ModelList(Vec<Listing>);

impl ModelList {
    /// An entry that cannot be read is left out, so that one odd model does not cost the whole list.
    pub fn parse(json: &str) -> Result<ModelList, String> {
        let mut reply: Value = serde_json::from_str(json)
            .map_err(|error| format!("it is not JSON: {}", dohyo_game::plain_json_error(&error)))?;
        let Some(Value::Array(entries)) = reply.get_mut("data").map(Value::take) else {
            return Err("it has no `data` array, so it is not OpenRouter's list of models".into());
        };
        let mut listings: Vec<Listing> = entries.into_iter().filter_map(|it| serde_json::from_value(it).ok()).collect();
        for index in 0..listings.len() {
            let Some(slug) = listings[index].alias_of().map(str::to_owned) else { continue };
            let target = listings.iter().find(|other| other.id == slug).cloned();
            let alias = &mut listings[index];
            alias.canonical_slug = Some(target.as_ref().map_or(slug, |target| target.identity().to_owned()));
            alias.knowledge_cutoff = alias.knowledge_cutoff.take().or(target.and_then(|it| it.knowledge_cutoff));
        }
        Ok(ModelList(listings))
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|listing| listing.id.as_str())
    }

    /// Finds a model by its id or permanent slug, or with a suffix that only steers routing.
    pub fn find(&self, id: &str) -> Option<&Listing> {
        let id = [":nitro", ":floor", ":exacto"].iter().find_map(|suffix| id.strip_suffix(suffix)).unwrap_or(id);
        // A slug must not land on a free or batch variant, which shares it at a lower price.
        let by_slug = || self.0.iter().find(|it| it.identity() == id && !it.id.contains([':', '~']));
        self.0.iter().find(|listing| listing.id == id).or_else(by_slug)
    }

    /// Finds a model by its maker's own id, which may have dashes for dots and a date at the end.
    pub fn find_at_maker(&self, maker: &str, model: &str) -> Option<&Listing> {
        let dashed = |id: &str| id.replace('.', "-");
        let by_spelling = |model: &str| {
            let wanted = dashed(&format!("{maker}/{model}"));
            self.0.iter().find(|listing| dashed(listing.id.trim_start_matches('~')) == wanted)
        };
        let undated = model.rsplit_once('-').filter(|(_, date)| date.len() == 8 && date.starts_with("20"));
        (self.find(&format!("{maker}/{model}")))
            .or_else(|| by_spelling(model))
            .or_else(|| by_spelling(undated?.0))
            .or_else(|| by_spelling(model.strip_suffix(".0")?))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn list() -> ModelList {
        let paid = json!({"prompt": "0.000001", "completion": "0.000005"});
        let data = json!({"data": [
            {"id": "acme/orator-4.5:free", "canonical_slug": "acme/orator-0901", "pricing": {"prompt": "0", "completion": "0"}},
            {"id": "acme/orator-4.5", "canonical_slug": "acme/orator-0901", "knowledge_cutoff": "2025-01-31", "pricing": paid},
            {"id": "~acme/latest", "canonical_slug": "~acme/latest", "alias_target": {"slug": "acme/orator-4.5"}, "pricing": paid},
            {"id": "acme/odd", "pricing": 7},
        ]});
        ModelList::parse(&data.to_string()).unwrap()
    }

    #[test]
    fn variants_and_aliases_share_an_identity() {
        let list = list();
        for id in ["acme/orator-4.5:free", "acme/orator-4.5:nitro", "~acme/latest"] {
            assert_eq!(list.find(id).unwrap().identity(), "acme/orator-0901", "{id}");
        }
        assert_eq!(list.find("~acme/latest").unwrap().knowledge_cutoff.as_deref(), Some("2025-01-31"));
        assert_eq!(list.find("acme/orator-0901").unwrap().id, "acme/orator-4.5");
        assert!(list.find("acme/odd").is_none());
    }

    #[test]
    fn a_makers_own_spelling_is_found() {
        let list = list();
        for model in ["orator-4-5", "orator-4-5-20250901", "orator-4.5.0"] {
            assert_eq!(list.find_at_maker("acme", model).unwrap().id, "acme/orator-4.5", "{model}");
        }
        assert!(list.find_at_maker("acme", "orator-4-5-pro").is_none());
    }
}
