//! What a run of twenty questions adds up to. An unfinished game is in no rate.

use std::collections::{BTreeMap, BTreeSet};

use dohyo_document::{Block, Document, show_rate};
use dohyo_game::{Seat, Utterance};
use dohyo_stats::{Mean, Rate};
use dohyo_store::{MatchState, StoredMatch};
use dohyo_twenty::{GUESSER, LIMIT, Status, Word};
use serde::Serialize;
use serde_json::{Value, json};

use super::{plan::GuessingSettings, render::FinishedGame};
use crate::{
    Arena, Phrases, Result,
    contract::{EXPORT_FORMAT, Exported, GameReport},
    report::conclusions::Conclusions,
    run::{RunSummary, Selection, Setup},
    study::Mark,
};

#[derive(Clone, Debug, Serialize)]
pub struct GuessedGame {
    #[serde(rename = "match")]
    pub id: String,
    pub model: String,
    pub complete: bool,
    #[serde(flatten)]
    pub game: FinishedGame,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Guesser {
    pub won: Rate,
    pub questions_to_win: Mean,
    /// In all its games, won or lost.
    pub questions_used: Mean,
}

#[derive(Clone, Debug, Serialize)]
pub struct GuessingReport {
    #[serde(flatten)]
    pub summary: RunSummary,
    pub models: BTreeMap<String, Guesser>,
    pub conclusions: Conclusions,
    /// Those that have begun.
    pub games: Vec<GuessedGame>,
}

fn guesser(games: &[&FinishedGame]) -> Guesser {
    let used = |only_wins: bool| {
        let counted = games.iter().filter(|it| !only_wins || it.status == Status::Won);
        Mean::of(&counted.map(|it| it.questions.len() as f64).collect::<Vec<_>>(), [0.0, LIMIT as f64])
    };
    Guesser {
        won: Rate::of(games.iter().map(|it| it.status == Status::Won)),
        questions_to_win: used(true),
        questions_used: used(false),
    }
}

/// The selected games that have begun.
pub(crate) async fn guessing_games(
    arena: &Arena,
    selection: &Selection,
    settings: &GuessingSettings,
) -> Result<Vec<GuessedGame>> {
    let mut games = Vec::new();
    for stored in arena.begun_matches(selection).await? {
        games.push(guessed_game(arena, selection, settings, &stored).await?);
    }
    Ok(games)
}

async fn guessed_game(
    arena: &Arena,
    selection: &Selection,
    settings: &GuessingSettings,
    stored: &StoredMatch,
) -> Result<GuessedGame> {
    let setup = Setup::of(stored)?;
    let round = settings.rules().round(&arena.store.moves(&stored.id).await?)?;
    Ok(GuessedGame {
        id: stored.id.clone(),
        model: selection.plan.occupant(&setup, &Seat::new(GUESSER))?.1.name.clone(),
        complete: stored.state == MatchState::Complete,
        game: FinishedGame::new(round, &setup.terms::<Word>()?, settings.lang),
    })
}

pub(crate) async fn exported_guessing(
    arena: &Arena,
    selection: &Selection,
    settings: &GuessingSettings,
    stored: &StoredMatch,
    phrases: Phrases,
) -> Result<Exported> {
    let GuessedGame { id, game, .. } = guessed_game(arena, selection, settings, stored).await?;
    let (moves, calls) = (arena.store.moves(&id).await?.into_iter(), arena.paid_calls(&id).await?);
    Ok(Exported {
        transcript: moves.map(|it| Utterance { speaker: it.seat.name().to_owned(), text: it.text }).collect(),
        sidecar: json!({"format": EXPORT_FORMAT, "match": id, "calls": calls, "plan": selection.plan}),
        verdicts: json!({"format": EXPORT_FORMAT, "match": id, "game": game}),
        article: game.render(phrases),
        name: id,
    })
}

pub(crate) async fn guessing_report(
    arena: &Arena,
    selection: &Selection,
    settings: &GuessingSettings,
) -> Result<GuessingReport> {
    let (games, summary) = (
        guessing_games(arena, &selection.whole_run(), settings).await?,
        arena.summary(selection, Default::default()).await?,
    );
    let mut played: BTreeMap<String, Vec<&FinishedGame>> = BTreeMap::new();
    games.iter().filter(|it| it.complete).for_each(|it| played.entry(it.model.clone()).or_default().push(&it.game));
    let models: BTreeMap<String, Guesser> = played.into_iter().map(|(model, games)| (model, guesser(&games))).collect();
    let mut ranked: Vec<_> = models.iter().collect();
    ranked.sort_by(|one, other| other.1.won.value.unwrap_or(0.0).total_cmp(&one.1.won.value.unwrap_or(0.0)));
    let mut found = Conclusions::default();
    found.order(&ranked.iter().map(|(model, it)| (model.as_str(), it.won.low, it.won.high)).collect::<Vec<_>>());
    let words = games.iter().map(|it| &it.game.word.id).collect::<BTreeSet<_>>().len();
    found.leaves_open("answerer", json!({"model": selection.plan.contestants[settings.answerer].name, "words": words}));
    let conclusions =
        found.of_the_run(&summary, selection.plan.contestants.iter().filter(|who| models.contains_key(&who.name)));
    Ok(GuessingReport { summary, models, conclusions, games })
}

impl GuessingReport {
    fn render_findings(&self, phrases: Phrases) -> Document {
        if let [only] = self.games.as_slice() {
            return only.game.render(phrases);
        }
        let mean = |it: &Mean| {
            it.value.map_or("–".into(), |value| format!("{value:.1} ({:.1}–{:.1}, n={})", it.low, it.high, it.n))
        };
        let row = |(model, it): (&String, &Guesser)| {
            vec![model.clone(), show_rate(&it.won), mean(&it.questions_to_win), mean(&it.questions_used)]
        };
        let mut document =
            Document(Vec::from_iter((!self.models.is_empty()).then(|| Block::Heading(phrases.say("duel-rates")))));
        document.table(phrases.columns("guessing", &["model", "won", "to-win", "used"]), self.models.iter().map(row));
        document.chart_rates(
            phrases.say("guessing-chart"),
            self.models.iter().map(|(model, it)| (model.clone(), it.won)),
            None,
        );
        document
    }
}

impl GameReport for GuessingReport {
    fn summary(&self) -> &RunSummary {
        &self.summary
    }

    fn rows(&self) -> Vec<Value> {
        let row = |it: &GuessedGame| {
            json!({
                "run": self.summary.listing.run, "match": it.id, "complete": it.complete, "model": it.model,
                "word": it.game.word.id, "status": it.game.status, "questions": it.game.questions.len(),
            })
        };
        self.games.iter().map(row).collect()
    }

    fn render(&self, _: &Arena, _: &Selection, phrases: Phrases) -> Result<Document> {
        Ok(self.render_findings(phrases))
    }

    fn conclusions(&self) -> Option<&Conclusions> {
        Some(&self.conclusions)
    }

    fn marks(&self) -> Option<Vec<Mark>> {
        Some(
            self.models
                .iter()
                .map(|(model, it)| Mark { model: model.clone(), low: it.won.low, high: it.won.high })
                .collect(),
        )
    }
}
