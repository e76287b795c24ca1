//! What a seat may see.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::RuleError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Anything said to the seat, by whomever.
    User,
    /// The seat's own earlier words.
    Assistant,
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Role::User => "user",
            Role::Assistant => "assistant",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub role: Role,
    pub text: String,
}

/// Everything that a seat is shown for one call. Roles strictly alternate, as some chat templates demand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    system: String,
    messages: Vec<Message>,
}

impl View {
    pub fn new(system: impl Into<String>) -> View {
        View { system: system.into(), messages: Vec::new() }
    }

    pub fn hear(&mut self, text: &str) {
        self.push(Role::User, text);
    }

    pub fn say(&mut self, text: &str) {
        self.push(Role::Assistant, text);
    }

    fn push(&mut self, role: Role, text: &str) {
        // Some APIs refuse a blank message.
        if text.trim().is_empty() {
            return;
        }
        match self.messages.last_mut() {
            Some(last) if last.role == role => {
                last.text.push_str("\n\n");
                last.text.push_str(text);
            }
            _ => self.messages.push(Message { role, text: text.to_owned() }),
        }
    }

    pub fn system(&self) -> &str {
        &self.system
    }

    /// The system prompt, and each message's text.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [self.system.as_str()].into_iter().chain(self.messages.iter().map(|message| message.text.as_str()))
    }

    pub fn messages(&self) -> &[Message] {
        &self.messages
    }
}

/// All that is ever passed from one seat to another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Utterance {
    pub speaker: String,
    pub text: String,
}

/// Passes an utterance to another seat, or refuses it unless it has exactly the keys `speaker` and `text`.
/// The check is on the serialised form, so it also catches a field that someone adds to the type.
pub fn hand_over(item: &impl Serialize) -> Result<Utterance, RuleError> {
    let Ok(Value::Object(mut fields)) = serde_json::to_value(item) else {
        return Err(RuleError("only an object may cross the table".into()));
    };
    match (fields.remove("speaker"), fields.remove("text")) {
        (Some(Value::String(speaker)), Some(Value::String(text))) if fields.is_empty() => {
            Ok(Utterance { speaker, text })
        }
        _ => Err(RuleError(format!(
            "only `speaker` and `text` may cross the table; also found {:?}",
            fields.keys().collect::<Vec<_>>()
        ))),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn neighbours_of_one_role_merge() {
        let mut view = View::new("rules");
        view.hear("a");
        view.say(" ");
        view.hear("b");
        view.say("c");
        let texts: Vec<_> = view.messages().iter().map(|m| m.text.as_str()).collect();
        assert_eq!(texts, ["a\n\nb", "c"]);
    }

    #[test]
    fn a_third_key_does_not_cross() {
        assert!(hand_over(&json!({"speaker": "a", "text": "b"})).is_ok());
        assert!(hand_over(&json!({"speaker": "a"})).is_err());
        let leak = hand_over(&json!({"speaker": "a", "text": "b", "latency_ms": 9})).unwrap_err();
        assert!(leak.to_string().contains("latency_ms"));
    }
}
