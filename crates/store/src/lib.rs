//! The journal and the ledger. Every write goes through one task, which commits whatever has queued up together.

/// Runs its body on the writer's connection, and returns once that is committed. The scope is the site's unless given.
macro_rules! commit {
    ($store:expr, |$db:ident| $body:expr) => {
        commit!($store, crate::writer::Scope::Site, |$db| $body)
    };
    ($store:expr, $scope:expr, |$db:ident| $body:expr) => {
        $store.writer.write(Vec::from_iter($scope.lock()), move |$db| Box::pin(async move { $body })).await
    };
}

mod answers;
mod backend;
mod backup;
mod bank;
mod batch;
mod error;
mod journal;
mod kept;
mod leases;
mod ledger;
mod migrate;
mod runs;
mod site;
mod writer;

use std::{path::Path, sync::Arc};

pub use answers::{Asked, Slot};
use backend::Backend;
pub use bank::{AliasCandidate, StoredPin};
pub use error::{Result, StoreError};
pub use journal::StoredCall;
pub use kept::KeptMatch;
pub use leases::{Admission, Holder, Lease, MatchState};
pub use ledger::{Reservation, Reserved, Settlement};
pub use runs::{MatchCounts, NewMatch, RunState, StoredMatch, StoredRun};
pub use site::*;
use sqlx::AnyPool;

#[derive(Clone)]
pub struct Store {
    backend: Backend,
    url: Arc<str>,
    readers: AnyPool,
    writer: writer::Writer,
    stored_answers: answers::StoredAnswers,
    turns: site::Turns,
    ledger: ledger::Ledger,
}

/// Without the URL, which may hold a password.
impl std::fmt::Debug for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Store").field(&self.backend).finish()
    }
}

impl Store {
    /// Opens a SQLite file, making it and bringing its format up to date as needed.
    pub async fn open_sqlite(path: &Path) -> Result<Store> {
        Store::open(Backend::Sqlite, Backend::sqlite_url(path)).await
    }

    /// Opens a database on a PostgreSQL server, bringing its format up to date as needed.
    pub async fn open_postgres(url: &str) -> Result<Store> {
        Store::open(Backend::Postgres, url.to_owned()).await
    }

    async fn open(backend: Backend, url: String) -> Result<Store> {
        sqlx::any::install_default_drivers();
        let mut connection = backend.connect(&url).await?;
        migrate::bring_up_to_date(backend, &mut connection).await?;
        let (readers, writer) = (backend.readers(&url)?, writer::Writer::start(backend, url.clone(), connection));
        let (stored_answers, turns) =
            (answers::stored_answers(&readers), site::Turns::start(backend, &readers, &writer));
        Ok(Store { backend, url: url.into(), ledger: ledger::start(&writer), readers, writer, stored_answers, turns })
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
