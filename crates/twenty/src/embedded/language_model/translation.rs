//! Has the model put a question into English, in which it knows far more about things than in the other languages.

use std::{collections::HashMap, sync::LazyLock};

use dohyo_game::Lang;
use serde::Deserialize;

use super::{Inquiry, LanguageModel, Meaning, PHRASEBOOK, ask, readout::harmless, value};
use crate::{Question, text::fold};

pub(super) const SOURCE: &str = include_str!("../../../../../content/twenty/translations.toml");

/// Stands for the word where a question may be a guess, which the model would otherwise translate into the right one.
const UNTOLD: &str = "unknown";

#[derive(Deserialize)]
struct Example {
    thing: String,
    #[serde(flatten)]
    question: HashMap<Lang, String>,
}

#[derive(Deserialize)]
struct Prompt {
    instruction: String,
    /// Their English names.
    languages: HashMap<Lang, String>,
    examples: Vec<Example>,
}

static PROMPT: LazyLock<Prompt> = LazyLock::new(|| toml::from_str(SOURCE).expect("the shipped prompt is valid"));

/// The thing tells the model whether 角 is a horn or a corner.
async fn translate(thing: &str, text: &str, lang: Lang, model: &dyn LanguageModel) -> Result<Option<String>, String> {
    let Some(language) = PROMPT.languages.get(&lang) else { return Ok(None) };
    let ending = |thing, text| format!(" {}\n{language}: {}?\nEnglish:", harmless(thing), harmless(text));
    let mut context = PROMPT.instruction.replace("{}", language) + "Thing:";
    for Example { thing, question } in &PROMPT.examples {
        context += &format!("{} {}?\n\nThing:", ending(thing, &question[&lang]), question[&Lang::En]);
    }
    model.write_question(&[context], &ending(thing, text)).await
}

/// Has the model read the examples of these languages, which takes longer than any translation.
pub async fn prepare_translation(langs: &[Lang], model: &dyn LanguageModel) -> Result<(), String> {
    let Example { thing, question } = &PROMPT.examples[0];
    for lang in langs {
        translate(thing, &question[lang], *lang, model).await?;
    }
    Ok(())
}

impl Inquiry<'_> {
    /// Folded. `None` if the question is in English, or if the model wrote no English or gave the word away.
    pub(super) async fn translation(&self, model: &dyn LanguageModel) -> Result<Option<String>, String> {
        let (question, name) = (&self.question, self.word.heading.name(Lang::En));
        let thing = if self.lexicon.noun_named(question).is_some() { UNTOLD } else { name };
        let written = translate(thing, &question.folded, question.lang, model).await?;
        let is_usable = |text: &String| {
            text.contains(|it: char| it.is_ascii_alphabetic()) && !text.contains(&fold::for_cache(name))
        };
        Ok(written.map(|text| fold::for_cache(&text)).filter(is_usable))
    }

    /// A stored trait answers its very phrasing, as it would for a player who asked in English.
    pub(super) async fn score_in_english(&self, english: &str, model: &dyn LanguageModel) -> Result<f32, String> {
        if let Some(Meaning::Trait(it)) = PHRASEBOOK.exact(&Question::of_any_length(english, Lang::En))
            && let Some(stored) = self.word.traits.get(&it.id)
        {
            return Ok(value(stored));
        }
        Ok(ask(&self.context(), english, model).await?.yes)
    }
}
