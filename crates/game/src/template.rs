use minijinja::{Environment, UndefinedBehavior, syntax::SyntaxConfig, value::Serde};
use serde::Serialize;

use crate::RuleError;

/// Named prompt templates in Jinja syntax. Values are inserted as text and never evaluated.
#[derive(Debug)]
pub struct Templates(Environment<'static>);

impl Templates {
    pub fn new<'a>(sources: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Templates, RuleError> {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        let syntax = SyntaxConfig::builder().trim_blocks(true).build();
        environment.set_syntax(syntax.map_err(|error| RuleError(error.to_string()))?);
        for (name, source) in sources {
            environment.add_template_owned(name.to_owned(), source.to_owned()).map_err(|error| fault(name, &error))?;
        }
        Ok(Templates(environment))
    }

    pub fn render(&self, name: &str, values: &impl Serialize) -> Result<String, RuleError> {
        let template = self.0.get_template(name).map_err(|error| fault(name, &error))?;
        let text = template.render(Serde(values)).map_err(|error| fault(name, &error))?;
        Ok(text.trim().to_owned())
    }
}

fn fault(name: &str, error: &minijinja::Error) -> RuleError {
    let line = error.line().map(|line| format!(", its line {line}")).unwrap_or_default();
    let cause = error.detail().map_or_else(|| error.kind().to_string(), str::to_owned);
    RuleError(format!("the prompt `{name}`{line}: {cause}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn values_stay_text() {
        let templates = Templates::new([("ask", "Topic: {{ topic }}")]).unwrap();
        let text = templates.render("ask", &json!({"topic": "<b>{{ 7 * 7 }}"})).unwrap();
        assert_eq!(text, "Topic: <b>{{ 7 * 7 }}");
    }

    #[test]
    fn a_misspelt_variable_is_an_error() {
        let templates = Templates::new([("ask", "one\n{{ topik }}")]).unwrap();
        let error = templates.render("ask", &json!({"topic": "x"})).unwrap_err();
        assert!(error.0.contains("`ask`, its line 2"), "{error}");
    }
}
