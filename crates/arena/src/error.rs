use dohyo_files::FileError;
use dohyo_game::RuleError;
use dohyo_store::StoreError;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Bad usage, input or settings, found before anything was spent.
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Failed(String),
    /// The database is unreachable, and may be back soon.
    #[error("{0}")]
    Unavailable(String),
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Error {
        match error {
            StoreError::Unreachable(_) => Error::Unavailable(error.to_string()),
            _ => Error::Failed(error.to_string()),
        }
    }
}

impl From<RuleError> for Error {
    fn from(error: RuleError) -> Error {
        Error::Failed(error.0)
    }
}

/// For records that Dohyo wrote itself.
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Error {
        StoreError::from(error).into()
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Error {
        match error {
            FileError::Unreadable(cause) => Error::Usage(cause),
            FileError::Unwritable(cause) => Error::Failed(cause),
        }
    }
}
