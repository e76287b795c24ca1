//! A match for its audience. It is made from the moves alone, so a reader can guess before looking backstage.

use std::sync::Arc;

use dohyo_debate::{Ballot, Side, Vote, Winner, judge_seat};
use dohyo_document::{Block, Document, percent, said_html};
use dohyo_duel::{DuelSettings, Judgement, Player, Record};
use dohyo_game::Move;
use dohyo_league::{MatchRecord, Part, Proceedings};
use dohyo_store::MatchState;
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{RunService, seats_the_admin, state_of, the_match};
use crate::{
    Game, Phrases, Result,
    games::twenty::daily::SiteResult,
    run::{Selection, Setup},
};

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ShownTurn {
    number: usize,
    speaker: String,
    side: usize,
    label: Option<String>,
    html: String,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct ShownVerdict {
    seat: String,
    summary: String,
    html: String,
    decisive_turn: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct MatchView {
    id: String,
    run: String,
    game: &'static str,
    title: String,
    pub state: &'static str,
    has_seat: bool,
    turns: Vec<ShownTurn>,
    verdicts: Vec<ShownVerdict>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct MatchBackstage {
    html: String,
    /// Of a duel: `same` or `different`.
    truth: Option<String>,
}

impl MatchView {
    fn add_turn(&mut self, speaker: &str, is_second: bool, label: Option<String>, text: &str) {
        self.turns.push(ShownTurn {
            number: self.turns.len(),
            speaker: speaker.into(),
            side: is_second.into(),
            label,
            html: said_html(text),
        });
    }

    fn add_verdict(&mut self, seat: &str, summary: String, reason: &str, decisive_turn: Option<u32>) {
        self.verdicts.push(ShownVerdict { seat: seat.into(), summary, html: said_html(reason), decisive_turn });
    }

    fn show_duel(&mut self, settings: &DuelSettings, moves: &[Move], phrases: Phrases) -> Result<()> {
        let record = Record::of(settings, moves)?;
        self.title = settings.topic.clone().unwrap_or_else(|| phrases.say("gallery-duel"));
        record
            .transcript
            .iter()
            .for_each(|said| self.add_turn(&said.speaker, said.speaker == Player::Beta.name(), None, &said.text));
        let players = Player::BOTH.into_iter().map(|player| (player.name().to_owned(), record.judgement(player)));
        for (seat, judgement) in players.chain(record.spectator.iter().map(|it| (phrases.say("duel-spectator"), it))) {
            match judgement {
                Judgement::Valid(it) => {
                    let values = json!({
                        "identity": phrases.name("identity", it.identity), "sure": percent(it.identity_confidence),
                        "strength": phrases.name("strength", it.strength), "strength_sure": percent(it.strength_confidence),
                    });
                    self.add_verdict(
                        &seat,
                        phrases.fill("gallery-verdict", values),
                        &it.reason,
                        Some(it.decisive_turn),
                    );
                }
                Judgement::Unreadable { .. } => self.add_verdict(&seat, phrases.say("duel-unreadable"), "", None),
                Judgement::Pending { .. } => {}
            }
        }
        Ok(())
    }

    fn show_debate(
        &mut self,
        settings: &dohyo_debate::DebateSettings,
        setup: &Setup,
        moves: &[Move],
        phrases: Phrases,
    ) -> Result<()> {
        let debate = crate::games::debate::rules(&Arc::new(settings.clone()), setup)?;
        // The judges' reasons call them A and B.
        let name = |side: Side| if side == debate.terms.opener { "A" } else { "B" };
        let stance = |side: Side| settings.prompts.stances.get(&side).cloned();
        self.title.clone_from(&debate.terms.motion);
        debate
            .speeches(moves)
            .iter()
            .for_each(|it| self.add_turn(name(it.side), it.side != debate.terms.opener, stance(it.side), &it.text));
        for (judge, ballot) in debate.ballots(moves, dohyo_debate::step::VERDICT).into_iter().enumerate() {
            let won = |side| {
                phrases.fill(
                    "league-won-by",
                    json!({"name": format!("{} ({})", name(side), stance(side).unwrap_or_default())}),
                )
            };
            let (summary, reason) = match ballot {
                Ballot::Valid(Vote { winner: Winner::Pro, reason }) => (won(Side::Pro), reason),
                Ballot::Valid(Vote { winner: Winner::Con, reason }) => (won(Side::Con), reason),
                Ballot::Valid(Vote { winner: Winner::Tie, reason }) => (phrases.say("debate-tie"), reason),
                Ballot::Unreadable { .. } => (phrases.say("duel-unreadable"), String::new()),
                Ballot::Pending { .. } => continue,
            };
            self.add_verdict(judge_seat(judge).name(), summary, &reason, None);
        }
        Ok(())
    }

    fn show_league(&mut self, record: &MatchRecord, moves: &[Move], phrases: Phrases) -> Result<()> {
        let (terms, state) = (&record.terms, Proceedings::of(&record.terms, moves)?);
        self.title.clone_from(&terms.motion.text);
        for turn in state.speeches() {
            let phase =
                terms.phases.iter().find(|it| turn.part == Part::Speech(it.id.clone())).map(|it| it.name.clone());
            self.add_turn(terms.name(&turn.speaker), turn.speaker == terms.players[1], phase, &turn.text);
        }
        if let Some(verdict) = &state.verdict {
            let won = |id: &String| phrases.fill("league-won-by", json!({"name": terms.name(id)}));
            let summary = verdict.winner.as_ref().map_or_else(|| phrases.say("debate-tie"), won);
            self.add_verdict(terms.name(dohyo_league::role::REFEREE), summary, &verdict.reason, None);
        }
        Ok(())
    }
}

impl RunService {
    pub async fn watch(&self, selection: &Selection, phrases: Phrases) -> SiteResult<MatchView> {
        let stored = the_match(selection)?;
        let (setup, moves): (Setup, _) = (Setup::of(stored)?, self.arena.store.moves(&stored.id).await?);
        let mut view = MatchView {
            id: stored.id.clone(),
            run: stored.run.clone(),
            game: selection.plan.game.name(),
            state: state_of(stored, selection),
            has_seat: seats_the_admin(selection) && stored.state != MatchState::Complete,
            ..MatchView::default()
        };
        match &selection.plan.game {
            Game::Duel(settings) => view.show_duel(settings, &moves, phrases)?,
            Game::Debate(settings) => view.show_debate(settings, &setup, &moves, phrases)?,
            Game::League(_) => view.show_league(&setup.terms()?, &moves, phrases)?,
            Game::Twenty(settings) => {
                view.title = phrases.say("gallery-twenty");
                for turn in settings.rules().round(&moves).map_err(crate::Error::from)?.turns {
                    view.add_turn(dohyo_twenty::GUESSER, false, Some(phrases.ruling(&turn.ruling)), &turn.text);
                }
            }
        }
        // Someone who has yet to give a verdict must not read the others'.
        view.verdicts.retain(|_| !view.has_seat);
        Ok(view)
    }

    /// Who sat where, the truth, and what it cost: a [`MatchBackstage`], as JSON.
    pub async fn backstage(&self, selection: &Selection, phrases: Phrases) -> SiteResult<Value> {
        the_match(selection)?;
        self.refuse_if_blind(selection).await?;
        let (data, Document(blocks)) = self.arena.read_matches(selection, phrases).await?;
        let is_shown_already = |block: &Block| {
            matches!(block, Block::Turn { .. }) || *block == Block::Heading(phrases.say("duel-transcript"))
        };
        let backstage = Document(blocks.into_iter().filter(|block| !is_shown_already(block)).collect());
        let truth = data[0]["truth"]["identity"].as_str().map(str::to_owned);
        Ok(json!(MatchBackstage { html: backstage.html(), truth }))
    }
}
