//! The vocabulary that every game shares. Nothing here does I/O, and nothing here can name a model,
//! a cost or a latency of a call: those belong to backstage types in `dohyo-models`.

pub mod labels;
mod lang;
mod money;
mod names;
mod reading;
pub mod repair;
pub mod reply;
mod rules;
pub mod self_naming;
mod template;
pub mod tokens;
pub mod toml_file;
mod view;

pub use lang::Lang;
pub use money::Money;
pub use names::{fingerprint, slug};
pub use reading::Reading;
pub use rules::{Ask, Excused, Forecast, Form, Move, Next, RuleError, Rules, SPEECH, Seat};
pub use template::Templates;
pub use view::{Message, Role, Utterance, View, hand_over};
