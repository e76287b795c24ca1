//! Tells a dead process from a slow one, on the same machine, without waiting for its leases to run out.
//! Each process holds a lock on a file of its own, and the system drops the lock however the process ends.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use dohyo_store::Holder;

use crate::{Error, Result, ids::random_id};

const FOLDER: &str = "processes";

/// A process of another machine or home folder counts as alive until its leases expire.
pub(crate) fn is_dead(home: &Path, holder: &Holder) -> bool {
    holder.expired || File::open(home.join(FOLDER).join(&holder.owner)).is_ok_and(|file| file.try_lock().is_ok())
}

#[derive(Debug)]
pub(crate) struct ProcessLock {
    pub name: String,
    folder: PathBuf,
    _lock: File,
}

impl ProcessLock {
    pub(crate) fn announce(home: &Path) -> Result<ProcessLock> {
        let (name, folder) = (random_id("process", 12), home.join(FOLDER));
        let lock = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join(&name)));
        let lock = lock.map_err(|error| Error::Failed(format!("cannot write to {}: {error}", folder.display())))?;
        // Where locks are not supported, nobody can take this one either, and leases simply expire.
        let _ = lock.lock();
        Ok(ProcessLock { name, folder, _lock: lock })
    }

    pub(crate) fn forget(&self, other: &str) {
        let _ = fs::remove_file(self.folder.join(other));
    }
}

impl Drop for ProcessLock {
    fn drop(&mut self) {
        self.forget(&self.name);
    }
}
