//! Studies in which models guess words.

use std::path::Path;

use async_trait::async_trait;
use dohyo_files::rows::{self, Columns};
use dohyo_game::Lang;

use super::{Bank, GuessingSettings};
use crate::{
    Arena, Audience, Error, Game, Result,
    contract::{StudyItem, StudyKind, StudyRules},
    ids::draw,
    models::Contestant,
    run::{RunPlan, Setup},
    study::{Cell, Items, StudyFile, distinct},
};

pub(crate) struct GuessingStudy;

#[async_trait]
impl StudyKind for GuessingStudy {
    fn rules(&self) -> StudyRules {
        StudyRules { keys: &["words", "answerer"], required_keys: &["words"], official: None, plays_alone: true }
    }

    fn officials(&self, _: &StudyFile) -> usize {
        1
    }

    async fn prepare(
        &self,
        arena: &Arena,
        file: &StudyFile,
        lang: Lang,
        _: &Path,
        audience: &Audience,
    ) -> Result<(Game, Vec<Contestant>)> {
        let answerer = arena.resolve_answerer(file.answerer.as_deref(), audience).await?;
        Ok((Game::Twenty(GuessingSettings::new(lang, arena.settings.twenty.thresholds, 0)), vec![answerer]))
    }

    async fn items(
        &self,
        arena: &Arena,
        file: &StudyFile,
        folder: &Path,
        plan: &mut RunPlan,
    ) -> Result<Vec<StudyItem>> {
        let (bank, mut items) = (arena.bank().await?, Vec::new());
        for name in word_ids(file, &bank, folder, plan.seed)? {
            let word = bank.word(&name).await?;
            if let Game::Twenty(settings) = &mut plan.game {
                settings.make_room(&plan.contestants[0], &word, &bank)?;
            }
            items.push(StudyItem { name, terms: serde_json::to_value(word)? });
        }
        Ok(items)
    }

    fn setup(&self, cell: Cell, word: &StudyItem, _: usize) -> Result<Setup> {
        Ok(GuessingSettings::setup(word.terms.clone(), cell.players[0], 0))
    }
}

fn word_ids(file: &StudyFile, bank: &Bank, folder: &Path, seed: u64) -> Result<Vec<String>> {
    let id = |name: &str| bank.require(name).map(str::to_owned);
    distinct(
        "words",
        match &file.words {
            Some(Items::Listed(names)) => names.iter().map(|name| id(name)).collect::<Result<_>>()?,
            Some(Items::File(path)) => rows::read_some(&folder.join(path), Columns::new(&["word"], &[]), |row| {
                id(row.text("word")?).map_err(|it| it.to_string())
            })?,
            Some(Items::Drawn(count)) => {
                let mut ids: Vec<String> = bank.headings().map(|heading| heading.id.clone()).collect();
                if *count > ids.len() {
                    return Err(Error::Usage(format!("`words` is {count}, and the bank has {}", ids.len())));
                }
                ids.sort_by_cached_key(|id| draw(seed, id, &[]));
                ids.into_iter().take(*count).collect()
            }
            None => Vec::new(),
        },
    )
}
