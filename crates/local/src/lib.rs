//! Hugging Face models run in process, on the CPU.

mod batcher;
mod chat;
mod chat_template;
mod encoders;
mod gguf;
mod grammar;
mod hub;
mod language_model;
mod model_files;
mod needs;
mod packed_weights;
mod sampler;
mod state_reader;

pub use chat::LocalChat;
pub use encoders::{Embedder, Reasoner, VectorTable};
pub use hub::{DownloadProgress, Hub};
pub use model_files::ModelFiles;
pub use needs::{Needs, available_memory};
pub use state_reader::StateReader;

#[derive(Debug, thiserror::Error)]
pub enum LocalError {
    /// The name or folder does not lead to a model that can be run.
    #[error("{0}")]
    Unusable(String),
    #[error("{0}")]
    Download(String),
    #[error("inference failed: {0}")]
    Inference(String),
}

impl From<candle_core::Error> for LocalError {
    fn from(error: candle_core::Error) -> LocalError {
        // With RUST_BACKTRACE set, candle's messages go on for pages.
        LocalError::Inference(error.to_string().lines().next().unwrap_or_default().to_owned())
    }
}

impl From<tokenizers::Error> for LocalError {
    fn from(error: tokenizers::Error) -> LocalError {
        LocalError::Inference(error.to_string())
    }
}

type Result<T> = std::result::Result<T, LocalError>;

/// Runs arithmetic off the async threads.
async fn compute<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| LocalError::Inference(error.to_string()))?
}
