//! Studies: every pairing of some models, balanced and interleaved, from one file.

mod design;
mod file;
mod yardstick;

use std::{collections::BTreeSet, path::Path};

pub(crate) use design::{Cell, cells};
use dohyo_game::Lang;
pub use file::StudyFile;
pub(crate) use file::{Items, distinct};
use serde::{Deserialize, Serialize};
pub(crate) use yardstick::Mark;
pub use yardstick::Yardstick;

pub use crate::games::EXAMPLES;

use crate::{
    Arena, Audience, Error, Result,
    models::{ModelResolver, same_family_warnings},
    run::{DEFAULT_CAP, PlannedRun, RunPlan, Selection, Setup, new_matches},
};

const MOST_MATCHES: usize = 1_000_000;

/// What a run stores about its study.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Study {
    pub file: StudyFile,
    pub yardstick: Option<Yardstick>,
}

impl Arena {
    /// Every match of the study, in order, with `plan` given the players and sizes that they need.
    async fn study_setups(&self, file: &StudyFile, folder: &Path, plan: &mut RunPlan) -> Result<Vec<Setup>> {
        let (mut resolver, kind) = (ModelResolver::new(self)?, file.game.kind());
        let (rules, officials) = (kind.rules(), kind.officials(file));
        let mut players = Vec::new();
        for name in &file.models {
            if !plan.contestants[officials..].iter().any(|who| who.name == *name) {
                plan.contestants.push(resolver.resolve_chat_model(name).await?);
            }
            players.extend(plan.contestants.iter().rposition(|who| who.name == *name));
        }
        plan.warnings = resolver.warnings;
        let (official, playing) = plan.contestants.split_at(officials);
        plan.warnings.extend(rules.official.into_iter().flat_map(|role| same_family_warnings(role, official, playing)));
        plan.concurrency = RunPlan::concurrency_for(&plan.contestants, file.concurrency);
        let items = kind.items(self, file, folder, plan).await?;
        let pairings = design::pairings(&players, rules.plays_alone, file.self_pairs);
        if pairings.len().saturating_mul(items.len()).saturating_mul(file.repeats as usize) > MOST_MATCHES {
            return Err(Error::Usage(format!("a study may have {MOST_MATCHES} matches at most")));
        }
        if !rules.plays_alone && (file.repeats as usize * items.len()) % 2 == 1 {
            plan.warnings
                .push("each pairing has an odd number of matches, so its openers cannot be quite balanced".into());
        }
        let setup = |cell: Cell| {
            let name = format!("{:?} {} {}", cell.players, cell.repeat, items[cell.item].name);
            Ok(Setup { cell: Some(name), ..kind.setup(cell, &items[cell.item], officials)? })
        };
        cells(&pairings, items.len(), file.repeats as usize, plan.seed).into_iter().map(setup).collect()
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
            None => {
                // The plan begins with its officials alone, and the players follow them.
                let prepared = file.game.kind().prepare(self, &file, file.lang.unwrap_or(lang), folder, audience).await;
                let (game, officials) = prepared.map_err(in_file)?;
                (RunPlan::new(game, officials, file.seed, None), BTreeSet::new())
            }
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

    /// Adds a planned run's matches to the study that it extends, and plays them. Its cap is the new total.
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
