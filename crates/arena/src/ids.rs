//! Random ids, and numbers drawn from a run's seed.

use rand::seq::IndexedRandom;
use sha2::{Digest, Sha256};

/// Without the letters and digits that are mistaken for each other.
const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";

/// Independent of the seed, so it reveals nothing about the seating.
pub(crate) fn random_id(prefix: &str, length: usize) -> String {
    let mut random = rand::rng();
    let letters: String =
        (0..length).filter_map(|_| ALPHABET.choose(&mut random)).map(|&byte| char::from(byte)).collect();
    format!("{prefix}-{letters}")
}

/// A hash rather than a generator, so that a seed means the same in every release.
pub(crate) fn draw(seed: u64, purpose: &str, numbers: &[u64]) -> u64 {
    let mut digest = Sha256::new_with_prefix(seed.to_le_bytes());
    digest.update(purpose);
    numbers.iter().for_each(|number| digest.update(number.to_le_bytes()));
    digest.finalize()[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}
