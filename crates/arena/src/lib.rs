//! Runs games. The command line and the web both call the operations on [`Arena`].

mod conclusions;
mod consultant;
pub mod daily;
mod database;
pub mod debate;
pub mod doctor;
pub mod duel;
mod error;
pub mod gallery;
mod games;
mod gate;
mod ids;
pub mod league;
mod memo;
pub mod models;
mod phrases;
mod pocket;
mod progress;
pub mod ratings;
mod reading;
pub mod run;
pub mod settings;
pub mod study;
pub mod twenty;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use dohyo_models::Http;
use dohyo_store::Store;
pub use error::{Error, Result};
pub use games::Game;
pub use phrases::Phrases;
pub use progress::{Audience, Progress, Watcher};
pub use reading::Report;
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
