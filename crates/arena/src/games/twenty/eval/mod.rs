//! Measures an answerer on labelled questions, with neither the cache nor pins.

pub(crate) mod preview;
pub(crate) mod sweep;

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
    sync::Arc,
};

use dohyo_document::{Block, Document, show_rate};
use dohyo_files::rows;
use dohyo_game::{Lang, Money};
use dohyo_stats::Rate;
use dohyo_twenty::{
    Answer, Calibration, Example, Observation, Outcome, Question, Scores, Word, calibrate, shipped_examples,
};
use serde::Serialize;
use serde_json::json;

use super::{
    answerer::case::{Answered, Case},
    session::{Failures, Session},
};
use crate::{Error, Phrases, Result};

/// One example, with what was answered.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    #[serde(flatten)]
    pub example: Example,
    #[serde(flatten)]
    pub answered: Answered,
    pub latency_ms: f64,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Latency {
    pub p50: Option<f64>,
    pub p90: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct EvalReport {
    pub model: String,
    #[serde(flatten)]
    pub scores: Scores,
    pub by_lang: BTreeMap<Lang, Scores>,
    /// The same rows with no sheets, when the effect of the sheet was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_facts: Option<Scores>,
    pub latency_ms: Latency,
    pub cost_usd: Money,
    /// Rows whose word the bank lacks.
    pub unknown_words: usize,
    /// A row that got no answer is left out of every rate.
    #[serde(flatten)]
    pub failures: Failures,
    #[serde(skip)]
    pub trials: Vec<Trial>,
}

/// The rows of a file, or with none the shipped set.
pub fn read_examples(path: Option<&Path>) -> Result<Vec<Example>> {
    let Some(path) = path else { return Ok(shipped_examples()) };
    let examples = rows::read_some(path, rows::Columns::new(&["word", "question", "label"], &["lang"]), |row| {
        let (word, question, lang) = (row.text("word")?.to_owned(), row.text("question")?.to_owned(), row.lang()?);
        let written_in = Question::new(&question, lang.unwrap_or(Lang::En)).map_err(|error| error.to_string())?.lang;
        Ok(Example { word, question, label: row.label("label", &Answer::NAMED)?, lang: lang.unwrap_or(written_in) })
    })?;
    Ok(examples)
}

fn scores<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> Scores {
    let outcome = |trial: &Trial| Outcome { label: trial.example.label, answer: trial.answered.ruling.answer };
    Scores::of(&trials.into_iter().map(outcome).collect::<Vec<_>>())
}

impl Session {
    pub(crate) async fn word_of(&self, example: &Example) -> Result<Arc<Word>> {
        match self.bank.find(&example.word) {
            Some(id) => self.bank.word(id).await,
            None => Ok(Arc::new(Word::without_sheet(example.word.trim(), example.lang))),
        }
    }

    async fn try_examples(&self, examples: &[Example], with_facts: bool) -> (Vec<Trial>, Failures) {
        let ask = |at: usize| async move {
            let (example, mut word) = (&examples[at], self.word_of(&examples[at]).await?);
            if !with_facts {
                word = Arc::new(Word { facts: String::new(), answers: BTreeMap::new(), ..Word::clone(&word) });
            }
            let question = Question::new(&example.question, example.lang)?;
            self.answer(&Case { uses_pins: false, uses_cache: false, ..self.case(&word, &question) }).await
        };
        let outcomes = self.for_each(examples.len(), ask).await;
        let failures = Failures::among(&outcomes);
        let trials = examples.iter().cloned().zip(outcomes).filter_map(|(example, outcome)| {
            outcome.ok().map(|(answered, time)| Trial {
                example,
                answered,
                latency_ms: (time.as_secs_f64() * 1e4).round() / 10.0,
            })
        });
        (trials.collect(), failures)
    }

    /// `and_without` asks every row a second time, with no sheet.
    pub async fn evaluate(&self, examples: &[Example], with_facts: bool, and_without: bool) -> EvalReport {
        let (trials, mut failures) = self.try_examples(examples, with_facts).await;
        let mut without_facts = None;
        if and_without {
            let (bare, more) = self.try_examples(examples, false).await;
            without_facts = Some(scores(&bare));
            failures = Failures { failed: failures.failed + more.failed, failure: failures.failure.or(more.failure) };
        }
        let mut times: Vec<f64> = trials.iter().map(|trial| trial.latency_ms).collect();
        times.sort_by(f64::total_cmp);
        let in_lang = |lang: Lang| (lang, scores(trials.iter().filter(|trial| trial.example.lang == lang)));
        EvalReport {
            model: self.model().to_owned(),
            scores: scores(&trials),
            by_lang: Lang::ALL.map(in_lang).into_iter().filter(|(_, scores)| scores.n > 0).collect(),
            without_facts,
            latency_ms: Latency {
                p50: times.get(times.len() / 2).copied(),
                p90: times.get(times.len() * 9 / 10).copied(),
            },
            cost_usd: self.spent(),
            unknown_words: examples.iter().filter(|example| self.bank.find(&example.word).is_none()).count(),
            failures,
            trials,
        }
    }

    pub async fn calibrate(&self, examples: &[Example]) -> Result<Calibration> {
        // One word may go by several names, and must not be on both sides.
        let id_of = |example: &Example| self.bank.find(&example.word).unwrap_or(&example.word).to_owned();
        let too_few =
            || Error::Usage("calibrating needs rows about two words or more: one half to fit, one to report".into());
        if examples.iter().map(|example| (id_of(example), ())).collect::<HashMap<_, _>>().len() < 2 {
            return Err(too_few());
        }
        let (trials, failures) = self.try_examples(examples, true).await;
        if let Some(failure) = failures.failure {
            return Err(Error::Failed(format!("{} rows got no answer: {failure}", failures.failed)));
        }
        let observe = |Trial { example, answered, .. }: &Trial| Observation {
            word: id_of(example),
            label: example.label,
            given: answered.probabilities.map(|given| (given, answered.cues)).ok_or(answered.ruling.answer),
        };
        calibrate(&trials.iter().map(observe).collect::<Vec<_>>(), self.arena.settings.twenty.thresholds)
            .ok_or_else(too_few)
    }
}

type Measure = (&'static str, fn(&Scores) -> &Rate);

const MEASURES: [Measure; 11] = [
    ("eval-answered", |it| &it.answered),
    ("eval-exact", |it| &it.exact),
    ("eval-direction", |it| &it.direction),
    ("eval-opposite", |it| &it.opposite),
    ("eval-questions-direction", |it| &it.questions_direction),
    ("eval-questions-opposite", |it| &it.questions_opposite),
    ("eval-neither", |it| &it.neither_caught),
    ("eval-guesses", |it| &it.guesses_found),
    ("eval-false-wins", |it| &it.false_wins),
    ("eval-refusals-right", |it| &it.refusals_right),
    ("eval-refusals-wrong", |it| &it.refusals_wrong),
];

/// A row for each measure, and a column for each heading with its scores.
pub fn scores_table(columns: &[(String, &Scores)], phrases: Phrases) -> Block {
    let header = [String::new()].into_iter().chain(columns.iter().map(|(heading, _)| heading.clone())).collect();
    let row = |(id, rate): &Measure| {
        [phrases.say(id)].into_iter().chain(columns.iter().map(|(_, it)| show_rate(rate(it)))).collect()
    };
    Block::Table([header].into_iter().chain(MEASURES.iter().map(row)).collect())
}

impl EvalReport {
    pub fn render(&self, phrases: Phrases) -> Document {
        let mut columns = vec![(phrases.say("run-rate-header"), &self.scores)];
        columns.extend(self.without_facts.iter().map(|scores| (phrases.say("eval-without-facts"), scores)));
        let headline = &MEASURES[..4];
        let by_lang = self.by_lang.iter().map(|(lang, scores)| {
            [lang.to_string()].into_iter().chain(headline.iter().map(|(_, rate)| show_rate(rate(scores)))).collect()
        });
        let lang_header = [String::new()].into_iter().chain(headline.iter().map(|(id, _)| phrases.say(id))).collect();
        let given: Vec<Answer> = Answer::NAMED
            .into_iter()
            .map(|(_, answer)| answer)
            .filter(|it| self.scores.confusion.values().any(|row| row.contains_key(it)))
            .collect();
        let counts = self.scores.confusion.iter().map(|(label, row)| {
            [label.to_string()]
                .into_iter()
                .chain(given.iter().map(|it| row.get(it).unwrap_or(&0).to_string()))
                .collect()
        });
        let confusion_header = [String::new()].into_iter().chain(given.iter().map(Answer::to_string)).collect();
        let [p50, p90] =
            [self.latency_ms.p50, self.latency_ms.p90].map(|time| format!("{:.1}", time.unwrap_or_default()));
        let mut facts = vec![phrases.fill("eval-latency", json!({"p50": p50, "p90": p90}))];
        facts.extend(
            (self.unknown_words > 0).then(|| phrases.fill("eval-unknown-words", json!({"count": self.unknown_words}))),
        );
        facts.extend(self.without_facts.is_none().then(|| phrases.say("eval-sheet-hint")));
        Document(vec![
            Block::Title(phrases.fill("eval-title", json!({"model": self.model, "count": self.scores.n}))),
            scores_table(&columns, phrases),
            Block::Table([lang_header].into_iter().chain(by_lang).collect()),
            Block::Heading(phrases.say("eval-confusion")),
            Block::Table([confusion_header].into_iter().chain(counts).collect()),
            Block::List(facts),
        ])
    }
}
