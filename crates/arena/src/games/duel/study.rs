//! Studies of duels.

use std::path::Path;

use async_trait::async_trait;
use dohyo_game::{Lang, Money};

use super::{DuelRequest, plan::setup};
use crate::{
    Arena, Audience, Game, Result,
    contract::{StudyItem, StudyKind, StudyRules},
    models::{Contestant, ModelResolver},
    run::Setup,
    study::{Cell, StudyFile},
};

pub(crate) struct DuelStudy;

#[async_trait]
impl StudyKind for DuelStudy {
    fn rules(&self) -> StudyRules {
        StudyRules {
            keys: &["max_tokens", "turns", "spectator", "interview", "topic", "prompts", "rubric", "yardstick"],
            required_keys: &[],
            official: Some("spectator"),
            plays_alone: false,
        }
    }

    fn officials(&self, file: &StudyFile) -> usize {
        usize::from(file.spectator.is_some())
    }

    async fn prepare(
        &self,
        arena: &Arena,
        file: &StudyFile,
        lang: Lang,
        folder: &Path,
        _: &Audience,
    ) -> Result<(Game, Vec<Contestant>)> {
        let request = DuelRequest {
            players: file.models.clone(),
            spectator: file.spectator.clone(),
            turns: file.turns,
            max_tokens: file.max_tokens,
            repeats: file.repeats,
            concurrency: None,
            cap: Money::ZERO,
            interview: file.interview.unwrap_or(false),
            lang,
            seed: None,
            topic: file.topic.clone(),
            prompts: file.prompts.as_ref().map(|path| folder.join(path)),
            rubric: file.rubric.as_ref().map(|path| folder.join(path)),
        };
        Ok((Game::Duel(request.settings()?), ModelResolver::new(arena)?.resolve_chat_models(&file.spectator).await?))
    }

    fn setup(&self, cell: Cell, _: &StudyItem, officials: usize) -> Result<Setup> {
        // The opener changes with every repeat, and the seats with every second.
        Ok(setup([0, 1, 3, 2][cell.repeat % 4], cell.players, (officials > 0).then_some(0)))
    }
}
