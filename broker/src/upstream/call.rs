//! One call to Jev, which several callers may share. It takes on callers until its first try is paid for.

use super::UpstreamError;
use super::ask::{Answers, Ask, Key, Subject};
use crate::ledger::{Caller, Share, Tokens};
use bytes::Bytes;
use indexmap::IndexMap;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use tokio::{sync::oneshot, time::Instant};

pub const OVERHEAD_TOKENS: usize = 260;
pub const LONG_CONTEXT: &str = "typesafe-danger-zone-long-context";
const CONTEXT_TOKENS: usize = 64_000;
const LONG_CONTEXT_TOKENS: usize = 262_144;
/// At two bytes a token this fits the context. A merged call that Jev finds too large is split again.
const MAX_MERGED_BYTES: usize = 120_000;
const MAX_MEMBERS: usize = 64;

pub struct Member {
    pub ask: Ask,
    pub reply: oneshot::Sender<Result<Answers, UpstreamError>>,
}

impl Member {
    fn bytes(&self) -> usize {
        self.ask.questions.iter().map(|question| question.id.len() + question.json.len() + 4).sum()
    }

    pub fn answer(self, answers: Result<Answers, UpstreamError>) {
        // The caller may have gone.
        let _ = self.reply.send(answers);
    }
}

pub struct Call {
    pub subject: Arc<Subject>,
    /// Whose turn in the queue the call takes.
    pub leader: Arc<Caller>,
    members: Mutex<(Vec<Member>, bool)>,
}

/// One try, as it goes out.
pub struct Request {
    pub subject: Arc<Subject>,
    pub body: Bytes,
    /// Each caller, and the bytes of its own questions.
    pub payers: Vec<(Arc<Caller>, usize)>,
    pub ids: HashMap<Key, String>,
}

#[derive(Deserialize)]
pub struct Reply {
    #[serde(default)]
    pub model: String,
    #[serde(default)]
    pub answers: IndexMap<String, Arc<Value>>,
    pub usage: Tokens,
    /// The server answered, but reported no usage.
    #[serde(skip)]
    pub is_unmetered: bool,
}

/// A reply that has been entered in the ledger.
pub struct Settled {
    pub reply: Reply,
    pub ids: HashMap<Key, String>,
    /// In the order of the call's members.
    pub shares: Vec<Share>,
}

impl Call {
    /// `first` leads it.
    pub fn new(first: Member, others: Vec<Member>) -> Arc<Self> {
        let (subject, leader) = (first.ask.subject.clone(), first.ask.caller.clone());
        Arc::new(Call { subject, leader, members: Mutex::new(([first].into_iter().chain(others).collect(), false)) })
    }

    /// Gives the member back if the call has left or is full.
    pub fn join(&self, member: Member) -> Option<Member> {
        let (members, sealed) = &mut *self.members.lock();
        let bytes = self.subject.fields.len() + members.iter().chain([&member]).map(Member::bytes).sum::<usize>();
        if *sealed || members.len() >= MAX_MEMBERS || bytes > MAX_MERGED_BYTES {
            return Some(member);
        }
        members.push(member);
        None
    }

    /// The call is worth making for as long as anyone waits for it.
    pub fn deadline(&self) -> Instant {
        self.members.lock().0.iter().map(|member| member.ask.deadline).max().unwrap_or_else(Instant::now)
    }

    pub fn is_single_try(&self) -> bool {
        self.members.lock().0.iter().all(|member| member.ask.single_try)
    }

    /// For pacing. Page JSON runs at a little over two bytes a token.
    pub fn likely_tokens(&self) -> u32 {
        let bytes = self.subject.fields.len() + self.members.lock().0.iter().map(Member::bytes).sum::<usize>();
        (OVERHEAD_TOKENS + bytes / 2).min(context(&self.subject)) as u32
    }

    /// Closes the call to newcomers. An id that is taken gets a suffix, and equal questions are asked once.
    pub fn request(&self) -> Request {
        let (members, sealed) = &mut *self.members.lock();
        *sealed = true;
        let mut body = format!("{{{},\"questions\":{{", self.subject.fields);
        let (mut ids, mut taken) = (HashMap::new(), HashSet::new());
        for (number, member) in members.iter().enumerate() {
            for question in &member.ask.questions {
                if ids.contains_key(&question.key) {
                    continue;
                }
                let mut id = question.id.clone();
                while !taken.insert(id.clone()) {
                    id += &format!("_m{}", number + 1);
                }
                body +=
                    &format!("{}{}:{}", if ids.is_empty() { "" } else { "," }, Value::from(id.as_str()), question.json);
                ids.insert(question.key, id);
            }
        }
        let payers = members.iter().map(|member| (member.ask.caller.clone(), member.bytes())).collect();
        let body = if self.subject.max_output.is_some() { format!("{{{}}}", self.subject.fields) } else { body + "}}" };
        Request { subject: self.subject.clone(), body: body.into(), payers, ids }
    }

    /// Sends one member away, and returns how many remain.
    pub fn refuse(&self, index: usize, error: UpstreamError) -> usize {
        let members = &mut self.members.lock().0;
        if index < members.len() {
            members.remove(index).answer(Err(error));
        }
        members.len()
    }

    pub fn disband(&self) -> Vec<Member> {
        std::mem::replace(&mut *self.members.lock(), (Vec::new(), true)).0
    }
}

impl Request {
    /// For reserving. No token is shorter than a byte.
    pub fn most_tokens(&self) -> Tokens {
        Tokens {
            input: (OVERHEAD_TOKENS + self.body.len()).min(context(&self.subject)) as u32,
            output: self.subject.max_output.unwrap_or(0),
        }
    }
}

fn context(subject: &Subject) -> usize {
    if subject.opt_ins.contains(&LONG_CONTEXT) || subject.max_output.is_some() {
        LONG_CONTEXT_TOKENS
    } else {
        CONTEXT_TOKENS
    }
}
