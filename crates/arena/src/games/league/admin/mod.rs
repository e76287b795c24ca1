//! What a league's owner does: begin it, bring matches in, decide on proposals and check the records.

pub(super) mod import;
pub(super) mod init;
mod owner;
pub(super) mod verify;
