//! The duel's implementation of the game contract.

use std::sync::Arc;

use async_trait::async_trait;
use dohyo_document::{Document, percent};
use dohyo_duel::{Duel, DuelSettings, Judgement, Player, Record, Script, step};
use dohyo_game::{Ask, Move};
use dohyo_store::StoredMatch;
use serde_json::{Value, json};

use super::{DuelReport, export::exported_duel, render::render_duel, report::duel_report, results::duel_results};
use crate::{
    Arena, Phrases, Result, StepDisplay,
    contract::{Exported, GameKind},
    engine::Rulebook,
    report::match_view::MatchView,
    run::{Selection, Setup},
};

#[async_trait]
impl GameKind for DuelSettings {
    const NAME: &'static str = "duel";
    const TAKES_YARDSTICK: bool = true;

    type Report = DuelReport;

    fn rulebook(&self) -> Result<Rulebook> {
        let script = Arc::new(Script::new(self.clone())?);
        Ok(Box::new(move |setup| Ok(Box::new(Duel::new(script.clone(), setup.terms::<Player>()?)))))
    }

    fn step_display(&self, ask: &Ask, phrases: Phrases) -> StepDisplay {
        match ask.step {
            step::SPEECH => StepDisplay::numbered_speech(ask),
            step::VERDICT => StepDisplay::verdict(ask, phrases),
            _ => StepDisplay::Notice(phrases.fill("duel-step-interview", json!({"seat": ask.seat}))),
        }
    }

    fn fill_view(&self, view: &mut MatchView, _: &Setup, moves: &[Move], phrases: Phrases) -> Result<()> {
        let record = Record::of(self, moves)?;
        view.title = self.topic.clone().unwrap_or_else(|| phrases.say("view-duel"));
        record
            .transcript
            .iter()
            .for_each(|said| view.add_turn(&said.speaker, said.speaker == Player::Beta.name(), None, &said.text));
        let players = Player::BOTH.into_iter().map(|player| (player.name().to_owned(), record.judgement(player)));
        for (seat, judgement) in players.chain(record.spectator.iter().map(|it| (phrases.say("duel-spectator"), it))) {
            match judgement {
                Judgement::Valid(it) => {
                    let values = json!({
                        "identity": phrases.name("identity", it.identity), "sure": percent(it.identity_confidence),
                        "strength": phrases.name("strength", it.strength), "strength_sure": percent(it.strength_confidence),
                    });
                    view.add_verdict(&seat, phrases.fill("view-verdict", values), &it.reason, Some(it.decisive_turn));
                }
                Judgement::Unreadable { .. } => view.add_verdict(&seat, phrases.say("duel-unreadable"), "", None),
                Judgement::Pending { .. } => {}
            }
        }
        Ok(())
    }

    async fn report(&self, arena: &Arena, selection: &Selection) -> Result<DuelReport> {
        duel_report(arena, selection).await
    }

    async fn read_matches(&self, arena: &Arena, selection: &Selection, phrases: Phrases) -> Result<(Value, Document)> {
        let (duels, mut document) = (duel_results(arena, selection).await?, Document::default());
        for duel in &duels {
            document.append(render_duel(arena, selection, duel, phrases)?);
        }
        Ok((json!(duels), document))
    }

    async fn export(
        &self,
        arena: &Arena,
        selection: &Selection,
        stored: &StoredMatch,
        phrases: Phrases,
    ) -> Result<Exported> {
        exported_duel(arena, selection, stored, phrases).await
    }
}
