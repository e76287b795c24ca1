//! Chooses what to send after each refusal. A refusal costs nothing, so several can be tried for one call.

use serde_json::Value;

use super::{Adaptations, Change, change::Refusal};
use crate::{Billing, Fault, FaultKind};

/// A change that a refusal names is made and kept. Where it names none, each change is tried alone, then more and more
/// of them together, and a guess is kept only if the server accepts it.
pub(crate) struct Search<'a> {
    /// The request as it would be sent.
    body: &'a (dyn Fn(&Adaptations) -> Value + Sync),
    /// Whether the server has already accepted what a change would take away.
    is_needless: &'a (dyn Fn(Change) -> bool + Sync),
    max_tokens: u32,
    /// With the changes that refusals have named.
    pub known: Adaptations,
    /// With a guess too, if one is being tried.
    pub trying: Adaptations,
    /// Those still to try, the next one last.
    guesses: Option<Vec<Adaptations>>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        known: Adaptations,
        max_tokens: u32,
        body: &'a (dyn Fn(&Adaptations) -> Value + Sync),
        is_needless: &'a (dyn Fn(Change) -> bool + Sync),
    ) -> Search<'a> {
        Search { body, is_needless, max_tokens, trying: known.clone(), known, guesses: None }
    }

    pub(crate) fn is_guessing(&self) -> bool {
        self.trying != self.known
    }

    /// Moves on to another way of asking, and says whether there is one.
    pub(crate) fn step_down(&mut self, fault: &Fault) -> bool {
        let is_refusal = fault.kind == FaultKind::Rejected && fault.billing == Billing::Nothing;
        let Some((status, said)) = fault.server_said().filter(|_| is_refusal) else { return false };
        let refusal = Refusal { status, said: said.to_lowercase() };
        let sent = (self.body)(&self.trying);
        let mut changes = Change::all(&refusal, self.trying.output_limit(self.max_tokens));
        changes.retain(|change| (self.body)(&change.applied_to(&self.trying)) != sent);
        if let Some(named) = changes.iter().find(|change| change.is_named_by(&refusal)) {
            self.trying = named.applied_to(&self.trying);
            (self.known, self.guesses) = (named.applied_to(&self.known), None);
            return true;
        }
        if refusal.is_about_something_else() {
            return false;
        }
        changes.retain(|change| change.may_be_guessed() && !(self.is_needless)(*change));
        let guesses = self.guesses.get_or_insert_with(|| guesses(&self.trying, &changes));
        guesses.pop().map(|guess| self.trying = guess).is_some()
    }
}

fn guesses(known: &Adaptations, changes: &[Change]) -> Vec<Adaptations> {
    let mut guesses: Vec<Adaptations> = changes.iter().map(|change| change.applied_to(known)).collect();
    let mut together = known.clone();
    for change in changes {
        together = change.applied_to(&together);
        if !guesses.contains(&together) {
            guesses.push(together.clone());
        }
    }
    guesses.reverse();
    guesses
}
