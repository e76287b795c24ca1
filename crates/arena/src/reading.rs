//! Reports, accounts and exports of a run, whatever its game. This is the one place that asks which game that is.

use std::path::{Path, PathBuf};

use dohyo_game::{Utterance, hand_over};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    Arena, Phrases, Result,
    debate::DebateReport,
    document::Document,
    duel::DuelReport,
    league::LeagueReport,
    run::{Game, RunSummary, Selection},
    text_file,
    twenty::{GuessingReport, GuessingSettings},
};

/// Of `sidecar.json` and `verdicts.json`.
pub(crate) const EXPORT_FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Report {
    Duel(DuelReport),
    Debate(DebateReport),
    Twenty(GuessingReport),
    League(LeagueReport),
}

impl Report {
    pub fn summary(&self) -> &RunSummary {
        match self {
            Report::Duel(report) => &report.summary,
            Report::Debate(report) => &report.summary,
            Report::Twenty(report) => &report.summary,
            Report::League(report) => &report.summary,
        }
    }
}

/// What one match's folder holds.
pub(crate) struct Exported {
    pub transcript: Vec<Utterance>,
    pub sidecar: Value,
    pub verdicts: Value,
    pub article: Document,
}

impl Exported {
    pub(crate) fn write(&self, folder: PathBuf) -> Result<PathBuf> {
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
        Ok(match &selection.plan.game {
            Game::Duel(_) => Report::Duel(self.duel_report(selection).await?),
            Game::Debate(settings) => Report::Debate(self.debate_report(selection, settings).await?),
            Game::Twenty(settings) => Report::Twenty(self.guessing_report(selection, settings).await?),
            Game::League(run) => Report::League(self.league_report(selection, run).await?),
        })
    }

    pub fn tell_report(&self, selection: &Selection, report: &Report, phrases: Phrases) -> Result<Document> {
        let mut document = match report {
            Report::Duel(report) => self.tell_duel_report(selection, report, phrases)?,
            Report::Debate(report) => report.tell(phrases),
            Report::Twenty(report) => Document(report.games.iter().flat_map(|game| game.tell(phrases).0).collect()),
            Report::League(report) => report.tell(phrases),
        };
        document.append(self.tell_run(&report.summary().listing, phrases));
        Ok(document)
    }

    /// The selected matches in full, as data and for people.
    pub async fn read_matches(&self, selection: &Selection, phrases: Phrases) -> Result<(Value, Document)> {
        let mut document = Document::default();
        let data = match &selection.plan.game {
            Game::Duel(_) => {
                let duels = self.duel_results(selection).await?;
                for duel in &duels {
                    document.append(self.tell_duel(selection, duel, phrases)?);
                }
                json!(duels)
            }
            Game::Debate(settings) => {
                let debates = self.debate_results(selection, settings).await?;
                debates.iter().for_each(|debate| document.append(debate.tell(phrases)));
                json!(debates)
            }
            Game::Twenty(settings) => {
                let games = self.guessing_report(selection, settings).await?.games;
                games.iter().for_each(|game| document.append(game.tell(phrases)));
                json!(games)
            }
            Game::League(run) => {
                let account = self.league_source(selection, run).await?.1.account(phrases);
                document = account.tell(|_| true, phrases);
                json!([account])
            }
        };
        if document.0.is_empty() {
            document = self.tell_run(&self.listing(selection).await?, phrases);
        }
        Ok((data, document))
    }

    /// Returns the folders written: one for each selected match that has begun.
    pub async fn export(&self, selection: &Selection, to: &Path, phrases: Phrases) -> Result<Vec<PathBuf>> {
        match &selection.plan.game {
            Game::Duel(_) => self.export_duels(selection, to, phrases).await,
            Game::Debate(settings) => {
                let mut folders = Vec::new();
                for debate in self.debate_results(selection, settings).await? {
                    let folder = to.join(&debate.id);
                    folders.push(self.exported_debate(selection, debate, phrases).await?.write(folder)?);
                }
                Ok(folders)
            }
            Game::Twenty(settings) => self.export_guessing(selection, settings, to, phrases).await,
            Game::League(run) => {
                let (id, source) = self.league_source(selection, run).await?;
                let exported = source.exported(json!(self.paid_calls(&id).await?), phrases);
                Ok(vec![exported.write(to.join(&source.played.record.label))?])
            }
        }
    }

    async fn export_guessing(
        &self,
        selection: &Selection,
        settings: &GuessingSettings,
        to: &Path,
        phrases: Phrases,
    ) -> Result<Vec<PathBuf>> {
        let mut folders = Vec::new();
        for (id, game) in self.guessing_games(selection, settings).await? {
            let moves = self.store.moves(&id).await?.into_iter();
            let exported = Exported {
                transcript: moves.map(|it| Utterance { speaker: it.seat.name().to_owned(), text: it.text }).collect(),
                sidecar: json!({"format": EXPORT_FORMAT, "match": id, "calls": self.paid_calls(&id).await?, "plan": selection.plan}),
                verdicts: json!({"format": EXPORT_FORMAT, "match": id, "game": game}),
                article: game.tell(phrases),
            };
            folders.push(exported.write(to.join(&id))?);
        }
        Ok(folders)
    }
}
