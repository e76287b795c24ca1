//! What a reviewer model is asked about a dispute, and what it says.

use dohyo_game::{
    Ask, Form, RuleError, Seat, View,
    reply::{find_object, object_schema},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

use crate::prompt::render;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Recommendation {
    Adopt,
    Reject,
    NeedsPerson,
}

const RECOMMENDATIONS: [(&str, Recommendation); 3] = [
    ("adopt", Recommendation::Adopt),
    ("reject", Recommendation::Reject),
    ("needs_person", Recommendation::NeedsPerson),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Advice {
    pub recommendation: Recommendation,
    pub reason: String,
    /// A draft of the whole sheet.
    pub facts: Option<String>,
}

impl Advice {
    /// The case is sent as JSON, so that a player's comment stays a quoted string.
    pub fn ask(case: &Value) -> Result<Ask, RuleError> {
        let mut view = View::new(render("reviewer", json!({}))?);
        view.hear(&case.to_string());
        let schema = object_schema([
            ("reason", json!({"type": "string"})),
            ("recommendation", json!({"type": "string", "enum": RECOMMENDATIONS.map(|(name, _)| name)})),
            ("facts", json!({"type": "string"})),
        ]);
        let form = Some(Form { name: "advice", schema, prose_tokens: 600 });
        Ok(Ask { form, ..Ask::new(Seat::new("Reviewer"), "review", view, 1500) })
    }

    pub fn read(reply: &str) -> Result<Advice, String> {
        let fields = find_object(reply, "recommendation")?;
        Ok(Advice {
            recommendation: fields.choice("recommendation", &RECOMMENDATIONS)?,
            reason: fields.text("reason")?,
            facts: fields.text("facts").ok().filter(|facts| !facts.trim().is_empty()),
        })
    }
}
