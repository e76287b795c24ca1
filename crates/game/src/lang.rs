use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A language that Dohyo ships text in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Lang {
    Ja,
    En,
    Es,
    Zh,
    Ko,
}

impl Lang {
    pub const ALL: [Lang; 5] = [Lang::Ja, Lang::En, Lang::Es, Lang::Zh, Lang::Ko];

    /// The nearest of the two that prompts, reports and the operator's pages ship in.
    pub fn japanese_or_english(self) -> Lang {
        if self == Lang::Ja { Lang::Ja } else { Lang::En }
    }

    pub fn code(self) -> &'static str {
        match self {
            Lang::Ja => "ja",
            Lang::En => "en",
            Lang::Es => "es",
            Lang::Zh => "zh",
            Lang::Ko => "ko",
        }
    }
}

/// Takes a bare code, a language tag (`zh-TW`) or a locale (`ja_JP.UTF-8`).
impl FromStr for Lang {
    type Err = String;

    fn from_str(tag: &str) -> Result<Self, String> {
        let code = tag.trim().split(['-', '_', '.']).next().unwrap_or_default();
        Lang::ALL
            .into_iter()
            .find(|lang| lang.code().eq_ignore_ascii_case(code))
            .ok_or_else(|| format!("unknown language {tag:?}; use ja, en, es, zh or ko"))
    }
}

impl TryFrom<String> for Lang {
    type Error = String;

    fn try_from(tag: String) -> Result<Self, String> {
        tag.parse()
    }
}

impl fmt::Display for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_codes_tags_and_locales() {
        assert_eq!("JA".parse(), Ok(Lang::Ja));
        assert_eq!("zh-TW".parse(), Ok(Lang::Zh));
        assert_eq!("ko_KR.UTF-8".parse(), Ok(Lang::Ko));
        assert!("C.UTF-8".parse::<Lang>().is_err());
    }
}
