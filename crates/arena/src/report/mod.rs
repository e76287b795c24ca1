//! Reports and exports of a run, whatever its game.

pub(crate) mod conclusions;
pub(crate) mod match_view;

use std::path::{Path, PathBuf};

use dohyo_document::{Block, Document};
use dohyo_files::{rows, text_file};
use dohyo_game::hand_over;
use serde_json::{Value, json};

use crate::{
    Arena, Phrases, Report, Result,
    contract::Exported,
    run::{RunSummary, Selection},
};

/// A report lists its matches only if they fit on a screen. Its rows have them all.
pub(crate) const MOST_LISTED: usize = 24;

/// Keeps an HTML report to a size that a browser opens at once.
const USUAL_TRANSCRIPTS: usize = 300;

impl Report {
    pub fn summary(&self) -> &RunSummary {
        self.of_its_game().summary()
    }

    pub fn csv(&self) -> Result<String> {
        Ok(rows::csv(&self.of_its_game().rows())?)
    }

    pub fn json_lines(&self) -> Result<String> {
        Ok(rows::json_lines(&self.of_its_game().rows())?)
    }

    fn title(&self, phrases: Phrases) -> String {
        let listing = &self.summary().listing;
        listing.name.clone().unwrap_or_else(|| phrases.name("report-title", listing.game))
    }
}

fn method(selection: &Selection, summary: &RunSummary, phrases: Phrases) -> Document {
    let provenance = &summary.provenance;
    let mut facts = vec![phrases.fill("report-version", json!({"version": provenance.dohyo_version}))];
    facts.extend(provenance.prices.iter().map(|(model, price)| format!("{model}: {}", phrases.translate(price))));
    let served = |(model, names): (_, &std::collections::BTreeSet<String>)| json!({"model": model, "served": Vec::from_iter(names.iter().cloned()).join(", ")});
    facts.extend(provenance.served_models.iter().map(|it| phrases.fill("report-served", served(it))));
    for (model, adaptations) in provenance.adaptations.iter().filter(|(_, it)| !it.describe().is_empty()) {
        facts.push(phrases.fill(
            "report-asked",
            json!({"model": model, "ways": phrases.translate(&adaptations.describe().join("; "))}),
        ));
    }
    let mut document = Document(vec![Block::List(facts)]);
    // The settings of such a game are only the record's path on this machine.
    if !selection.plan.game.has_outside_record() {
        document.quote(selection.plan.game.name(), format!("~~~~\n{:#}\n~~~~", json!(selection.plan.game)));
    }
    document
}

impl Exported {
    pub(crate) fn write(&self, to: &Path) -> Result<PathBuf> {
        let folder = to.join(&self.name);
        let transcript = self.transcript.iter().map(hand_over).collect::<std::result::Result<Vec<_>, _>>()?;
        for (name, content) in
            [("transcript", &json!(transcript)), ("sidecar", &self.sidecar), ("verdicts", &self.verdicts)]
        {
            text_file::write(&folder.join(format!("{name}.json")), &format!("{content:#}\n"))?;
        }
        text_file::write(&folder.join("match.md"), &self.article.markdown())?;
        Ok(folder)
    }
}

impl Arena {
    pub async fn report(&self, selection: &Selection) -> Result<Report> {
        selection.plan.game.report(self, selection).await
    }

    /// The findings, where the run stands, and the conclusions.
    fn report_parts(&self, selection: &Selection, report: &Report, phrases: Phrases) -> Result<[Document; 2]> {
        let mut body = report.of_its_game().render(self, selection, phrases)?;
        let listing = &report.summary().listing;
        if listing.matches.planned > 1 {
            body.shorten_names(&listing.models);
        }
        body.append(self.render_run(listing, phrases));
        let conclusions = report.of_its_game().conclusions().filter(|_| listing.matches.complete > 0);
        Ok([body, conclusions.map(|it| it.render(phrases)).unwrap_or_default()])
    }

    pub fn render_report(&self, selection: &Selection, report: &Report, phrases: Phrases) -> Result<Document> {
        let title = report.summary().listing.name.clone().map(Block::Title);
        Ok(Document(
            title
                .into_iter()
                .chain(self.report_parts(selection, report, phrases)?.into_iter().flat_map(|part| part.0))
                .collect(),
        ))
    }

    /// The report as one HTML file, with the method and the first `transcripts` matches folded away.
    pub async fn report_page(
        &self,
        selection: &Selection,
        report: &Report,
        transcripts: Option<usize>,
        phrases: Phrases,
    ) -> Result<String> {
        let (title, [body, conclusions]) = (report.title(phrases), self.report_parts(selection, report, phrases)?);
        let mut page = Document(vec![
            Block::Title(title.clone()),
            Block::Note(Vec::from_iter(report.summary().provenance.prices.keys().cloned()).join(", ")),
        ]);
        page.append(body);
        page.fold(phrases.say("report-method"), method(selection, report.summary(), phrases));
        let (matches, most) =
            (self.begun_matches(&selection.whole_run()).await?, transcripts.unwrap_or(USUAL_TRANSCRIPTS));
        let mut folded = Document::default();
        for stored in matches.iter().take(most) {
            let (_, Document(mut blocks)) = self.read_matches(&selection.only(stored), phrases).await?;
            let name = if let Some(Block::Title(name)) = blocks.first().cloned() { name } else { stored.id.clone() };
            blocks.retain(|block| !matches!(block, Block::Title(_)));
            folded.fold(format!("{}. {name}", stored.ordinal + 1), Document(blocks));
        }
        let left_out = matches.len().checked_sub(most).filter(|count| *count > 0);
        folded.0.extend(
            left_out.map(|count| Block::Note(phrases.fill("report-more-transcripts", json!({"count": count})))),
        );
        page.fold(phrases.say("report-transcripts"), folded);
        page.append(conclusions);
        Ok(page.html_page(&title, phrases.0.japanese_or_english()))
    }

    /// The selected matches in full, as data and for people.
    pub async fn read_matches(&self, selection: &Selection, phrases: Phrases) -> Result<(Value, Document)> {
        let (data, mut document) = selection.plan.game.read_matches(self, selection, phrases).await?;
        if document.0.is_empty() {
            document = self.render_run(&self.listing(selection).await?, phrases);
        }
        Ok((data, document))
    }

    /// Returns the folders written: one for each selected match that has begun.
    pub async fn export(&self, selection: &Selection, to: &Path, phrases: Phrases) -> Result<Vec<PathBuf>> {
        let mut folders = Vec::new();
        for stored in self.begun_matches(selection).await? {
            folders.push(selection.plan.game.export(self, selection, &stored, phrases).await?.write(to)?);
        }
        Ok(folders)
    }
}
