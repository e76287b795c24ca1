//! A chat call through the gate: which replies count as a move, and how long one may be.

use dohyo_game::{Ask, tokens};
use dohyo_models::{Billing, ChatModel, ChatRequest, Fault, FaultKind, Receipt, Reply, TextSink};

use super::{Answered, Call, CallRecord, Gate, Halt, Purse, Try};
use crate::{Progress, models::Contestant};

pub(crate) struct ChatCall<'a> {
    pub who: &'a Contestant,
    pub model: &'a dyn ChatModel,
    pub ask: &'a Ask,
    pub move_number: usize,
    pub seed: u32,
    /// A pseudonym for this seat of this match.
    pub user: &'a str,
}

impl Gate {
    pub(crate) async fn chat<P: Purse>(
        &self,
        purse: &P,
        chat: ChatCall<'_>,
    ) -> Result<Answered<String, P::Ticket>, Halt> {
        let ChatCall { who, model, ask, move_number, seed, user } = chat;
        let watcher = &self.audience.watcher;
        let relay = |piece: &str| watcher.see(Progress::Speaking(piece));
        let sink = (watcher.wants_live_text() && ask.form.is_none()).then_some(&relay as TextSink<'_>);
        let call = Call {
            who,
            input_tokens: tokens::prompt_at_most(&ask.view, ask.form.as_ref()),
            output_tokens: ask.max_tokens,
            is_repeat: ask.is_repeat,
            record: CallRecord {
                hand_overs: ask.hand_overs,
                ..CallRecord::new(ask.seat.clone(), ask.step, move_number)
            },
        };
        let mut answered = self
            .call(purse, call, |Try { max_tokens, variation }| {
                let seed = seed.wrapping_add(variation.wrapping_mul(0x9e37_79b9));
                let request = ChatRequest {
                    view: &ask.view,
                    max_tokens,
                    form: ask.form.as_ref(),
                    seed,
                    user,
                    sink,
                    wants_odds: false,
                };
                Box::pin(async move { as_move(ask, model.chat(request).await) })
            })
            .await?;
        if let Some(kept) = length_to_keep(ask, &answered.value, &answered.record.receipt) {
            answered.record.cut_text = Some(answered.value.split_off(kept));
        }
        Ok(answered)
    }
}

/// A blank or refused verdict is the rules' to judge. A blank speech is no move at all.
fn as_move(ask: &Ask, outcome: Result<Reply, Fault>) -> Result<(String, Receipt), Fault> {
    let Reply { text, receipt, .. } = match outcome {
        Err(Fault { kind: FaultKind::Refused, billing: Billing::Metered(receipt), .. }) if ask.form.is_some() => {
            return Ok((String::new(), *receipt));
        }
        outcome => outcome?,
    };
    let is_blank = text.trim().is_empty();
    let is_stunted = ask.form.is_some() || tokens::typical(&text) < u64::from(ask.max_tokens / 4);
    if receipt.hit_the_limit() && (is_blank || (is_stunted && receipt.shows_reasoning())) {
        Err(Fault::billed(FaultKind::NoRoom, "its reasoning used up the token limit before it could answer", receipt))
    } else if is_blank && ask.form.is_none() {
        Err(Fault::billed(FaultKind::Transient, "the reply was empty", receipt))
    } else {
        Ok((text, receipt))
    }
}

/// A server cannot hold a speech to its limit when there was room for reasoning too, and some never do.
fn length_to_keep(ask: &Ask, text: &str, receipt: &Receipt) -> Option<usize> {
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
