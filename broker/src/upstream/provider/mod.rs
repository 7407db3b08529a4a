//! What differs from one model's API to another's. The stack knows a model only by this.

mod anthropic;
pub mod chat;
mod contract;
mod jev;
mod openai;
mod questions;

pub use anthropic::Anthropic;
pub use contract::{ModelReply, Provider};
pub use jev::{JevApi, OPT_INS, OVERHEAD_TOKENS};
pub use openai::OpenAi;
pub use questions::Questionnaire;
