//! Players' games. A turn is one conditional append, with no lease.

use serde::{Serialize, de::DeserializeOwned};
use sqlx::{AnyConnection, Row, any::AnyRow};

use crate::{Asked, Result, Store, answers::count_asked, to_json};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredGame {
    pub id: String,
    pub date: String,
    pub word: String,
    pub lang: String,
    pub status: String,
    pub used: usize,
    pub is_archive: bool,
    pub has_begun: bool,
}

/// An answer that was given, whether or not it used a turn.
#[derive(Clone, Debug)]
pub struct Served {
    pub asked: Asked,
    pub date: String,
    pub is_reused: bool,
    pub latency_ms: i64,
}

pub struct NewTurn<'a, B> {
    pub game: &'a str,
    pub body: &'a B,
    pub wins: bool,
    pub limit: usize,
    pub at: jiff::Timestamp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Appended {
    Used {
        used: usize,
        status: String,
    },
    /// The game is over, or has this question already.
    Refused,
}

macro_rules! games_where {
    ($condition:literal) => {
        sqlx::query(concat!("SELECT games.*, word FROM games JOIN days ON days.date = games.date WHERE ", $condition))
    };
}

fn game_of(row: &AnyRow) -> Result<StoredGame> {
    Ok(StoredGame {
        id: row.try_get("id")?,
        date: row.try_get("date")?,
        word: row.try_get("word")?,
        lang: row.try_get("lang")?,
        status: row.try_get("status")?,
        used: row.try_get::<i64, _>("used")? as usize,
        is_archive: row.try_get::<i64, _>("archive")? == 1,
        has_begun: row.try_get::<i64, _>("began_at")? > 0,
    })
}

async fn count_served(db: &mut AnyConnection, served: Served) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO traffic VALUES ($1, $2, $3, 1) ON CONFLICT (date, reused, latency_ms) DO UPDATE SET times = traffic.times + 1",
    );
    query.bind(served.date).bind(i64::from(served.is_reused)).bind(served.latency_ms).execute(&mut *db).await?;
    count_asked(db, served.asked).await
}

impl Store {
    /// Makes the player's game of a day if there is none, and notes its language.
    pub async fn open_game(&self, [id, player, date, lang]: [String; 4]) -> Result<()> {
        commit!(self, |db| {
            let query = sqlx::query(
                "INSERT INTO games (id, player, date, lang) SELECT $1, id, $3, $4 FROM players WHERE id = $2
                 ON CONFLICT (player, date) DO UPDATE SET lang = $4",
            );
            Ok(query.bind(id).bind(player).bind(date).bind(lang).execute(db).await.map(drop)?)
        })
    }

    pub async fn game_on(&self, player: &str, date: &str) -> Result<Option<StoredGame>> {
        let row = games_where!("player = $1 AND games.date = $2")
            .bind(player)
            .bind(date)
            .fetch_optional(&self.readers)
            .await?;
        row.as_ref().map(game_of).transpose()
    }

    /// Only if it is this player's.
    pub async fn game(&self, player: &str, id: &str) -> Result<Option<StoredGame>> {
        let row = games_where!("player = $1 AND id = $2").bind(player).bind(id).fetch_optional(&self.readers).await?;
        row.as_ref().map(game_of).transpose()
    }

    /// Oldest first.
    pub async fn games_of(&self, player: &str) -> Result<Vec<StoredGame>> {
        games_where!("player = $1 ORDER BY games.date")
            .bind(player)
            .fetch_all(&self.readers)
            .await?
            .iter()
            .map(game_of)
            .collect()
    }

    pub async fn turns<B: DeserializeOwned>(&self, game: &str) -> Result<Vec<B>> {
        let query = sqlx::query_scalar("SELECT body FROM questions WHERE game = $1 ORDER BY number").bind(game);
        let bodies: Vec<String> = query.fetch_all(&self.readers).await?;
        bodies.iter().map(|body| Ok(serde_json::from_str(body)?)).collect()
    }

    pub async fn turn_asking<B: DeserializeOwned>(&self, game: &str, folded: &str) -> Result<Option<B>> {
        let query =
            sqlx::query_scalar("SELECT body FROM questions WHERE game = $1 AND folded = $2").bind(game).bind(folded);
        let body: Option<String> = query.fetch_optional(&self.readers).await?;
        Ok(body.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub async fn append_turn<B: Serialize>(&self, turn: NewTurn<'_, B>, served: Served) -> Result<Appended> {
        let (game, body, NewTurn { wins, limit, at, .. }) = (turn.game.to_owned(), to_json(turn.body)?, turn);
        commit!(self, |db| {
            let query = sqlx::query_as(
                "UPDATE games SET used = used + 1, moved_at = $5,
                     status = CASE WHEN $3 = 1 THEN 'won' WHEN used + 1 >= $4 THEN 'lost' ELSE status END
                 WHERE id = $1 AND status = 'playing' AND NOT EXISTS (SELECT 1 FROM questions WHERE game = $1 AND folded = $2)
                 RETURNING used, status",
            );
            let query = query.bind(&game).bind(&served.asked.question).bind(i64::from(wins)).bind(limit as i64);
            let moved: Option<(i64, String)> = query.bind(at.as_millisecond()).fetch_optional(&mut *db).await?;
            let Some((used, status)) = moved else { return Ok(Appended::Refused) };
            let query = sqlx::query("INSERT INTO questions VALUES ($1, $2, $3, $4, $5)").bind(&game).bind(used);
            query.bind(&served.asked.question).bind(&served.asked.answer).bind(body).execute(&mut *db).await?;
            count_served(db, served).await?;
            Ok(Appended::Used { used: used as usize, status })
        })
    }

    pub async fn count_served(&self, served: Served) -> Result<()> {
        commit!(self, |db| count_served(db, served).await)
    }

    /// Notes when a game was first played, and whether it is being played late.
    pub async fn begin_game(&self, game: String, is_archive: bool, at: jiff::Timestamp) -> Result<()> {
        commit!(self, |db| {
            let query = sqlx::query(
                "UPDATE games SET archive = $2, began_at = CASE WHEN began_at = 0 THEN $3 ELSE began_at END
                 WHERE id = $1 AND status = 'playing'",
            );
            Ok(query.bind(game).bind(i64::from(is_archive)).bind(at.as_millisecond()).execute(db).await.map(drop)?)
        })
    }

    pub async fn give_up(&self, game: String) -> Result<()> {
        commit!(self, |db| {
            let query = sqlx::query("UPDATE games SET status = 'lost' WHERE id = $1 AND status = 'playing'");
            Ok(query.bind(game).execute(db).await.map(drop)?)
        })
    }

    /// How a day's own games stand: status, questions used, and how many such games there are.
    pub async fn standings(&self, date: &str) -> Result<Vec<(String, i64, i64)>> {
        let query = sqlx::query_as(
            "SELECT status, used, COUNT(*) FROM games WHERE date = $1 AND archive = 0 AND (used > 0 OR status <> 'playing') GROUP BY status, used",
        );
        Ok(query.bind(date).fetch_all(&self.readers).await?)
    }
}
