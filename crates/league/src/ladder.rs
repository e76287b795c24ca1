//! One player's stage in one skill, worked out from what was observed, match by match.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Structure;

const EXECUTIONS: usize = 3;
const STRUCTURES: usize = 2;
const MATCHES_BETWEEN: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    #[default]
    NotAcquired,
    Understood,
    Guided,
    Independent,
    Consolidating,
    Retained,
    Mastered,
}

impl Stage {
    pub const NAMED: [(&str, Stage); 7] = [
        ("not_acquired", Stage::NotAcquired),
        ("understood", Stage::Understood),
        ("guided", Stage::Guided),
        ("independent", Stage::Independent),
        ("consolidating", Stage::Consolidating),
        ("retained", Stage::Retained),
        ("mastered", Stage::Mastered),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sign {
    /// Avoided or corrected the error before anyone else pointed it out.
    Independent,
    /// Corrected it after someone pointed it out.
    Corrected,
    Error,
    Explained,
    /// Did the faulted passage again, correctly.
    Redone,
    /// By the operator, as mastered.
    Confirmed,
    /// By the owner, as a starting stage.
    Declared,
}

impl Sign {
    pub const IN_MATCH: [(&str, Sign); 3] =
        [("independent", Sign::Independent), ("corrected", Sign::Corrected), ("error", Sign::Error)];
    pub const AFTERWARDS: [(&str, Sign); 2] = [("explained", Sign::Explained), ("redone", Sign::Redone)];
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
pub struct Evidence {
    /// Its label.
    #[serde(rename = "match")]
    pub in_match: Option<String>,
    pub turn: Option<usize>,
    /// Which observation of that match it is, as `strike` takes it.
    pub number: Option<usize>,
    pub kind: Sign,
    pub note: String,
    pub by_owner: bool,
    pub stage_after: Stage,
    pub relapse: bool,
}

impl Evidence {
    pub(crate) fn new(kind: Sign, note: &str) -> Evidence {
        let stage_after = Stage::NotAcquired;
        Evidence {
            in_match: None,
            turn: None,
            number: None,
            kind,
            note: note.into(),
            by_owner: false,
            stage_after,
            relapse: false,
        }
    }
}

/// What the next stage still takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Needs {
    Explanation,
    Correction,
    Execution,
    Executions { executions: usize, structures: usize },
    Recheck { matches_first: usize },
    Confirmation,
    Nothing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ladder {
    pub stage: Stage,
    /// The stage was declared, and nothing seen here has changed it yet.
    pub is_carried_over: bool,
    pub evidence: Vec<Evidence>,
    /// The structure of each match with an independent execution, since the last relapse.
    executions: Vec<Option<Structure>>,
    matches_since_consolidating: usize,
}

impl Ladder {
    pub(crate) fn declared(stage: Stage, reason: &str) -> Ladder {
        let evidence = vec![Evidence { by_owner: true, stage_after: stage, ..Evidence::new(Sign::Declared, reason) }];
        Ladder { stage, is_carried_over: true, evidence, ..Ladder::default() }
    }

    pub fn structures(&self) -> BTreeSet<Structure> {
        self.executions.iter().flatten().copied().collect()
    }

    /// Takes one match that counts, with its evidence in the order of the turns. It may have none.
    pub(crate) fn play(&mut self, structure: Option<Structure>, evidence: Vec<Evidence>) {
        let (began_at, between) = (self.stage, self.matches_since_consolidating);
        let (mut was_pointed_out, mut has_executed) = (false, false);
        self.matches_since_consolidating += usize::from(began_at == Stage::Consolidating);
        for mut seen in evidence {
            // To be corrected, a player must have made the error.
            seen.relapse = matches!(seen.kind, Sign::Error | Sign::Corrected) && self.stage > Stage::Guided;
            if seen.relapse {
                (self.stage, self.matches_since_consolidating, has_executed) = (Stage::Guided, 0, false);
                self.executions.clear();
            }
            was_pointed_out |= seen.kind == Sign::Corrected;
            let reached = match seen.kind {
                Sign::Explained => Stage::Understood,
                Sign::Corrected | Sign::Redone => Stage::Guided,
                Sign::Independent if was_pointed_out => Stage::Guided,
                Sign::Independent if has_executed => self.stage,
                Sign::Independent => {
                    has_executed = true;
                    self.executions.push(structure);
                    match self.stage {
                        Stage::Consolidating if between >= MATCHES_BETWEEN => Stage::Retained,
                        _ if self.executions.len() >= EXECUTIONS && self.structures().len() >= STRUCTURES => {
                            Stage::Consolidating
                        }
                        _ => Stage::Independent,
                    }
                }
                Sign::Confirmed if began_at == Stage::Retained && self.stage == Stage::Retained => Stage::Mastered,
                Sign::Confirmed => continue,
                Sign::Error | Sign::Declared => self.stage,
            };
            self.stage = self.stage.max(reached);
            self.is_carried_over &= self.stage == began_at;
            self.evidence.push(Evidence { stage_after: self.stage, ..seen });
        }
    }

    pub fn needs(&self) -> Needs {
        match self.stage {
            Stage::NotAcquired => Needs::Explanation,
            Stage::Understood => Needs::Correction,
            Stage::Guided => Needs::Execution,
            Stage::Independent => {
                let structures = STRUCTURES.saturating_sub(self.structures().len());
                Needs::Executions {
                    executions: EXECUTIONS.saturating_sub(self.executions.len()).max(structures),
                    structures,
                }
            }
            Stage::Consolidating => {
                Needs::Recheck { matches_first: MATCHES_BETWEEN.saturating_sub(self.matches_since_consolidating) }
            }
            Stage::Retained => Needs::Confirmation,
            Stage::Mastered => Needs::Nothing,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A word is a match: a letter for its structure (p, f, or - for unknown), then one for each sign.
    fn climb(season: &str) -> Ladder {
        let mut ladder = Ladder::default();
        for played in season.split_whitespace() {
            let structure =
                [("p", Structure::Policy), ("f", Structure::Fact)].iter().find(|it| played.starts_with(it.0));
            let signs =
                [Sign::Independent, Sign::Corrected, Sign::Error, Sign::Explained, Sign::Redone, Sign::Confirmed];
            let evidence =
                played.chars().skip(1).map(|letter| Evidence::new(signs["ICEXRM".find(letter).unwrap()], ""));
            ladder.play(structure.map(|it| it.1), evidence.collect());
        }
        ladder
    }

    #[test]
    fn each_stage_takes_what_the_table_says() {
        for (season, expected) in [
            ("pE p", Stage::NotAcquired),
            ("pX fX pX fXM", Stage::Understood),
            ("pER", Stage::Guided),
            ("pCI", Stage::Guided),
            ("pEI", Stage::Independent),
            ("pIII fI", Stage::Independent),
            ("pI pI pI -I", Stage::Independent),
            ("pI p fI f pI", Stage::Consolidating),
            ("pI fI pI pI pI", Stage::Consolidating),
            ("pI fI pI p p p", Stage::Consolidating),
            ("pI fI pI p pI fIM", Stage::Retained),
            ("pI fI pI p p fI pM", Stage::Mastered),
            ("pI fI pI p p fI pEM", Stage::Guided),
            ("pI fI pI p p fI pM fC", Stage::Guided),
            ("pI fI pE fI pI", Stage::Independent),
            ("pI fI pIE", Stage::Guided),
        ] {
            assert_eq!(climb(season).stage, expected, "{season}");
        }
        assert_eq!(climb("pI pI pI").needs(), Needs::Executions { executions: 1, structures: 1 });
        assert_eq!(climb("pI fI pI p").needs(), Needs::Recheck { matches_first: 1 });
    }

    proptest! {
        #[test]
        fn only_a_relapse_lowers_a_stage_and_no_stage_is_skipped(season in "([pf-](I|I|I|I|M|[ICEXRM]{0,3}) ){0,16}") {
            let ladder = climb(&season);
            let mut before = Stage::NotAcquired;
            for seen in &ladder.evidence {
                prop_assert_eq!(seen.relapse, seen.stage_after < before);
                prop_assert!(!seen.relapse || seen.stage_after == Stage::Guided);
                prop_assert!(seen.stage_after <= Stage::Independent || seen.stage_after as u8 <= before as u8 + 1);
                before = seen.stage_after;
            }
            prop_assert_eq!(climb(&format!("{season} p f")).stage, ladder.stage);
            prop_assert!(climb(&season.replace('I', "")).stage <= Stage::Guided);
            prop_assert!(ladder.stage < Stage::Mastered || season.split_whitespace().count() >= 7);
        }
    }
}
