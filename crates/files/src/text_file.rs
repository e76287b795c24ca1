//! A user's text files, read however an editor saved them.

use std::{fs::File, io::Read, path::Path};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{FileError, Result};

/// For settings, words, prompts and pasted text. Tables have a limit of their own.
const MOST_MIB: u64 = 16;

const NOT_TEXT: &str = "this is not text in an encoding that can be recognised; save it as UTF-8";
const HAS_NUL: &str = "this line holds a NUL character, which no text does; remove it, or save the file as UTF-8 text";

fn read_at_most(name: &str, from: impl Read, most_mib: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take((most_mib << 20) + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| FileError::Unreadable(format!("{name}: {error}")))?;
    if bytes.len() as u64 > most_mib << 20 { Err(too_large(name, most_mib)) } else { Ok(bytes) }
}

fn too_large(name: &str, most_mib: u64) -> FileError {
    FileError::Unreadable(format!("{name}: it is over {most_mib} MiB"))
}

pub(crate) fn read_bytes(path: &Path, most_mib: u64) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| FileError::Unreadable(format!("{name}: {error}")))?;
    if file.metadata().is_ok_and(|it| it.len() > most_mib << 20) {
        return Err(too_large(&name, most_mib));
    }
    read_at_most(&name, file, most_mib)
}

pub fn text_of(name: &str, bytes: &[u8]) -> Result<String> {
    decode(bytes).map_err(|(line, cause)| FileError::Unreadable(format!("{name}:{line}: {cause}")))
}

/// Takes UTF-8, UTF-16 or a Windows code page of our five languages, and gives `\n` for every line end.
pub fn read(path: &Path) -> Result<String> {
    text_of(&path.display().to_string(), &read_bytes(path, MOST_MIB)?)
}

/// The same for all of standard input.
pub fn read_input() -> Result<String> {
    let name = "standard input";
    text_of(name, &read_at_most(name, std::io::stdin().lock(), MOST_MIB)?)
}

/// Writes UTF-8, making the folder if need be.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let make_folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    make_folder
        .and_then(|()| std::fs::write(path, text))
        .map_err(|error| FileError::Unwritable(format!("cannot write {}: {error}", path.display())))
}

/// On failure, the first line that is at fault, and why.
pub(crate) fn decode(bytes: &[u8]) -> std::result::Result<String, (usize, &'static str)> {
    let zeros = |parity: usize| bytes.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let strictly = |encoding: &'static Encoding, bytes: &[u8]| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
    };
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => strictly(encoding, &bytes[mark..]),
        None if zeros(1) > bytes.len() / 16 && zeros(1) > zeros(0) => strictly(UTF_16LE, bytes),
        None if zeros(0) > bytes.len() / 16 => strictly(UTF_16BE, bytes),
        None => strictly(UTF_8, bytes)
            .or_else(|| strictly(SHIFT_JIS, bytes).filter(|text| looks_japanese(text)))
            .or_else(|| strictly(code_page(bytes)?, bytes)),
    };
    let line_after = |before: &[u8]| before.iter().filter(|&&byte| byte == b'\n').count() + 1;
    let Some(text) = text else {
        let valid = std::str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len);
        return Err((line_after(&bytes[..valid]), NOT_TEXT));
    };
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    match text.split_once('\0') {
        Some((before, _)) => Err((line_after(before.as_bytes()), HAS_NUL)),
        None => Ok(text),
    }
}

/// What Windows saves in where it is set to one of our languages. UTF-8 with a damaged byte is none of them.
fn code_page(bytes: &[u8]) -> Option<&'static Encoding> {
    let whole: usize =
        bytes.utf8_chunks().map(|chunk| chunk.valid().bytes().filter(|byte| !byte.is_ascii()).count()).sum();
    let broken: usize = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..bytes.len().min(1 << 20)], bytes.len() <= 1 << 20);
    let guess = detector.guess(None, Utf8Detection::Deny);
    ([SHIFT_JIS, WINDOWS_1252, GBK, BIG5, EUC_KR].contains(&guess) && whole < broken).then_some(guess)
}

/// The detector needs more text than a short Japanese file has. Latin-1 and damaged UTF-8 often decode as
/// Shift_JIS too, but into lone or rare characters and never into kana.
fn looks_japanese(text: &str) -> bool {
    let is_kana = |letter: char| ('\u{3040}'..='\u{30ff}').contains(&letter);
    let is_common = |letter: char| {
        SHIFT_JIS.encode(letter.encode_utf8(&mut [0; 4])).0.first().is_some_and(|&lead| (0x81..=0x98).contains(&lead))
    };
    let wide = || text.chars().filter(|letter| !letter.is_ascii());
    wide().filter(|&letter| is_kana(letter) || is_common(letter)).count() * 4 >= wide().count() * 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let saved = "name = \"土俵の上\"\r\nx = 1\r\n";
        let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
        for bytes in [
            saved.as_bytes().to_vec(),
            format!("\u{feff}{saved}").into_bytes(),
            utf16(&format!("\u{feff}{saved}"), u16::to_le_bytes),
            utf16(saved, u16::to_le_bytes),
            utf16(saved, u16::to_be_bytes),
            SHIFT_JIS.encode(saved).0.into_owned(),
        ] {
            assert_eq!(decode(&bytes).unwrap(), "name = \"土俵の上\"\nx = 1\n");
        }
    }

    #[test]
    fn other_code_pages_are_read_and_damage_is_refused() {
        for (encoding, text) in [
            (WINDOWS_1252, "¿Es un avión pequeño?"),
            (EUC_KR, "먹을 수 있나요? 아니요"),
            (GBK, "这个东西可以吃吗？不是"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0).as_deref(), Ok(text));
        }
        assert_eq!(decode(&["a = 1\nname = \"土俵".as_bytes(), b"\xff\""].concat()), Err((2, NOT_TEXT)));
        assert_eq!(
            decode(b"word,question,label\r\ncat,Is it alive?,yes\0\r\ndog,Does it bark?,yes\r\n"),
            Err((2, HAS_NUL))
        );
    }
}
