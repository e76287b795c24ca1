//! The arena as a server shows it: runs that play in the background, matches to watch, and seats to take.

mod pages;
mod seat;
mod watch;

use std::{path::Path, sync::Arc};

pub use RunService as Gallery;
use dohyo_game::{Lang, Money};
use dohyo_store::{MatchState, StoredMatch};
pub use pages::{Overview, RunCard, RunPage};
use parking_lot::Mutex;
use rand::seq::IndexedRandom;
pub use seat::SeatView;
use serde::{Deserialize, Serialize};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;
pub use watch::{MatchBackstage, MatchView};

use crate::{
    Arena, Audience, Error, Game, Phrases, Report, Result,
    games::{
        debate::{DebateRequest, RunTerms},
        duel::DuelRequest,
        league::{League, PlayRequest, ResumeRequest},
        twenty::daily::{Code, SiteResult},
    },
    models::HUMAN,
    progress::Log,
    run::{
        ConnectedRun, DEFAULT_CAP, DEFAULT_MAX_TOKENS, DEFAULT_ROUNDS, MAX_TOKENS, PlannedRun, ROUNDS, RunStatus,
        Selection, TURNS, within,
    },
};

/// A request is answered only once every match of its run is stored.
const MOST_REPEATS: i64 = 10_000;

/// What the start form sends. A game ignores the fields of the others.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default)]
pub struct NewRun {
    /// `duel`, `debate` or `league`.
    pub game: String,
    /// US dollars.
    #[schema(value_type = Option<String>)]
    pub cap: Option<Money>,
    pub dry_run: bool,
    pub repeats: Option<u32>,
    pub max_tokens: Option<u32>,
    /// The name `human` seats the admin.
    pub players: Vec<String>,
    /// One of these, drawn at random, takes the second player's place.
    pub opponents: Vec<String>,
    pub spectator: Option<String>,
    pub turns: Option<u32>,
    pub topic: Option<String>,
    pub motion: Option<String>,
    pub pro: String,
    pub con: String,
    pub judges: Vec<String>,
    pub rounds: Option<u32>,
    pub live: bool,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Started {
    pub run: String,
    #[serde(rename = "match")]
    pub first_match: String,
    pub seated: bool,
}

pub struct RunService {
    pub arena: Arena,
    league: Option<League>,
    audience: Audience,
    playing: Mutex<JoinSet<()>>,
    /// The report last asked for, and its run's card then. Making one at a time leaves the cores to the players.
    last_report: tokio::sync::Mutex<Option<(RunCard, Arc<Report>)>>,
}

impl Arena {
    /// Runs that it starts stop, resumable, when `interrupt` is cancelled.
    pub async fn run_service(&self, league: Option<&Path>, interrupt: CancellationToken) -> Result<RunService> {
        let audience = Audience { watcher: Arc::new(Log), person: None, interrupt };
        let mut service = RunService {
            arena: self.clone(),
            league: None,
            audience,
            playing: Mutex::default(),
            last_report: Default::default(),
        };
        if let Some(folder) = league {
            let league = service.league.insert(self.league(folder, Arc::new(Log)).await?);
            league.status(Phrases(Lang::En)).await?;
        }
        Ok(service)
    }
}

fn seats_the_admin(selection: &Selection) -> bool {
    selection.plan.contestants.iter().any(|who| who.name == HUMAN)
}

impl RunService {
    pub fn league(&self) -> SiteResult<&League> {
        self.league
            .as_ref()
            .ok_or_else(|| Code::NotFound.because("this server has no league; start it with --league DIR"))
    }

    /// A run or a match. To a visitor, one that is not published does not exist.
    pub async fn find(&self, id: &str, is_admin: bool) -> SiteResult<Selection> {
        match self.arena.select(Some(id)).await {
            Ok(selection) if is_admin => Ok(selection),
            Ok(selection) if selection.run.is_published => Ok(selection.for_visitors()),
            Ok(_) | Err(Error::Usage(_)) => Err(Code::NotFound.because("there is no such run or match")),
            Err(error) => Err(error.into()),
        }
    }

    /// While a person still has to play or judge, nothing about the other seats may be shown.
    pub(crate) async fn is_blind(&self, selection: &Selection) -> Result<bool> {
        let counts = self.arena.store.match_counts(selection.run_id()).await?;
        Ok(seats_the_admin(selection)
            && counts.complete < counts.planned
            && !matches!(selection.plan.game, Game::League(_)))
    }

    pub async fn refuse_if_blind(&self, selection: &Selection) -> SiteResult<()> {
        if self.is_blind(selection).await? {
            Err(Code::Forbidden.because("a blind seat is still open"))
        } else {
            Ok(())
        }
    }

    pub async fn report(&self, selection: &Selection) -> Result<Arc<Report>> {
        let (card, mut last) = (self.card(selection).await?, self.last_report.lock().await);
        // A league's report also follows its repository.
        let is_settled = card.status == RunStatus::Complete && card.game != "league";
        if let Some((_, report)) = last.as_ref().filter(|(then, _)| is_settled && *then == card) {
            return Ok(report.clone());
        }
        Ok(last.insert((card, self.arena.report(selection).await?.into())).1.clone())
    }

    fn play(&self, connected: ConnectedRun) {
        let mut playing = self.playing.lock();
        while playing.try_join_next().is_some() {}
        playing.spawn(async move {
            if let Err(error) = connected.play().await {
                tracing::error!(error = error.to_string(), "a run stopped");
            }
        });
    }

    /// Waits for the runs that were interrupted to store what they have.
    pub async fn wind_down(&self) {
        let playing = std::mem::take(&mut *self.playing.lock());
        playing.join_all().await;
    }

    async fn launch(&self, connected: ConnectedRun) -> Result<Started> {
        let (run, selection) = (connected.run_id().to_owned(), self.arena.select(Some(connected.run_id())).await?);
        let first_match = self.arena.store.matches(&run).await?.into_iter().next().map(|it| it.id).unwrap_or_default();
        self.play(connected);
        Ok(Started { run, first_match, seated: seats_the_admin(&selection) })
    }

    fn league_request(new: &NewRun) -> PlayRequest {
        let motion = new.motion.clone().filter(|it| !it.trim().is_empty());
        PlayRequest { live: new.live, motion, cap: new.cap, ..PlayRequest::default() }
    }

    pub async fn plan(&self, new: &NewRun, lang: Lang) -> SiteResult<PlannedRun> {
        let (repeats, cap) =
            (within("repeats", new.repeats, 1..=MOST_REPEATS)?.unwrap_or(1), new.cap.unwrap_or(DEFAULT_CAP));
        let (max_tokens, lang) = (within("max_tokens", new.max_tokens, MAX_TOKENS)?, lang.japanese_or_english());
        Ok(match new.game.as_str() {
            "duel" if (1..=2).contains(&new.players.len()) => {
                let mut request = DuelRequest {
                    players: new.players.clone(),
                    spectator: new.spectator.clone(),
                    turns: within("turns", new.turns, TURNS)?,
                    max_tokens,
                    repeats,
                    concurrency: None,
                    cap,
                    interview: true,
                    lang,
                    seed: None,
                    topic: new.topic.clone(),
                    prompts: None,
                    rubric: None,
                };
                // An estimate would show which was drawn, so it is of the first.
                let drawn = if new.dry_run { new.opponents.first() } else { new.opponents.choose(&mut rand::rng()) };
                if let Some(opponent) = drawn {
                    request.players = vec![new.players[0].clone(), opponent.clone()];
                }
                self.arena.plan_duel(&request).await?
            }
            "debate" if !new.judges.is_empty() => {
                let request = DebateRequest {
                    motion: new.motion.clone().unwrap_or_default(),
                    debaters: [new.pro.clone(), new.con.clone()],
                    stances: None,
                    rounds: within("rounds", new.rounds, ROUNDS)?.unwrap_or(DEFAULT_ROUNDS),
                    max_tokens: max_tokens.unwrap_or(DEFAULT_MAX_TOKENS),
                    repeats,
                };
                self.arena
                    .plan_debate(
                        &request,
                        &RunTerms { judges: new.judges.clone(), lang, seed: None, concurrency: None, cap },
                    )
                    .await?
            }
            "league" => self.league()?.plan_match(&RunService::league_request(new)).await?,
            _ => {
                return Err(
                    Code::BadRequest.because("start a duel with its players, a debate with a judge, or a league match")
                );
            }
        })
    }

    pub async fn start(&self, new: &NewRun, lang: Lang) -> SiteResult<Started> {
        let connected = match new.game.as_str() {
            "league" => self.league()?.begin(&RunService::league_request(new), &self.audience).await?,
            _ => self.arena.begin(self.plan(new, lang).await?, &self.audience).await?,
        };
        Ok(self.launch(connected).await?)
    }

    /// `cap` is the run's new total.
    pub async fn resume(&self, selection: &Selection, cap: Option<Money>) -> Result<()> {
        match self.arena.reopen(selection, cap, &self.audience).await {
            Ok(connected) => {
                self.play(connected);
                Ok(())
            }
            Err(error) if self.is_blind(selection).await? => {
                tracing::warn!(error = error.to_string(), "a run with a blind seat cannot go on");
                Err(Error::Usage("it cannot go on. The cause would name a model, so it is in the server's log".into()))
            }
            Err(error) => Err(error),
        }
    }

    pub async fn resume_league_match(&self, label: &str) -> SiteResult<Started> {
        let request = ResumeRequest { id: Some(label.to_owned()), ..ResumeRequest::default() };
        let connected = self.league()?.resume(&request, &self.audience).await?;
        Ok(self.launch(connected.ok_or_else(|| Code::Conflict.because("this match is not unfinished"))?).await?)
    }

    /// Changes whenever the match's view or its seat's may have.
    pub async fn pulse(&self, id: &str) -> Result<Option<(i64, MatchState, bool)>> {
        let Some(stored) = self.arena.store.match_by_id(id).await? else { return Ok(None) };
        Ok(Some((stored.moves, stored.state, self.arena.store.run_state(&stored.run).await?.stop_reason.is_some())))
    }
}

fn state_of(stored: &StoredMatch, selection: &Selection) -> &'static str {
    match stored.state {
        MatchState::Complete => "complete",
        MatchState::Waiting => "waiting",
        MatchState::Playing => "playing",
        MatchState::Ready if selection.run.stop_reason.is_none() && stored.started => "playing",
        MatchState::Ready if selection.run.stop_reason.is_none() || !stored.started => "not_started",
        MatchState::Ready | MatchState::Failed => "stopped",
    }
}

fn the_match(selection: &Selection) -> SiteResult<&StoredMatch> {
    selection.only.as_ref().ok_or_else(|| Code::NotFound.because("there is no such match"))
}
