//! Numbered migrations. A released one is never edited: add the next.

use std::time::Duration;

use sqlx::{AnyConnection, Connection};

use crate::{Result, StoreError};

const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/001_journal.sql"),
    include_str!("../migrations/002_twenty.sql"),
    include_str!("../migrations/003_site.sql"),
];

pub(crate) async fn bring_up_to_date(db: &mut AnyConnection) -> Result<()> {
    if pending(db).await?.is_empty() {
        return Ok(());
    }
    use_write_ahead_log(db).await?;
    let mut transaction = db.begin_with("BEGIN IMMEDIATE").await?;
    sqlx::raw_sql("CREATE TABLE IF NOT EXISTS format (version BIGINT NOT NULL)").execute(&mut *transaction).await?;
    // Asked again under the lock: another process may have been first.
    for migration in pending(&mut transaction).await? {
        sqlx::raw_sql(*migration).execute(&mut *transaction).await?;
        sqlx::raw_sql("INSERT INTO format SELECT COUNT(*) + 1 FROM format").execute(&mut *transaction).await?;
    }
    Ok(transaction.commit().await?)
}

async fn pending(db: &mut AnyConnection) -> Result<&'static [&'static str]> {
    let tables: i64 =
        sqlx::query_scalar("SELECT COUNT(*) FROM sqlite_master WHERE name = 'format'").fetch_one(&mut *db).await?;
    let found: i64 = match tables {
        0 => 0,
        _ => sqlx::query_scalar("SELECT COALESCE(MAX(version), 0) FROM format").fetch_one(db).await?,
    };
    MIGRATIONS.get(found as usize..).ok_or(StoreError::TooNew { found, known: MIGRATIONS.len() as i64 })
}

/// This one statement ignores the busy timeout, so processes that start together must take turns at it.
async fn use_write_ahead_log(db: &mut AnyConnection) -> Result<()> {
    let mut tries_left = 100;
    loop {
        match sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(&mut *db).await {
            Err(error) if tries_left > 0 && error.to_string().contains("locked") => tries_left -= 1,
            outcome => return Ok(outcome.map(drop)?),
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}
