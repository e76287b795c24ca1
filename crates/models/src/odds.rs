//! The probabilities of a model's alternative tokens, from its log-probabilities.

use serde_json::Value;

/// Each token written, with the likeliest that could have stood there and their probabilities.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Odds(Vec<(String, Vec<(String, f64)>)>);

impl Odds {
    pub(crate) fn extend(&mut self, logprobs: &Value) {
        let option = |it: &Value| Some((it["token"].as_str()?.to_owned(), it["logprob"].as_f64()?.exp()));
        for (written, token) in
            logprobs["content"].as_array().into_iter().flatten().filter_map(|it| Some((option(it)?, it)))
        {
            let mut options: Vec<_> =
                token["top_logprobs"].as_array().into_iter().flatten().filter_map(option).collect();
            if options.iter().all(|(text, _)| *text != written.0) {
                options.push(written.clone());
            }
            self.0.push((written.0, options));
        }
    }

    /// The probability that the JSON field `name` is `true`, if it was written as a boolean.
    pub fn of_true(&self, name: &str) -> Option<f64> {
        let word_in = |token: &str| token.trim_matches(|it: char| !it.is_alphabetic()).to_lowercase();
        let (key, mut before) = (format!("\"{name}"), String::new());
        let (written, options) = self.0.iter().find(|(written, _)| {
            let is_value = ["true", "false"].contains(&word_in(written).as_str());
            let follows_key =
                before.trim_end_matches(|it: char| it.is_whitespace() || "\":".contains(it)).ends_with(&key);
            before.push_str(written);
            is_value && follows_key
        })?;
        let mass = |word: &str| options.iter().filter(|(text, _)| word_in(text) == word).map(|(_, it)| it).sum::<f64>();
        let (chosen, is_true) = (mass(&word_in(written)), word_in(written) == "true");
        // With no alternatives listed, all that was not the chosen word is taken for the other.
        let other =
            if options.len() > 1 { mass(if is_true { "false" } else { "true" }) } else { (1.0 - chosen).max(0.0) };
        Some(if is_true { chosen } else { other } / (chosen + other)).filter(|share| share.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_boolean_is_weighed_against_its_opposite_alone() {
        let token = |text: &str, top: &[(&str, f64)]| {
            let top: Vec<_> = top.iter().map(|(text, share)| json!({"token": text, "logprob": share.ln()})).collect();
            json!({"token": text, "logprob": top.first().map_or(json!(0), |it| it["logprob"].clone()), "top_logprobs": top})
        };
        let mut odds = Odds::default();
        odds.extend(&json!({"content": [
            token("{\"", &[]), token("yes", &[]), token("\":", &[]),
            token(" true", &[(" true", 0.5), ("true", 0.1), (" false", 0.2), (" maybe", 0.2)]),
            token(",\"guess\"", &[]), token(":false", &[(":false", 0.9)]), token(",\"meta\":", &[]), token("0", &[]),
        ]}));
        let [yes, guess] = ["yes", "guess"].map(|name| odds.of_true(name).unwrap());
        assert!((yes - 0.75).abs() < 1e-9 && (guess - 0.1).abs() < 1e-9, "{yes} {guess}");
        assert_eq!(odds.of_true("meta"), None);
    }
}
