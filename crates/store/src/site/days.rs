//! Which word belongs to which day.

use std::collections::BTreeMap;

use crate::{Result, Store};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScheduledDay {
    pub word: String,
    pub cycle: i64,
    /// Someone has begun a game of it.
    pub is_played: bool,
}

/// By date.
pub type Schedule = BTreeMap<String, ScheduledDay>;

impl Store {
    /// The value under `name`, which becomes `value` if there was none.
    pub async fn settled_value(&self, name: &'static str, value: String) -> Result<String> {
        commit!(self, |db| {
            let query = sqlx::query_scalar(
                "INSERT INTO site VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = site.value RETURNING value",
            );
            Ok(query.bind(name).bind(value).fetch_one(db).await?)
        })
    }

    pub async fn word_of_day(&self, date: &str) -> Result<Option<String>> {
        Ok(sqlx::query_scalar("SELECT word FROM days WHERE date = $1").bind(date).fetch_optional(&self.readers).await?)
    }

    /// Lets `change` rewrite the whole schedule, with no other writer in between. If it fails, nothing is kept.
    pub async fn change_schedule<E: Send + 'static>(
        &self,
        change: impl FnOnce(&mut Schedule) -> std::result::Result<(), E> + Send + 'static,
    ) -> Result<std::result::Result<Schedule, E>> {
        commit!(self, |db| {
            let query = sqlx::query_as(
                "SELECT date, word, cycle, COALESCE((SELECT began_at FROM games WHERE games.date = days.date AND began_at > 0 LIMIT 1), 0) FROM days",
            );
            let rows: Vec<(String, String, i64, i64)> = query.fetch_all(&mut *db).await?;
            let before: Schedule = rows
                .into_iter()
                .map(|(date, word, cycle, began)| (date, ScheduledDay { word, cycle, is_played: began > 0 }))
                .collect();
            let mut after = before.clone();
            if let Err(refusal) = change(&mut after) {
                return Ok(Err(refusal));
            }
            for date in before.keys().filter(|date| !after.contains_key(*date)) {
                sqlx::query("DELETE FROM days WHERE date = $1").bind(date).execute(&mut *db).await?;
            }
            for (date, day) in after.iter().filter(|(date, day)| before.get(*date) != Some(day)) {
                let query = sqlx::query(
                    "INSERT INTO days VALUES ($1, $2, $3) ON CONFLICT (date) DO UPDATE SET word = $2, cycle = $3",
                );
                query.bind(date).bind(&day.word).bind(day.cycle).execute(&mut *db).await?;
            }
            Ok(Ok(after))
        })
    }
}
