//! Short names made from a text.

use sha2::{Digest, Sha256};

/// Identifies a text in 32 characters. It is stored, so every version must compute it alike.
pub fn fingerprint(text: impl AsRef<[u8]>) -> String {
    Sha256::digest(text)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The words of a name in lower case, joined by hyphens: fit for an id or a file's name.
pub fn slug(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_stable() {
        assert_eq!(fingerprint("abc"), "ba7816bf8f01cfea414140de5dae2223");
        assert_eq!(slug(" Mt. Fuji (富士山)"), "mt-fuji-富士山");
    }
}
