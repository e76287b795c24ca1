pub type Result<T> = std::result::Result<T, StoreError>;

/// Cloneable, since one failed commit fails every write that was grouped into it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("the database failed: {0}")]
    Database(String),
    #[error("a stored record cannot be read: {0}")]
    Unreadable(String),
    #[error("the database has format {found}, and this Dohyo reads up to {known}; upgrade Dohyo. Nothing was changed")]
    TooNew { found: i64, known: i64 },
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> StoreError {
        StoreError::Database(error.as_database_error().map_or_else(|| error.to_string(), |it| it.message().to_owned()))
    }
}

impl From<serde_json::Error> for StoreError {
    fn from(error: serde_json::Error) -> StoreError {
        StoreError::Unreadable(error.to_string())
    }
}
