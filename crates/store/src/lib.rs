//! The journal and the ledger. Every write goes through one task, which commits whatever has queued up together.

/// Runs its body on the writer's connection, and returns once that is committed.
macro_rules! commit {
    ($store:expr, |$db:ident| $body:expr) => {
        $store.writer.write(move |$db| Box::pin(async move { $body })).await
    };
}

mod answers;
mod bank;
mod error;
mod journal;
mod leases;
mod migrate;
mod runs;
mod site;
mod writer;

use std::path::Path;

pub use answers::{Asked, Slot};
pub use bank::{AliasCandidate, StoredPin};
pub use error::{Result, StoreError};
pub use journal::{Reservation, Reserved, Settlement, StoredCall};
pub use leases::{Admission, Holder, Lease, MatchState};
pub use runs::{MatchCounts, NewMatch, StoredMatch, StoredRun};
pub use site::*;
use sqlx::{AnyPool, any::AnyPoolOptions};

#[derive(Clone, Debug)]
pub struct Store {
    readers: AnyPool,
    writer: writer::Writer,
}

impl Store {
    /// Opens a SQLite file, making it and bringing its format up to date as needed.
    pub async fn open_sqlite(path: &Path) -> Result<Store> {
        sqlx::any::install_default_drivers();
        let path = path.to_string_lossy();
        let escaped = percent_encoding::utf8_percent_encode(&path, percent_encoding::NON_ALPHANUMERIC);
        let options = AnyPoolOptions::new().max_connections(4).test_before_acquire(false).after_connect(|db, _| {
            Box::pin(async move {
                // FULL syncs every commit: a reply that was paid for must survive a power cut.
                sqlx::raw_sql("PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL").execute(db).await.map(drop)
            })
        });
        let readers = options.connect(&format!("sqlite:{escaped}?mode=rwc")).await?;
        let mut connection = readers.acquire().await?.detach();
        migrate::bring_up_to_date(&mut connection).await?;
        Ok(Store { readers, writer: writer::Writer::start(connection) })
    }
}

fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn to_json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)?)
}

fn json_column<T: serde::de::DeserializeOwned>(row: &sqlx::any::AnyRow, name: &str) -> Result<T> {
    Ok(serde_json::from_str(&sqlx::Row::try_get::<String, _>(row, name)?)?)
}

fn money_column(row: &sqlx::any::AnyRow, name: &str) -> Result<dohyo_game::Money> {
    Ok(dohyo_game::Money::from_nanos(sqlx::Row::try_get(row, name)?))
}

#[cfg(test)]
mod tests;
