//! What a webhook is told, and what makes each event unique.

use crate::ledger::BudgetAccount;
use decision_broker_engine::hash::digest;

pub enum Event {
    BranchTurned(BranchTurn),
    Quarantined(Quarantined),
    BudgetNearlySpent(BudgetNews),
    /// It had no room for a call.
    BudgetSpent(BudgetNews),
}

pub struct BranchTurn {
    pub branch: String,
    pub is_red: bool,
    /// The version of the branch's state that it ends.
    pub version: i64,
    pub run: String,
    pub commit: String,
    pub failed: i64,
    /// Outside the tests.
    pub errors: i64,
    /// The full names of the first few.
    pub failed_tests: Vec<String>,
}

/// None of these may hold an error's text or a page's.
pub struct Quarantined {
    /// Equal whenever the same entry is raised.
    pub key: String,
    /// Its full name.
    pub test: String,
    /// Its id.
    pub failure: String,
    pub reason: String,
    pub expires_ms: i64,
}

pub struct BudgetNews {
    pub account: BudgetAccount,
    /// Of the call that showed it.
    pub run: String,
    pub token_id: String,
    pub day: String,
}

const NEARLY_SPENT: &str = "budget.nearly_spent";

fn key(name: &str, what: &str, number: impl ToString) -> String {
    let parts = [name, what, &number.to_string()].map(str::to_owned);
    let hash = digest(&parts.each_ref().map(String::as_bytes));
    blake3::Hash::from(hash).to_string()
}

impl BudgetNews {
    /// An account is one period's. A budget that has been raised can run out again.
    fn key(&self, name: &str) -> String {
        key(name, &self.account.key, self.account.limit)
    }
}

impl Event {
    pub fn name(&self) -> &'static str {
        match self {
            Event::BranchTurned(turn) if turn.is_red => "branch.red",
            Event::BranchTurned(_) => "branch.green",
            Event::Quarantined(_) => "quarantine.entered",
            Event::BudgetNearlySpent(_) => NEARLY_SPENT,
            Event::BudgetSpent(_) => "budget.spent",
        }
    }

    pub(super) fn key(&self) -> String {
        let name = self.name();
        match self {
            Event::BranchTurned(turn) => key(name, &turn.branch, turn.version),
            Event::Quarantined(entry) => key(name, &entry.key, ""),
            Event::BudgetNearlySpent(news) | Event::BudgetSpent(news) => news.key(name),
        }
    }

    /// A small call may still fit in a spent budget, which is then not "nearly spent" again.
    pub(super) fn outdates(&self) -> Option<String> {
        match self {
            Event::BudgetSpent(news) => Some(news.key(NEARLY_SPENT)),
            _ => None,
        }
    }
}
