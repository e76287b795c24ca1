//! Studies of debates.

use std::path::Path;

use async_trait::async_trait;
use dohyo_files::rows::{self, Columns};
use dohyo_game::{Lang, Money};

use super::{RunTerms, plan::setup};
use crate::{
    Arena, Audience, Error, Game, Result,
    contract::{StudyItem, StudyKind, StudyRules},
    models::{Contestant, ModelResolver},
    run::{DEFAULT_MAX_TOKENS, DEFAULT_ROUNDS, RunPlan, Setup},
    study::{Cell, Items, StudyFile, distinct},
};

pub(crate) struct DebateStudy;

#[async_trait]
impl StudyKind for DebateStudy {
    fn rules(&self) -> StudyRules {
        StudyRules {
            keys: &["max_tokens", "motions", "judges", "rounds"],
            required_keys: &["motions", "judges"],
            official: Some("judge"),
            plays_alone: false,
        }
    }

    fn officials(&self, file: &StudyFile) -> usize {
        file.judges.len()
    }

    async fn prepare(
        &self,
        arena: &Arena,
        file: &StudyFile,
        lang: Lang,
        _: &Path,
        _: &Audience,
    ) -> Result<(Game, Vec<Contestant>)> {
        let terms = RunTerms { judges: file.judges.clone(), lang, seed: None, concurrency: None, cap: Money::ZERO };
        let settings =
            terms.settings(file.rounds.unwrap_or(DEFAULT_ROUNDS), file.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS))?;
        Ok((Game::Debate(settings), ModelResolver::new(arena)?.resolve_chat_models(&file.judges).await?))
    }

    async fn items(&self, _: &Arena, file: &StudyFile, folder: &Path, _: &mut RunPlan) -> Result<Vec<StudyItem>> {
        Ok(motions(file, folder)?.into_iter().map(|name| StudyItem { name, ..StudyItem::default() }).collect())
    }

    fn setup(&self, cell: Cell, motion: &StudyItem, officials: usize) -> Result<Setup> {
        setup(&motion.name, arrangement(&cell), cell.players, 0..officials)
    }
}

fn motions(file: &StudyFile, folder: &Path) -> Result<Vec<String>> {
    distinct(
        "motions",
        match &file.motions {
            Some(Items::Listed(motions)) => motions.clone(),
            Some(Items::File(path)) => rows::read_some(&folder.join(path), Columns::new(&["motion"], &[]), |row| {
                row.text("motion").map(str::to_owned)
            })?,
            _ => return Err(Error::Usage("`motions` must be a list, or a table's file".into())),
        },
    )
}

/// The sides change with every repeat and every motion, and the opening side so that any four are balanced.
fn arrangement(cell: &Cell) -> usize {
    (cell.repeat + cell.item) % 2 + 2 * ((cell.repeat / 2 + cell.item + cell.item / 2) % 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_debates_have_each_arrangement_however_they_are_made_up() {
        for (items, repeats) in [(1, 4), (2, 2), (4, 1)] {
            let mut arrangements: Vec<usize> =
                crate::study::cells(&[[0, 1]], items, repeats, 1).iter().map(arrangement).collect();
            arrangements.sort_unstable();
            assert_eq!(arrangements, [0, 1, 2, 3], "{items} motions, {repeats} repeats");
        }
    }
}
