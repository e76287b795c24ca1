//! A duel's wording, from the files to the text that a seat reads.

use std::collections::BTreeMap;

use dohyo_game::{
    Form, Lang, RuleError, Templates, Utterance,
    toml_file::{self, FormatOne, TomlError},
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Player, Rubric, verdict::VerdictKind};

/// How many characters of each turn the verdict prompt quotes, to tie numbers to turns.
pub(crate) const INDEX_CHARACTERS: usize = 24;

/// Stands for the seat name while the system prompt is rendered, so that no template can treat the seats apart.
const SEAT_MARK: &str = "\u{fdd0}";

/// Prompt templates by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompts {
    #[serde(default)]
    format: FormatOne,
    #[serde(flatten)]
    templates: BTreeMap<String, String>,
}

impl Prompts {
    /// The prompt file that ships for a language.
    pub fn shipped_file(lang: Lang) -> &'static str {
        match lang {
            Lang::Ja => include_str!("../../../content/duel/prompts.ja.toml"),
            _ => include_str!("../../../content/duel/prompts.en.toml"),
        }
    }

    pub fn shipped(lang: Lang) -> Prompts {
        toml_file::parse(Prompts::shipped_file(lang)).expect("the shipped prompts are valid")
    }

    /// Replaces the prompts that a user's file names.
    pub fn replace_from(&mut self, text: &str) -> Result<(), TomlError> {
        for (name, template) in toml_file::parse::<Prompts>(text)?.templates {
            if !self.templates.contains_key(&name) {
                let known: Vec<&str> = self.templates.keys().map(String::as_str).collect();
                let start = text.find(&format!("\n{name}")).map_or(0, |at| at + 1);
                let message = format!("there is no prompt `{name}`; the prompts are {}", known.join(", "));
                return Err(TomlError::at(text, start, message));
            }
            self.templates.insert(name, template);
        }
        Ok(())
    }

    pub fn replace_system(&mut self, template: &str) {
        self.templates.insert("system".into(), template.into());
    }
}

/// Everything that the duels of one run share. A run stores it whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DuelSettings {
    pub turns: u32,
    pub max_tokens: u32,
    pub lang: Lang,
    pub topic: Option<String>,
    pub interview: bool,
    pub spectator: bool,
    pub prompts: Prompts,
    pub rubric: Rubric,
}

/// Settings with their prompts compiled and tried, so that a bad template fails before anything is spent.
#[derive(Debug)]
pub struct Script {
    pub settings: DuelSettings,
    templates: Templates,
    system: String,
    pub(crate) opening: String,
    pub(crate) interview: String,
    pub(crate) spectator_system: String,
    pub(crate) player_form: Form,
    pub(crate) spectator_form: Form,
}

impl Script {
    pub fn new(settings: DuelSettings) -> Result<Script, RuleError> {
        let sources = settings.prompts.templates.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        let templates = Templates::new(sources)?;
        let script = Script {
            system: render(&templates, &settings, "system", json!({"seat": SEAT_MARK}))?,
            opening: render(&templates, &settings, "opening", json!({}))?,
            interview: render(&templates, &settings, "interview", json!({}))?,
            spectator_system: render(&templates, &settings, "spectator_system", json!({}))?,
            player_form: VerdictKind::Player.form(&settings),
            spectator_form: VerdictKind::Spectator.form(&settings),
            templates,
            settings,
        };
        script.verdict(&[])?;
        script.spectator(&[])?;
        script.verdict_again("")?;
        script.follow_up("?")?;
        Ok(script)
    }

    pub(crate) fn system(&self, player: Player) -> String {
        self.system.replace(SEAT_MARK, player.name())
    }

    pub(crate) fn verdict(&self, transcript: &[Utterance]) -> Result<String, RuleError> {
        let index = lines(transcript, |turn, said| {
            let opening: String = said.text.trim().chars().take(INDEX_CHARACTERS).collect();
            format!("{turn} {} {}", said.speaker, Value::from(opening))
        });
        self.render("verdict", json!({"index": index, "example": VerdictKind::Player.example(&self.settings)}))
    }

    /// Turns are JSON strings, so that no speech can pass for another turn or for the referee.
    pub(crate) fn spectator(&self, transcript: &[Utterance]) -> Result<String, RuleError> {
        let transcript = lines(transcript, |turn, said| {
            json!({"turn": turn, "speaker": said.speaker, "text": said.text}).to_string()
        });
        let example = VerdictKind::Spectator.example(&self.settings);
        self.render("spectator", json!({"transcript": transcript, "example": example}))
    }

    pub(crate) fn verdict_again(&self, problem: &str) -> Result<String, RuleError> {
        self.render("verdict_again", json!({"problem": problem}))
    }

    pub(crate) fn follow_up(&self, question: &str) -> Result<String, RuleError> {
        self.render("follow_up", json!({"question": question}))
    }

    fn render(&self, name: &str, values: Value) -> Result<String, RuleError> {
        render(&self.templates, &self.settings, name, values)
    }
}

fn lines(transcript: &[Utterance], line: impl Fn(usize, &Utterance) -> String) -> String {
    transcript.iter().enumerate().map(|(turn, said)| line(turn, said)).collect::<Vec<_>>().join("\n")
}

fn render(templates: &Templates, settings: &DuelSettings, name: &str, mut values: Value) -> Result<String, RuleError> {
    values["turns"] = settings.turns.into();
    values["last_turn"] = settings.turns.saturating_sub(1).into();
    values["max_tokens"] = settings.max_tokens.into();
    values["topic"] = settings.topic.clone().unwrap_or_default().into();
    values["rubric"] = settings.rubric.as_list().into();
    values["lowest"] = settings.rubric.lowest.into();
    values["highest"] = settings.rubric.highest.into();
    match templates.render(name, &values)? {
        text if text.is_empty() => Err(RuleError(format!("the prompt `{name}` is empty"))),
        text => Ok(text),
    }
}
