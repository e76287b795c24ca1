//! The little that differs between SQLite and PostgreSQL. Every query elsewhere runs on both.

use std::{path::Path, time::Duration};

use sqlx::{Any, AnyConnection, AnyPool, AssertSqlSafe, Connection, Transaction, any::AnyPoolOptions};

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backend {
    Sqlite,
    Postgres,
}

/// A statement, and the JSON that is its `$1`.
pub(crate) struct Insert {
    pub sql: &'static str,
    pub rows: String,
}

/// FULL syncs every commit: a reply that was paid for must survive a power cut. Checkpoints are rarer than usual,
/// so that a page which changes often is copied once.
const SQLITE_SESSION: &str = "PRAGMA busy_timeout = 30000; PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 10000; PRAGMA cache_size = -16000;
    PRAGMA temp_store = MEMORY";

/// A frozen process must not keep its locks for longer than its leases.
const POSTGRES_SESSION: &str = "SET idle_in_transaction_session_timeout = '8s'; SET client_min_messages = error";

/// Two of SQLite's functions. With the first, leases go by the server's clock and not by each machine's.
/// The second says that it gives few rows, so that they are looked up by index.
const POSTGRES_FUNCTIONS: &str = "
    CREATE OR REPLACE FUNCTION unixepoch(text) RETURNS numeric
        LANGUAGE sql AS 'SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) AS numeric)';
    CREATE OR REPLACE FUNCTION json_each(text) RETURNS TABLE (value jsonb) IMMUTABLE ROWS 1
        LANGUAGE plpgsql AS 'BEGIN RETURN QUERY SELECT jsonb_array_elements(CAST($1 AS jsonb)); END'";

impl Backend {
    pub(crate) fn sqlite_url(path: &Path) -> String {
        let path = path.to_string_lossy();
        format!("sqlite:{}?mode=rwc", percent_encoding::utf8_percent_encode(&path, percent_encoding::NON_ALPHANUMERIC))
    }

    fn session(self) -> &'static str {
        if self == Backend::Sqlite { SQLITE_SESSION } else { POSTGRES_SESSION }
    }

    pub(crate) async fn connect(self, url: &str) -> Result<AnyConnection> {
        let connecting = tokio::time::timeout(Duration::from_secs(10), AnyConnection::connect(url));
        let mut db = connecting.await.unwrap_or(Err(sqlx::Error::PoolTimedOut))?;
        sqlx::raw_sql(self.session()).execute(&mut db).await?;
        Ok(db)
    }

    pub(crate) fn readers(self, url: &str) -> Result<AnyPool> {
        let options = AnyPoolOptions::new()
            .max_connections(4)
            .test_before_acquire(false)
            .after_connect(move |db, _| {
                Box::pin(async move { sqlx::raw_sql(self.session()).execute(db).await.map(drop) })
            })
            // The server may have restarted while a connection lay idle.
            .before_acquire(move |db, about| {
                let is_fresh = self == Backend::Sqlite || about.idle_for < Duration::from_millis(250);
                Box::pin(async move { Ok(is_fresh || db.ping().await.is_ok()) })
            });
        Ok(options.connect_lazy(url)?)
    }

    /// Begins a transaction that no other writer of these scopes can overlap. SQLite has one writer anyway.
    /// PostgreSQL takes every lock first and in order, so that groups of writes cannot deadlock.
    pub(crate) async fn begin_writing<'c>(
        self,
        db: &'c mut AnyConnection,
        mut scopes: Vec<i64>,
    ) -> Result<Transaction<'c, Any>> {
        if self == Backend::Sqlite {
            return Ok(db.begin_with("BEGIN IMMEDIATE").await?);
        }
        scopes.sort_unstable();
        scopes.dedup();
        let locks: String = scopes.iter().map(|scope| format!("; SELECT pg_advisory_xact_lock({scope})")).collect();
        Ok(db.begin_with(AssertSqlSafe(format!("BEGIN{locks}"))).await?)
    }

    /// Makes several inserts in one trip to the database. None may depend on another.
    pub(crate) async fn insert_together(self, db: &mut AnyConnection, inserts: Vec<Insert>) -> Result<()> {
        let numbered = |(insert, number): (&Insert, usize)| insert.sql.replace("$1", &format!("${number}"));
        let statements: Vec<String> = inserts.iter().zip(1..).map(numbered).collect();
        let sql = match self {
            Backend::Sqlite => statements.join(";"),
            Backend::Postgres => {
                let parts = statements.iter().enumerate().map(|(at, sql)| format!("part{at} AS ({sql})"));
                format!("WITH {} SELECT 1", parts.collect::<Vec<_>>().join(", "))
            }
        };
        let query = inserts.into_iter().fold(sqlx::query(AssertSqlSafe(sql)), |query, insert| query.bind(insert.rows));
        Ok(query.execute(db).await.map(drop)?)
    }

    /// Begins a transaction that sees the database as it stands now, however long it lasts.
    pub(crate) fn snapshot(self) -> &'static str {
        match self {
            Backend::Sqlite => "BEGIN",
            Backend::Postgres => {
                "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 0"
            }
        }
    }

    pub(crate) fn skip_locked(self) -> &'static str {
        if self == Backend::Sqlite { "" } else { "FOR UPDATE SKIP LOCKED" }
    }

    pub(crate) fn format_tables(self) -> &'static str {
        match self {
            Backend::Sqlite => "SELECT COUNT(*) FROM sqlite_master WHERE name = 'format'",
            Backend::Postgres => {
                "SELECT COUNT(*) FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'format'"
            }
        }
    }

    /// Text sorts by its bytes on both, whatever the server's locale.
    pub(crate) fn migration(self, sql: &str) -> AssertSqlSafe<String> {
        AssertSqlSafe(match self {
            Backend::Sqlite => sql.to_owned(),
            Backend::Postgres => format!("{POSTGRES_FUNCTIONS};\n{}", sql.replace(" TEXT", " TEXT COLLATE \"C\"")),
        })
    }
}
