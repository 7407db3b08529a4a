//! One call to a model, which several callers may share. It takes on callers until its first try is
//! paid for.

use super::UpstreamError;
use super::ask::{Answered, Ask, AskSubject, CacheKey, KeyedQuestion};
use super::provider::{ModelReply, OVERHEAD_TOKENS, Provider};
use super::receipt::Receipt;
use crate::config::is_jev;
use crate::ledger::{Caller, Share, Tokens};
use bytes::Bytes;
use parking_lot::Mutex;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use tokio::{sync::oneshot, time::Instant};

/// At two bytes a token this fits Jev's context. A merged call that is too large is split again.
const MAX_MERGED_BYTES: usize = 120_000;
const MAX_MEMBERS: usize = 64;

pub struct Member {
    pub ask: Ask,
    pub reply: oneshot::Sender<Result<Answered, UpstreamError>>,
}

impl Member {
    fn bytes(&self) -> usize {
        let bytes = |question: &Arc<KeyedQuestion>| question.id.len() + question.json.len() + 4;
        self.ask.questions.iter().map(bytes).sum()
    }

    pub fn answer(self, answers: Result<Answered, UpstreamError>) {
        // The caller may have gone.
        let _ = self.reply.send(answers);
    }
}

struct Party {
    members: Vec<Member>,
    is_open: bool,
}

pub struct Call {
    pub provider: Arc<dyn Provider>,
    pub subject: Arc<AskSubject>,
    /// Whose turn in the queue the call takes.
    pub leader: Arc<Caller>,
    party: Mutex<Party>,
}

/// One try, as it goes out.
pub struct ModelRequest {
    pub subject: Arc<AskSubject>,
    pub body: Bytes,
    /// For reserving.
    pub most_tokens: Tokens,
    /// What no true bill exceeds.
    pub possible_tokens: Tokens,
    /// Each caller, and the bytes of its own questions.
    pub payers: Vec<(Arc<Caller>, usize)>,
    pub receipts: Vec<Receipt>,
    pub ids: HashMap<CacheKey, String>,
}

/// A reply that has been entered in the ledger.
pub struct Settled {
    pub reply: ModelReply,
    pub ids: HashMap<CacheKey, String>,
    /// In the order of the call's members.
    pub shares: Vec<Share>,
}

/// An id that is taken gets a suffix, and equal questions are asked once.
fn distinct_questions(members: &[Member]) -> Vec<(String, &KeyedQuestion)> {
    let mut keys = HashSet::new();
    let mut ids = HashSet::new();
    let mut questions = Vec::new();
    for (number, member) in (1..).zip(members) {
        for question in member
            .ask
            .questions
            .iter()
            .filter(|question| keys.insert(question.key))
        {
            let mut id = question.id.clone();
            while !ids.insert(id.clone()) {
                id += &format!("_m{number}");
            }
            questions.push((id, question.as_ref()));
        }
    }
    questions
}

impl Call {
    /// `first` leads it.
    pub fn new(provider: Arc<dyn Provider>, first: Member, others: Vec<Member>) -> Arc<Self> {
        Arc::new(Call {
            subject: first.ask.subject.clone(),
            leader: first.ask.caller.clone(),
            party: Mutex::new(Party {
                members: [first].into_iter().chain(others).collect(),
                is_open: provider.facts().merges,
            }),
            provider,
        })
    }

    fn bytes(&self, members: &[Member]) -> usize {
        self.subject.fields.len() + members.iter().map(Member::bytes).sum::<usize>()
    }

    /// Gives the member back if the call has left or is full.
    pub fn join(&self, member: Member) -> Option<Member> {
        let mut party = self.party.lock();
        let bytes = self.bytes(&party.members) + member.bytes();
        if !party.is_open || party.members.len() >= MAX_MEMBERS || bytes > MAX_MERGED_BYTES {
            return Some(member);
        }
        party.members.push(member);
        None
    }

    /// The call is worth making for as long as anyone waits for it.
    pub fn deadline(&self) -> Instant {
        let party = self.party.lock();
        let deadlines = party.members.iter().map(|member| member.ask.deadline);
        deadlines.max().unwrap_or_else(Instant::now)
    }

    pub fn is_single_try(&self) -> bool {
        self.party
            .lock()
            .members
            .iter()
            .all(|member| member.ask.single_try)
    }

    fn tokens(&self, of_text: usize) -> Tokens {
        let ceiling = self.provider.ceiling(&self.subject);
        let input = (OVERHEAD_TOKENS + of_text).min(ceiling.input as usize);
        Tokens {
            input: input as u32,
            ..ceiling
        }
    }

    /// No token is shorter than a byte. Other models than Jev may read the state anew for each
    /// question.
    fn most_tokens(&self, questions: usize, bytes: usize) -> Tokens {
        let once = self.tokens(bytes);
        if is_jev(&self.subject.model) {
            return once;
        }
        let state = self.tokens(self.subject.fields.len()).input;
        let others = u32::try_from(questions.saturating_sub(1)).unwrap_or(u32::MAX);
        Tokens {
            input: once.input.saturating_add(state.saturating_mul(others)),
            ..once
        }
    }

    fn possible_tokens(&self, questions: usize, bytes: usize) -> Tokens {
        let ceiling = self.provider.ceiling(&self.subject);
        // Ollama and vLLM count the state once for each question.
        let repeated = questions.saturating_mul(self.tokens(bytes).input as usize);
        let input = u32::try_from(repeated)
            .unwrap_or(u32::MAX)
            .max(ceiling.input);
        let output = match ceiling.output {
            0 => ceiling.input,
            // Some servers bill reasoning on top of the limit that was asked for.
            asked => asked.saturating_mul(4),
        };
        Tokens { input, output }
    }

    /// For pacing. Page JSON runs at a little over two bytes a token.
    pub fn likely_tokens(&self) -> u32 {
        let bytes = self.bytes(&self.party.lock().members);
        self.tokens(bytes / 2).input
    }

    /// Closes the call to newcomers.
    pub fn request(&self) -> ModelRequest {
        let mut party = self.party.lock();
        party.is_open = false;
        let questions = distinct_questions(&party.members);
        let by_id: Vec<_> = questions
            .iter()
            .map(|(id, question)| (id.as_str(), *question))
            .collect();
        let body = self.provider.body(&self.subject, &by_id);
        let payer = |member: &Member| (member.ask.caller.clone(), member.bytes());
        let receipt = |member: &Member| member.ask.receipt.clone();
        ModelRequest {
            subject: self.subject.clone(),
            most_tokens: self.most_tokens(by_id.len(), body.len()),
            possible_tokens: self.possible_tokens(by_id.len(), body.len()),
            body: body.into(),
            payers: party.members.iter().map(payer).collect(),
            receipts: party.members.iter().map(receipt).collect(),
            ids: questions
                .into_iter()
                .map(|(id, question)| (question.key, id))
                .collect(),
        }
    }

    /// Sends one member away, and returns how many remain.
    pub fn refuse(&self, index: usize, error: UpstreamError) -> usize {
        let members = &mut self.party.lock().members;
        if index < members.len() {
            members.remove(index).answer(Err(error));
        }
        members.len()
    }

    pub fn disband(&self) -> Vec<Member> {
        let mut party = self.party.lock();
        party.is_open = false;
        std::mem::take(&mut party.members)
    }
}
