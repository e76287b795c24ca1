//! Which replies count as a move, and how long one may be.

use dohyo_game::{Ask, Form, repair::repaired, reply::find_object, tokens};
use dohyo_models::{Billing, CallNotes, Fault, FaultKind, Receipt, Reply};

const NO_ROOM: &str = "its reasoning used up the token limit before it could answer";
const CUT_SHORT: &str = "the reply was cut far short of its limit, by hidden reasoning or by a full context";

/// The one object in `text` that has any of the form's fields.
fn object_in(text: &str, form: &Form) -> Option<String> {
    let mut fields = form.schema["properties"].as_object()?.keys();
    fields.find_map(|field| find_object(text, field).ok()).map(|object| object.to_string())
}

/// A structured reply with its JSON repaired. Some servers put it all in the reasoning, and leave the text blank.
pub(crate) fn form_text(reply: &Reply, form: &Form) -> String {
    let is_misplaced = reply.text.trim().is_empty() && !reply.receipt.hit_the_limit();
    let found = is_misplaced.then(|| object_in(&repaired(&reply.receipt.reasoning), form)).flatten();
    found.unwrap_or_else(|| repaired(&reply.text).into_owned())
}

/// Why a reply that hit the server's limit is only a fragment. `None` if its visible text is what reached the limit.
fn why_a_fragment(ask: &Ask, text: &str, receipt: &Receipt, notes: &CallNotes) -> Option<&'static str> {
    let limit = u64::from(ask.max_tokens);
    let counted = receipt.usage.filter(|usage| usage.reasoning_tokens > 0);
    let is_short = match counted {
        Some(usage) => usage.output_tokens.saturating_sub(usage.reasoning_tokens) < limit - limit / 10,
        None => tokens::typical(text) < limit - limit / 4,
    };
    match &ask.form {
        _ if text.trim().is_empty() => Some(NO_ROOM),
        Some(form) if object_in(text, form).is_some() => None,
        _ if is_short && (receipt.shows_reasoning() || notes.hides_reasoning) => Some(NO_ROOM),
        _ => (tokens::generous(text) < limit / 2).then_some(CUT_SHORT),
    }
}

/// A blank or refused form is left for the rules to judge. A blank speech or a fragment is not a move.
pub(super) fn as_move(
    ask: &Ask,
    outcome: Result<Reply, Fault>,
    notes: &mut CallNotes,
) -> Result<(String, Receipt), Fault> {
    let reply = match outcome {
        Err(Fault { kind: FaultKind::Refused, billing: Billing::Metered(receipt), .. }) if ask.form.is_some() => {
            return Ok((String::new(), *receipt));
        }
        outcome => outcome?,
    };
    let text = ask.form.as_ref().map_or_else(|| reply.text.clone(), |form| form_text(&reply, form));
    if text != reply.text {
        notes.raw_text.get_or_insert(reply.text);
    }
    match reply.receipt.hit_the_limit().then(|| why_a_fragment(ask, &text, &reply.receipt, notes)).flatten() {
        Some(cause) => {
            notes.raw_text.get_or_insert(text);
            Err(Fault::billed(FaultKind::NoRoom, cause, reply.receipt))
        }
        None if text.trim().is_empty() && ask.form.is_none() => {
            Err(Fault::billed(FaultKind::Transient, "the reply was empty", reply.receipt))
        }
        None => Ok((text, reply.receipt)),
    }
}

/// A server cannot enforce a speech's limit when the request also allowed for reasoning, and some never enforce it.
pub(super) fn length_to_keep(ask: &Ask, text: &str, receipt: &Receipt) -> Option<usize> {
    let limit = u64::from(ask.max_tokens);
    let is_over = match receipt.usage {
        Some(usage) if usage.output_tokens.saturating_sub(usage.reasoning_tokens) > limit => {
            tokens::typical(text) > limit
        }
        // No tokenizer packs this much into a token, whatever the server counted.
        Some(_) => tokens::typical(text) > 8 * limit,
        None => tokens::typical(text) > 2 * limit,
    };
    (is_over && ask.form.is_none()).then(|| tokens::typical_prefix(text, ask.max_tokens).len())
}
