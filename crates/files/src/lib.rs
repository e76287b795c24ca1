//! Reads what users saved, in whatever encoding and table format, and writes what spreadsheets can open safely.

pub mod rows;
pub mod text_file;

/// Each message names the file, and the line where there is one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("{0}")]
    Unreadable(String),
    #[error("{0}")]
    Unwritable(String),
}

pub type Result<T> = std::result::Result<T, FileError>;

impl From<serde_json::Error> for FileError {
    fn from(error: serde_json::Error) -> FileError {
        FileError::Unwritable(error.to_string())
    }
}
