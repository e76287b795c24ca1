use std::path::PathBuf;

use clap::{ArgGroup, Args};
use dohyo_arena::{
    Error, Result,
    twenty::{Change, Failures, read_examples, read_word, scores_table},
};
use dohyo_document::{Block, Document};
use dohyo_files::rows;
use dohyo_twenty::Question;
use serde_json::json;

use super::{AnswererFlags, read_rules};
use crate::{context::Context, exit::Exit, terminal::Display};

#[derive(Debug, Args)]
pub struct Sweep {
    text: String,

    #[command(flatten)]
    answerer: AnswererFlags,
}

impl Sweep {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let question = Question::new(&self.text, context.phrases.0)?;
        let session = self.answerer.session(context, Display::Bar).await?;
        let sweep = session.sweep(&question).await;
        context.print_measured(&sweep, sweep.render(context.phrases), &session, &sweep.failures)
    }
}

#[derive(Debug, Args)]
pub struct Eval {
    /// Rows of {"word", "question", "label", "lang"} [default: the shipped, model-labelled set]
    #[arg(value_name = "FILE.jsonl")]
    file: Option<PathBuf>,

    /// Ask without the sheets
    #[arg(long)]
    no_facts: bool,

    /// Ask both with and without the sheets, at twice the cost
    #[arg(long, conflicts_with = "no_facts")]
    sheet_effect: bool,

    /// Leave out the rows whose word the bank lacks
    #[arg(long)]
    bank_only: bool,

    /// Also write every row with its answer
    #[arg(long, value_name = "FILE.jsonl")]
    rows: Option<PathBuf>,

    #[command(flatten)]
    answerer: AnswererFlags,
}

impl Eval {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let mut examples = read_examples(self.file.as_deref())?;
        let session = self.answerer.session(context, Display::Bar).await?;
        examples.retain(|example| !self.bank_only || session.bank.find(&example.word).is_some());
        session.warm_up().await?;
        let report = session.evaluate(&examples, !self.no_facts, self.sheet_effect).await;
        let exit = context.print_measured(&report, report.render(context.phrases), &session, &report.failures)?;
        self.rows.map_or(Ok(()), |path| rows::write(&path, &report.trials))?;
        Ok(exit)
    }
}

#[derive(Debug, Args)]
pub struct Calibrate {
    /// As for eval
    #[arg(value_name = "FILE.jsonl")]
    file: Option<PathBuf>,

    #[command(flatten)]
    answerer: AnswererFlags,
}

impl Calibrate {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let (examples, phrases) = (read_examples(self.file.as_deref())?, context.phrases);
        let session = self.answerer.session(context, Display::Bar).await?;
        let mut fit = session.calibrate(&examples).await?;
        let settings: String = fit.thresholds.by_name().map(|(name, value)| format!("\n{name} = {value}")).concat();
        let document = Document(vec![
            Block::Paragraph(
                phrases
                    .fill("calibrate-split", json!({"fitted": fit.fitted_on.len(), "reported": fit.reported_on.len()})),
            ),
            scores_table(
                &[(phrases.say("bank-column-before"), &fit.before), (phrases.say("bank-column-after"), &fit.after)],
                phrases,
            ),
            Block::Quote { label: phrases.say("calibrate-settings"), text: format!("[twenty.thresholds]{settings}") },
        ]);
        let mut data = json!(fit);
        data["cost_usd"] = json!(session.spent());
        context.print_measured(&data, document, &session, &Failures::default())
    }
}

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("change").required(true).multiple(true))]
pub struct Preview {
    /// A word's file, as it would be
    #[arg(long, value_name = "FILE", group = "change")]
    word: Option<PathBuf>,

    /// The house rules, as they would be
    #[arg(long, value_name = "FILE", group = "change")]
    rules: Option<PathBuf>,

    /// A threshold, as it would be
    #[arg(long, value_name = "NAME=VALUE", group = "change", value_parser = name_and_value)]
    threshold: Vec<(String, f64)>,

    /// The evaluation set to ask again [default: the shipped one]
    #[arg(long, value_name = "FILE.jsonl")]
    eval: Option<PathBuf>,

    #[command(flatten)]
    answerer: AnswererFlags,
}

fn name_and_value(text: &str) -> std::result::Result<(String, f64), String> {
    let pair =
        text.split_once('=').and_then(|(name, value)| Some((name.trim().to_owned(), value.trim().parse().ok()?)));
    pair.ok_or_else(|| "write it as in neither=0.5".into())
}

impl Preview {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let changes = self.threshold.iter().map(|(name, value)| (name.as_str(), *value));
        let thresholds = context.arena.settings().twenty.thresholds.with(changes).map_err(Error::Usage)?;
        let change = Change {
            word: self.word.as_deref().map(read_word).transpose()?,
            rules: self.rules.as_deref().map(read_rules).transpose()?,
            thresholds: (!self.threshold.is_empty()).then_some(thresholds),
        };
        let examples = read_examples(self.eval.as_deref())?;
        let session = self.answerer.session(context, Display::Bar).await?;
        let preview = session.preview(&change, &examples).await?;
        context.print_measured(&preview, preview.render(context.phrases), &session, &preview.failures)
    }
}
