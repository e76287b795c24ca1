//! The league's implementation of the game contract.

use async_trait::async_trait;
use dohyo_document::Document;
use dohyo_game::{Ask, Money, Move};
use dohyo_league::{LeagueMatch, MatchRecord, Part, Proceedings, step};
use dohyo_store::StoredMatch;
use serde_json::{Value, json};

use super::{
    League, LeagueReport, LeagueRun, ResumeRequest,
    results::{league_report, league_source},
};
use crate::{
    Arena, Audience, Phrases, Result, StepDisplay,
    contract::{Exported, GameKind, OutsideRecord},
    engine::Rulebook,
    report::match_view::MatchView,
    run::{ConnectedRun, Selection, Setup},
};

#[async_trait]
impl GameKind for LeagueRun {
    const NAME: &'static str = "league";
    const IS_BLIND: bool = false;
    const HAS_OUTSIDE_RECORD: bool = true;

    type Report = LeagueReport;

    fn rulebook(&self) -> Result<Rulebook> {
        Ok(Box::new(|setup| Ok(Box::new(LeagueMatch::new(setup.terms::<MatchRecord>()?.terms)?))))
    }

    fn step_display(&self, ask: &Ask, phrases: Phrases) -> StepDisplay {
        match ask.step {
            step::SPEECH => StepDisplay::numbered_speech(ask),
            step::CALL => StepDisplay::Hidden,
            step => StepDisplay::Notice(
                phrases.fill("league-working", json!({"seat": ask.seat, "step": phrases.name("league-move", step)})),
            ),
        }
    }

    fn fill_view(&self, view: &mut MatchView, setup: &Setup, moves: &[Move], phrases: Phrases) -> Result<()> {
        let record: MatchRecord = setup.terms()?;
        let (terms, state) = (&record.terms, Proceedings::of(&record.terms, moves)?);
        view.title.clone_from(&terms.motion.text);
        for turn in state.speeches() {
            let phase =
                terms.phases.iter().find(|it| turn.part == Part::Speech(it.id.clone())).map(|it| it.name.clone());
            view.add_turn(terms.name(&turn.speaker), turn.speaker == terms.players[1], phase, &turn.text);
        }
        if let Some(verdict) = &state.verdict {
            let won = |id: &String| phrases.fill("league-won-by", json!({"name": terms.name(id)}));
            let summary = verdict.winner.as_ref().map_or_else(|| phrases.say("debate-tie"), won);
            view.add_verdict(terms.name(dohyo_league::role::REFEREE), summary, &verdict.reason, None);
        }
        Ok(())
    }

    async fn report(&self, arena: &Arena, selection: &Selection) -> Result<LeagueReport> {
        league_report(arena, selection, self).await
    }

    async fn read_matches(&self, arena: &Arena, selection: &Selection, phrases: Phrases) -> Result<(Value, Document)> {
        let page = league_source(arena, selection, self).await?.narrative(phrases);
        Ok((json!([page]), page.render(|_| true, phrases)))
    }

    async fn export(
        &self,
        arena: &Arena,
        selection: &Selection,
        stored: &StoredMatch,
        phrases: Phrases,
    ) -> Result<Exported> {
        let calls = json!(arena.paid_calls(&stored.id).await?);
        Ok(league_source(arena, selection, self).await?.exported(calls, phrases))
    }

    async fn outside_record(&self, arena: &Arena, audience: &Audience) -> Result<Option<Box<dyn OutsideRecord>>> {
        let league = arena.league(&self.repository, audience.watcher.clone()).await?;
        Ok(Some(Box::new(CommittedMatch { league, record: self.record.clone() })))
    }
}

struct CommittedMatch {
    league: League,
    record: String,
}

#[async_trait]
impl OutsideRecord for CommittedMatch {
    async fn save(&self, run: &str) -> Result<()> {
        self.league.save(run).await
    }

    async fn reopen(&self, cap: Option<Money>, audience: &Audience) -> Result<Option<ConnectedRun>> {
        let request = ResumeRequest { id: Some(self.record.clone()), cap, ..ResumeRequest::default() };
        self.league.resume(&request, audience).await
    }

    async fn agrees_with(&self, stored: &StoredMatch) -> Result<bool> {
        self.league.agrees_with(stored).await
    }
}
