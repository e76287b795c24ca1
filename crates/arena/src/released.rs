//! Old method names, kept for compatibility. Each calls its replacement.

use std::path::Path;

use dohyo_document::Document;
use dohyo_game::{Lang, Money};
use dohyo_store::MatchState;
use dohyo_twenty::Word;
use tokio_util::sync::CancellationToken;

use crate::{
    Arena, Audience, Phrases, Report, Result,
    daily::SiteResult,
    debate::{DebateRequest, RunTerms},
    duel::DuelRequest,
    league::{self, League, PlayRequest},
    ratings::RatingTable,
    run::{Estimate, PlannedRun, RunListing, Selection},
    service::{NewRun, RunService},
    twenty,
};

macro_rules! renamed {
    ($($owner:ty { $($old:ident => $new:ident($($name:ident: $kind:ty),*) -> $output:ty;)* })*) => {$(
        impl $owner {$(
            #[doc(hidden)]
            pub fn $old(&self, $($name: $kind),*) -> $output {
                self.$new($($name),*)
            }
        )*}
    )*};
}

macro_rules! renamed_async {
    ($($owner:ty { $($old:ident => $new:ident($($name:ident: $kind:ty),*) -> $output:ty;)* })*) => {$(
        impl $owner {$(
            #[doc(hidden)]
            pub async fn $old(&self, $($name: $kind),*) -> $output {
                self.$new($($name),*).await
            }
        )*}
    )*};
}

renamed! {
    Arena {
        tell_report => render_report(selection: &Selection, report: &Report, phrases: Phrases) -> Result<Document>;
        tell_run => render_run(listing: &RunListing, phrases: Phrases) -> Document;
        tell_runs => render_runs(listings: &[RunListing], phrases: Phrases) -> Document;
        tell_estimate => render_estimate(estimate: &Estimate, phrases: Phrases) -> Document;
    }
    RatingTable { tell => render(phrases: Phrases) -> Document; }
    league::MatchNarrative { tell => render(wanted: impl Fn(usize) -> bool, phrases: Phrases) -> Document; }
    league::Preview { tell => render(phrases: Phrases) -> Document; }
    league::ProposalView { tell => render(phrases: Phrases) -> Document; }
    league::Status { tell => render(phrases: Phrases) -> Document; }
    twenty::EvalReport { tell => render(phrases: Phrases) -> Document; }
    twenty::FinishedGame {
        tell => render(phrases: Phrases) -> Document;
        tell_ending => render_ending(phrases: Phrases) -> Document;
    }
    twenty::Preview { tell => render(phrases: Phrases) -> Document; }
    twenty::Sweep { tell => render(phrases: Phrases) -> Document; }
}

renamed_async! {
    Arena {
        gallery => run_service(league: Option<&Path>, interrupt: CancellationToken) -> Result<RunService>;
        propose_duel => plan_duel(request: &DuelRequest) -> Result<PlannedRun>;
        propose_debate => plan_debate(request: &DebateRequest, run: &RunTerms) -> Result<PlannedRun>;
        propose_judging => plan_judging(file: &Path, run: &RunTerms) -> Result<PlannedRun>;
        propose_study => plan_study(path: &Path, lang: Lang, extending: Option<&Selection>, audience: &Audience)
            -> Result<PlannedRun>;
        propose_guessing => plan_guessing(
            models: (&str, Option<&str>), word: &Word, terms: (Lang, Option<u64>, Money), audience: &Audience
        ) -> Result<PlannedRun>;
    }
    League {
        propose_match => plan_match(request: &PlayRequest) -> Result<PlannedRun>;
        account => narrative(name: Option<&str>, phrases: Phrases) -> Result<league::MatchNarrative>;
    }
    RunService {
        propose => plan(new: &NewRun, lang: Lang) -> SiteResult<PlannedRun>;
        pulse => change_marker(id: &str) -> Result<Option<(i64, MatchState, bool)>>;
    }
}
