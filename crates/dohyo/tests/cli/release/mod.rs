//! The two promises: programs written against a release keep working, and what it stored opens whole.
//!
//! Each folder of `tests/releases` was written by the release that it is named after, and is never edited.
//! `DOHYO_PIN_RELEASE=COMMIT cargo test --workspace release::` writes the folder for a new release.

mod interface;
mod stored;
mod tour;

/// It fails to compile if a released path, field, variant or function is gone, or has another type.
#[allow(unused, clippy::all, reason = "generated, and never run")]
mod public_api_1edf982 {
    include!("../../releases/1edf982/public_api.rs");
}

use std::path::{Path, PathBuf};

use serde::{Serialize, de::DeserializeOwned};
pub use tour::REPLIES;

fn all_releases() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")
}

fn releases() -> Vec<PathBuf> {
    let folders: Vec<PathBuf> = all_releases().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!folders.is_empty());
    folders
}

/// The folder to write, if this build is being pinned as a release.
fn new_release() -> Option<PathBuf> {
    let folder = all_releases().join(std::env::var_os("DOHYO_PIN_RELEASE")?);
    std::fs::create_dir_all(&folder).unwrap();
    Some(folder)
}

fn read_json<T: DeserializeOwned>(path: &Path) -> T {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn write_json(path: &Path, value: &impl Serialize) {
    std::fs::write(path, serde_json::to_string_pretty(value).unwrap() + "\n").unwrap();
}
