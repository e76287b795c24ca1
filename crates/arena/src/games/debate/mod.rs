//! Judged debates, and the measuring of judges on debates whose winners are known.

mod findings;
mod kind;
mod plan;
mod report;
mod results;
mod study;

use std::sync::Arc;

use dohyo_debate::{Debate, DebateSettings, Terms, Winner};
pub use plan::{DebateRequest, RunTerms};
pub use report::DebateReport;
use serde::{Deserialize, Serialize};
pub(crate) use study::DebateStudy;

use crate::{Result, run::Setup};

/// A match's terms as they are stored. The rules are given only their own part.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredTerms {
    #[serde(flatten)]
    terms: Terms,
    known_winner: Option<Winner>,
}

pub(crate) fn rules(settings: &Arc<DebateSettings>, setup: &Setup) -> Result<Debate> {
    Ok(Debate::new(settings.clone(), setup.terms::<StoredTerms>()?.terms)?)
}
