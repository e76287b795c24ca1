//! One judge's verdict, and a panel's.

use dohyo_game::{
    Form, Reading,
    reply::{find_object, object_schema},
};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    Pro,
    Con,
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
pub struct Vote {
    pub winner: Winner,
    pub reason: String,
}

pub type Ballot = Reading<Vote>;

impl Vote {
    pub(crate) fn form(prose_tokens: u32) -> Form {
        let fields =
            [("reason", json!({"type": "string"})), ("winner", json!({"type": "string", "enum": ["A", "B", "tie"]}))];
        Form { name: "verdict", schema: object_schema(fields), prose_tokens }
    }

    /// From a judge's replies so far. `a` is the side that it was shown as A.
    pub(crate) fn read(replies: &[&str], a: Side) -> Ballot {
        Reading::of(replies, |reply| {
            let fields = find_object(reply, "winner")?;
            let winner = fields.choice("winner", &[("A", a.into()), ("B", (!a).into()), ("tie", Winner::Tie)])?;
            Ok(Vote { winner, reason: fields.text("reason").unwrap_or_default() })
        })
    }
}

/// Whom each readable ballot names.
pub fn votes<'a>(ballots: impl IntoIterator<Item = &'a Ballot>) -> Vec<Winner> {
    ballots.into_iter().filter_map(Ballot::valid).map(|vote| vote.winner).collect()
}

/// A side wins with more votes than the other and than a tie. With no readable ballot there is no result.
pub fn decision<'a>(ballots: impl IntoIterator<Item = &'a Ballot>) -> Option<Winner> {
    let votes = votes(ballots);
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
            let mut ballots = votes.map(|vote| Vote::read(&["", &format!(r#"{{"winner": "{vote}"}}"#)], Side::Con));
            for _ in 0..3 {
                ballots.rotate_left(1);
                assert_eq!(decision(&ballots), expected, "{votes:?}");
            }
        }
    }
}
