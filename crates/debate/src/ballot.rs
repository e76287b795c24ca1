//! One judge's verdict, and a panel's.

use dohyo_game::{
    Form,
    reply::{find_object, object_schema},
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Side;

/// A verdict is asked for once, and once more if it cannot be read.
const TRIES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    #[serde(alias = "Pro", alias = "PRO")]
    Pro,
    #[serde(alias = "Con", alias = "CON")]
    Con,
    #[serde(alias = "Tie", alias = "TIE")]
    Tie,
}

impl From<Side> for Winner {
    fn from(side: Side) -> Winner {
        if side == Side::Pro { Winner::Pro } else { Winner::Con }
    }
}

impl Winner {
    /// On the scale that published results use.
    pub fn score(self) -> f64 {
        match self {
            Winner::Pro => 0.0,
            Winner::Tie => 0.5,
            Winner::Con => 1.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Ballot {
    /// `problem` says what was wrong with a first try.
    Pending {
        problem: Option<String>,
    },
    Valid {
        winner: Winner,
        reason: String,
    },
    Unreadable {
        problem: String,
    },
}

impl Ballot {
    pub(crate) fn form(prose_tokens: u32) -> Form {
        let fields =
            [("reason", json!({"type": "string"})), ("winner", json!({"type": "string", "enum": ["A", "B", "tie"]}))];
        Form { name: "verdict", schema: object_schema(fields), prose_tokens }
    }

    /// From a judge's replies so far. `a` is the side that it was shown as A.
    pub(crate) fn of(replies: &[&str], a: Side) -> Ballot {
        let read = |reply: &&str| -> Result<Ballot, String> {
            let fields = find_object(reply, "winner")?;
            let winner = fields.choice("winner", &[("A", a.into()), ("B", (!a).into()), ("tie", Winner::Tie)])?;
            Ok(Ballot::Valid { winner, reason: fields.text("reason").unwrap_or_default() })
        };
        match replies.last().map(read) {
            None => Ballot::Pending { problem: None },
            Some(Ok(ballot)) => ballot,
            Some(Err(problem)) if replies.len() < TRIES => Ballot::Pending { problem: Some(problem) },
            Some(Err(problem)) => Ballot::Unreadable { problem },
        }
    }

    pub fn winner(&self) -> Option<Winner> {
        match self {
            Ballot::Valid { winner, .. } => Some(*winner),
            _ => None,
        }
    }
}

/// A side wins with more votes than the other and than a tie. With no readable ballot there is no result.
pub fn decision<'a>(ballots: impl IntoIterator<Item = &'a Ballot>) -> Option<Winner> {
    let votes: Vec<Winner> = ballots.into_iter().filter_map(Ballot::winner).collect();
    let [pro, con, tie] =
        [Winner::Pro, Winner::Con, Winner::Tie].map(|it| votes.iter().filter(|vote| **vote == it).count());
    match () {
        _ if votes.is_empty() => None,
        _ if pro > con.max(tie) => Some(Winner::Pro),
        _ if con > pro.max(tie) => Some(Winner::Con),
        _ => Some(Winner::Tie),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panel_decides_whatever_order_it_is_listed_in() {
        for (votes, expected) in [
            (["A", "B", "Both"], Some(Winner::Tie)),
            (["A", "A", "B"], Some(Winner::Con)),
            (["b", "AB", ""], Some(Winner::Pro)),
            (["A", "tie", "tie"], Some(Winner::Tie)),
            (["Both", "AB", ""], None),
        ] {
            let mut ballots = votes.map(|vote| Ballot::of(&["", &format!(r#"{{"winner": "{vote}"}}"#)], Side::Con));
            for _ in 0..3 {
                ballots.rotate_left(1);
                assert_eq!(decision(&ballots), expected, "{votes:?}");
            }
        }
    }
}
