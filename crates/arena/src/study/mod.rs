//! Studies: every pairing of some models, balanced and interleaved, from one file.

mod design;
mod file;
mod yardstick;

use std::{collections::BTreeSet, path::Path};

use design::Cell;
use dohyo_game::{Lang, Money};
use file::StudyGame;
pub use file::{EXAMPLES, StudyFile};
use serde::{Deserialize, Serialize};
pub use yardstick::Yardstick;

use crate::{
    Arena, Audience, Error, Game, Result,
    games::{
        debate::{self, RunTerms},
        duel,
        twenty::GuessingSettings,
    },
    models::{ModelResolver, same_family_warnings},
    run::{DEFAULT_CAP, DEFAULT_MAX_TOKENS, DEFAULT_ROUNDS, PlannedRun, RunPlan, Selection, Setup, new_matches},
};

const MOST_MATCHES: usize = 1_000_000;

/// What a run keeps of the study that it is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Study {
    pub file: StudyFile,
    pub yardstick: Option<Yardstick>,
}

impl Arena {
    /// The plan with its officials alone: the spectator, the judges or the answerer. The players follow them.
    async fn study_plan(&self, file: &StudyFile, lang: Lang, folder: &Path, audience: &Audience) -> Result<RunPlan> {
        let mut resolver = ModelResolver::new(self)?;
        let (game, officials) = match file.game {
            StudyGame::Duel => (
                Game::Duel(file.duel_request(lang, folder).settings()?),
                resolver.resolve_chat_models(&file.spectator).await?,
            ),
            StudyGame::Debate => {
                let terms =
                    RunTerms { judges: file.judges.clone(), lang, seed: None, concurrency: None, cap: Money::ZERO };
                let settings = terms
                    .settings(file.rounds.unwrap_or(DEFAULT_ROUNDS), file.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS))?;
                (Game::Debate(settings), resolver.resolve_chat_models(&file.judges).await?)
            }
            StudyGame::Twenty => {
                let answerer = self.resolve_answerer(file.answerer.as_deref(), audience).await?;
                (Game::Twenty(GuessingSettings::new(lang, self.settings.twenty.thresholds, 0)), vec![answerer])
            }
        };
        Ok(RunPlan::new(game, officials, file.seed, None))
    }

    /// Every match of the study, in order, with `plan` given the players and sizes that they need.
    async fn study_setups(&self, file: &StudyFile, folder: &Path, plan: &mut RunPlan) -> Result<Vec<Setup>> {
        let (mut resolver, officials) = (ModelResolver::new(self)?, file.officials());
        let mut players = Vec::new();
        for name in &file.models {
            if !plan.contestants[officials..].iter().any(|who| who.name == *name) {
                plan.contestants.push(resolver.resolve_chat_model(name).await?);
            }
            players.extend(plan.contestants.iter().rposition(|who| who.name == *name));
        }
        let (official, role) =
            (&plan.contestants[..officials], if file.game == StudyGame::Duel { "spectator" } else { "judge" });
        plan.warnings = resolver.warnings;
        plan.warnings.extend(
            same_family_warnings(role, official, &plan.contestants[officials..])
                .filter(|_| file.game != StudyGame::Twenty),
        );
        plan.concurrency = RunPlan::concurrency_for(&plan.contestants, file.concurrency);
        let (mut items, mut words) = (vec![String::new()], Vec::new());
        if let Game::Twenty(settings) = &mut plan.game {
            let bank = self.bank().await?;
            items = file.word_ids(&bank, folder, plan.seed)?;
            for id in &items {
                words.push(bank.word(id).await?);
            }
            words.iter().try_for_each(|word| settings.make_room(&plan.contestants[0], word, &bank))?;
        } else if file.game == StudyGame::Debate {
            items = file.motion_texts(folder)?;
        }
        let pairings = design::pairings(&players, file.game == StudyGame::Twenty, file.self_pairs);
        if pairings.len().saturating_mul(items.len()).saturating_mul(file.repeats as usize) > MOST_MATCHES {
            return Err(Error::Usage(format!("a study may have {MOST_MATCHES} matches at most")));
        }
        if file.game != StudyGame::Twenty && (file.repeats as usize * items.len()) % 2 == 1 {
            plan.warnings
                .push("each pairing has an odd number of matches, so its openers cannot be quite balanced".into());
        }
        let setup = |cell: Cell| {
            let setup = match file.game {
                StudyGame::Duel => duel::setup(cell.duel_arrangement(), cell.players, (officials > 0).then_some(0)),
                StudyGame::Debate => {
                    debate::setup(&items[cell.item], cell.debate_arrangement(), cell.players, 0..officials)?
                }
                StudyGame::Twenty => GuessingSettings::setup(&words[cell.item], cell.players[0], 0)?,
            };
            let name = format!("{:?} {} {}", cell.players, cell.repeat, items[cell.item]);
            Ok(Setup { cell: Some(name), ..setup })
        };
        design::cells(&pairings, items.len(), file.repeats as usize, plan.seed).into_iter().map(setup).collect()
    }

    /// Checks and prices a study, or with `extending` the matches that the file has beyond that run's.
    pub async fn plan_study(
        &self,
        path: &Path,
        lang: Lang,
        extending: Option<&Selection>,
        audience: &Audience,
    ) -> Result<PlannedRun> {
        let (file, folder) = (StudyFile::read(path)?, path.parent().unwrap_or(Path::new("")));
        let in_file = |error| match error {
            Error::Usage(cause) => Error::Usage(format!("{}: {cause}", path.display())),
            other => other,
        };
        let (mut plan, mut done) = match extending {
            None => (
                self.study_plan(&file, file.lang.unwrap_or(lang), folder, audience).await.map_err(in_file)?,
                BTreeSet::new(),
            ),
            Some(run) => {
                let not_one = || Error::Usage(format!("{} is not a study", run.run_id()));
                file.check_extends(&run.plan.study.as_ref().ok_or_else(not_one)?.file).map_err(in_file)?;
                let matches = self.store.matches(run.run_id()).await?;
                (
                    run.plan.clone(),
                    matches.iter().filter_map(|it| Some(it.setup["cell"].as_str()?.to_owned())).collect(),
                )
            }
        };
        let mut setups = self.study_setups(&file, folder, &mut plan).await.map_err(in_file)?;
        setups.retain(|setup| done.insert(setup.cell.clone().unwrap_or_default()));
        let yardstick = match &file.yardstick {
            Some(source) => Some(self.yardstick(source, folder, &plan).await?),
            None => None,
        };
        let cap = file.cap.unwrap_or(DEFAULT_CAP);
        plan.study = Some(Study { file, yardstick });
        Ok(PlannedRun { plan, setups, cap })
    }

    /// Adds a proposal's matches to the study that it was made for, and plays them. Its cap is the new total.
    pub async fn extend_study(&self, run: &Selection, planned: PlannedRun, audience: &Audience) -> Result<Selection> {
        let had = self.store.match_counts(run.run_id()).await?.planned;
        // A missing key must be found while the study is still as it was.
        planned.plan.check_keys()?;
        if self.is_playing(run.run_id()).await? {
            return Err(Error::Usage(format!("{} is still being played; let it finish, or stop it", run.run_id())));
        }
        if !self.store.extend_run(run.run_id(), &planned.plan, had, new_matches(&planned.setups)?).await? {
            return Err(Error::Failed("another process has just extended this study".into()));
        }
        self.resume(&self.select(Some(run.run_id())).await?, Some(planned.cap), audience).await
    }
}
