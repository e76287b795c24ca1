use clap::Args;
use dohyo_arena::{
    Audience, Error, Report, Result,
    models::HUMAN,
    twenty::{FinishedGame, LocalGame, TurnReply},
};
use dohyo_document::{Block, Document, without_controls};
use dohyo_twenty::{LIMIT, MOST_CHARACTERS, Question, QuestionError, Ruling, Status, Word};
use serde_json::json;

use super::AnswererFlags;
use crate::{
    context::Context,
    exit::Exit,
    run_flags::conclude,
    terminal::{Display, input, output},
};

const GIVING_UP: [&str; 14] = [
    "/giveup",
    "/quit",
    "give up",
    "i give up",
    "ギブアップ",
    "降参",
    "こうさん",
    "me rindo",
    "认输",
    "我认输",
    "放弃",
    "我放弃",
    "포기",
    "포기할래",
];

#[derive(Debug, Args)]
pub struct Play {
    /// A chat model to do the guessing [default: you]
    #[arg(long, value_name = "MODEL")]
    player: Option<String>,

    /// The secret word, by id or name [default: any]
    #[arg(long, value_name = "ID")]
    word: Option<String>,

    /// Decides the word and a model's sampling [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    answerer: AnswererFlags,
}

impl Play {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let word = context.arena.pick_word(self.word.as_deref(), self.seed).await?;
        match self.player.as_deref().filter(|player| *player != HUMAN) {
            Some(player) => self.watch(context, player, &word).await,
            None => self.take_part(context, &word).await,
        }
    }

    async fn watch(&self, context: &Context, player: &str, word: &Word) -> Result<Exit> {
        let (arena, audience) =
            (&context.arena, context.audience(if context.json { Display::Quiet } else { Display::Live }));
        let models = (player, self.answerer.model.as_deref());
        let planned =
            arena.plan_guessing(models, word, (context.phrases.0, self.seed, self.answerer.cap), &audience).await?;
        planned.plan.all_warnings().iter().for_each(|warning| output::notice(&format!("warning: {warning}")));
        let selection = arena.start(planned, &audience).await?;
        let Report::Twenty(report) = arena.report(&selection).await? else {
            return conclude(context, &selection).await;
        };
        let Some(game) = report.games.first().map(|it| &it.game).filter(|game| game.status != Status::Playing) else {
            return conclude(context, &selection).await;
        };
        let listing = &report.summary.listing;
        let mut data = json!(game);
        (data["run"], data["cost_usd"]) = (json!(listing.run), json!(listing.cost_usd));
        context.print(&data, || {
            Ok(Document([game.render_ending(context.phrases).0, arena.render_run(listing, context.phrases).0].concat()))
        })
    }

    async fn take_part(&self, context: &Context, word: &Word) -> Result<Exit> {
        let (phrases, audience) = (context.phrases, context.audience(Display::Quiet));
        let session = context.arena.twenty(self.answerer.model.as_deref(), self.answerer.cap, &audience).await?;
        if session.is_embedded() {
            output::aside(&phrases.say("twenty-embedded"));
            session.get_ready().await?;
            session.read_ahead(word);
            session.read_ahead_in(phrases.0);
        }
        let mut terminal = TerminalGame { context, game: LocalGame::new(&session, word) };
        terminal.say(&phrases.fill("twenty-welcome", json!({"limit": LIMIT})));
        terminal.play(&audience).await?;
        let game = FinishedGame::new(terminal.game.round, word, phrases.0);
        let mut data = json!(game);
        data["cost_usd"] = json!(session.spent());
        context.print(&data, || Ok(game.render_ending(phrases)))
    }
}

struct TerminalGame<'a> {
    context: &'a Context,
    game: LocalGame<'a>,
}

impl TerminalGame<'_> {
    fn write(&self, text: &str) {
        if self.context.json { output::aside_text(text) } else { output::text(text) }
    }

    fn say(&self, line: &str) {
        self.write(&format!("{}\n\n", without_controls(line)));
    }

    async fn play(&mut self, audience: &Audience) -> Result<()> {
        while self.game.round.status() == Status::Playing {
            self.write(&format!("{} ", output::label(&format!("{}/{LIMIT}>", self.game.round.turns.len() + 1))));
            let typed = audience.interrupt.run_until_cancelled(input::line()).await.flatten();
            if !input::is_typed() || typed.is_none() {
                self.write(&format!("{}\n", without_controls(typed.as_deref().unwrap_or_default())));
            }
            match typed.map(|typed| Question::new(&typed, self.context.phrases.0)) {
                None => self.game.round.gave_up = true,
                Some(Ok(question)) if GIVING_UP.contains(&question.folded.as_str()) => self.game.round.gave_up = true,
                Some(Ok(question)) if question.folded == "/hint" => match self.game.hint(self.context.phrases).await? {
                    Some(hint) => self.say(&format!("  {hint}")),
                    None => self.say_freely(&self.context.phrases.say("hint-none")),
                },
                Some(Ok(question)) => self.put(&question).await?,
                Some(Err(QuestionError::Empty)) => {}
                Some(Err(QuestionError::TooLong(length))) => {
                    self.say_freely(
                        &self
                            .context
                            .phrases
                            .fill("twenty-too-long", json!({"length": length, "limit": MOST_CHARACTERS})),
                    );
                }
            }
        }
        Ok(())
    }

    fn say_freely(&self, line: &str) {
        self.say(&format!("  {line} {}", self.context.phrases.say("twenty-no-turn")));
    }

    async fn put(&mut self, question: &Question) -> Result<()> {
        let phrases = self.context.phrases;
        let say = |reply: &TurnReply| {
            phrases.ruling(&Ruling { answer: reply.answer, not_the_answer: reply.not_the_answer.clone() })
        };
        match self.game.ask(question).await {
            Ok(reply) if reply.used_turn => self.say(&format!("  {}", say(&reply))),
            Ok(reply) if reply.repeated => {
                self.say_freely(&phrases.fill("twenty-repeated", json!({"answer": say(&reply)})))
            }
            Ok(reply) => self.say_freely(&say(&reply)),
            // Names and stored answers still work, whatever has become of the model.
            Err(Error::Failed(reason)) => {
                self.say_freely(&phrases.fill("twenty-failed", json!({"reason": phrases.translate(&reason)})))
            }
            Err(other) => return Err(other),
        }
        Ok(())
    }
}

#[derive(Debug, Args)]
pub struct Ask {
    /// An id or a name
    #[arg(long, value_name = "ID")]
    word: String,

    text: String,

    #[command(flatten)]
    answerer: AnswererFlags,
}

impl Ask {
    pub async fn run(self, context: &Context) -> Result<Exit> {
        let question = Question::new(&self.text, context.phrases.0)?;
        let word = context.arena.bank().await?.word(&self.word).await?;
        let session = self.answerer.session(context, Display::Quiet).await?;
        let answered = session.ask(&word, &question).await?;
        let mut data = json!(answered);
        data["cost_usd"] = json!(session.spent());
        context.print(&data, || {
            let how = [data["source"].as_str(), answered.basis.as_deref()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(": ");
            Ok(Document(vec![Block::Paragraph(format!("{}\n({how})", context.phrases.ruling(&answered.ruling)))]))
        })
    }
}
