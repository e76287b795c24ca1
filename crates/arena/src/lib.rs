//! Runs games. The command line and the web both call the operations on [`Arena`].

mod database;
pub mod doctor;
mod engine;
mod error;
pub mod games;
mod ids;
mod memo;
pub mod models;
mod phrases;
mod progress;
pub mod ratings;
mod released;
mod report;
pub mod run;
pub mod service;
pub mod settings;
pub mod study;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use dohyo_models::Http;
use dohyo_store::Store;
pub use error::{Error, Result};
pub use games::{Game, debate, duel, league, twenty, twenty::daily};
pub use phrases::Phrases;
pub use progress::{Audience, Progress, Watcher};
pub use report::Report;
pub use service as gallery;
use settings::Settings;

/// A home folder with its settings and database.
#[derive(Clone, Debug)]
pub struct Arena {
    home: PathBuf,
    settings: Arc<Settings>,
    store: Store,
    http: Http,
    bank: Arc<tokio::sync::Mutex<Option<Arc<twenty::Bank>>>>,
    loaded: Arc<models::Loaded>,
}

impl Arena {
    /// Makes the folder and the database on first use.
    pub async fn open(home: &Path, database: Option<&str>) -> Result<Arena> {
        std::fs::create_dir_all(home)
            .map_err(|error| Error::Usage(format!("cannot use {} as the home folder: {error}", home.display())))?;
        let settings = Settings::load(home)?.into();
        let store = database::open(home, database).await?;
        Ok(Arena {
            home: home.to_owned(),
            settings,
            store,
            http: Http::for_calls().map_err(Error::Failed)?,
            bank: Arc::default(),
            loaded: Arc::default(),
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }
}
