//! A user's text files, read however an editor saved them.

use std::{fs::File, io::Read, path::Path};

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE};

use crate::{Error, Result};

const MOST_MIB: u64 = 256;

/// Takes UTF-8, UTF-16 or Shift_JIS, with or without a byte order mark, and gives `\n` for every line end.
pub fn read(path: &Path) -> Result<String> {
    let problem = |cause: &dyn std::fmt::Display| Error::Usage(format!("{}: {cause}", path.display()));
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take((MOST_MIB << 20) + 1).read_to_end(&mut bytes))
        .map_err(|e| problem(&e))?;
    if bytes.len() as u64 > MOST_MIB << 20 {
        return Err(problem(&format!("it is over {MOST_MIB} MiB")));
    }
    decode(&bytes).map_err(|line| {
        Error::Usage(format!(
            "{}:{line}: this is not UTF-8, UTF-16 or Shift_JIS text; save it as UTF-8",
            path.display()
        ))
    })
}

/// Writes UTF-8, making the folder if need be.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let make_folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    make_folder
        .and_then(|()| std::fs::write(path, text))
        .map_err(|error| Error::Failed(format!("cannot write {}: {error}", path.display())))
}

/// On failure, the first line that is not UTF-8.
fn decode(bytes: &[u8]) -> std::result::Result<String, usize> {
    let zeros = |parity: usize| bytes.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let strictly = |encoding: &'static Encoding, bytes: &[u8]| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from)
    };
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, mark)) => strictly(encoding, &bytes[mark..]),
        None if zeros(1) > bytes.len() / 16 && zeros(1) > zeros(0) => strictly(UTF_16LE, bytes),
        None if zeros(0) > bytes.len() / 16 => strictly(UTF_16BE, bytes),
        None => strictly(UTF_8, bytes).or_else(|| strictly(SHIFT_JIS, bytes).filter(|text| looks_japanese(text))),
    };
    let valid = || std::str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len);
    match text.filter(|text| !text.contains('\0')) {
        Some(text) => Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")),
        None => Err(bytes[..valid()].iter().filter(|&&byte| byte == b'\n').count() + 1),
    }
}

/// Latin-1 and damaged UTF-8 often decode as Shift_JIS too, but into lone or rare characters and never into kana.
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
    fn another_encoding_is_refused_and_not_garbled() {
        assert_eq!(decode(b"a = 1\nname = \"avi\xf3n ca\xf1a\""), Err(2));
    }
}
