//! Prices, budgets, reservations and shares. Money is in integer nano-dollars. No I/O.

mod budget;
mod money;

pub use budget::{Budget, BudgetAccount, BudgetScope, NEARLY_SPENT_PERCENT, OverBudget};
pub use money::{Price, Tokens, Usd, dollars, split};

use crate::access::Access;
use chrono::{DateTime, Utc};
use std::sync::Arc;

/// On whose behalf a model is asked.
#[derive(Debug)]
pub struct Caller {
    pub access: Access,
    /// Each of these may be empty.
    pub run: String,
    pub test: String,
    pub attempt: String,
}

/// One caller's part of a call.
#[derive(Clone, Debug)]
pub struct Share {
    pub caller: Arc<Caller>,
    pub tokens: Tokens,
    pub cost: u64,
    /// What the caller would have paid on top, asking alone.
    pub saved: u64,
}

/// What is set aside before one try.
#[derive(Clone, Debug)]
pub struct Reservation {
    pub id: String,
    pub at: DateTime<Utc>,
    pub project: String,
    pub model: String,
    pub budget: Budget,
    pub shares: Vec<Share>,
}

impl Reservation {
    /// The budgets that a share counts against. They are those of the day of the reservation,
    /// whenever it settles.
    pub fn accounts(&self, share: &Share) -> Vec<BudgetAccount> {
        self.budget.accounts(&share.caller, self.at)
    }
}

pub fn day(at: DateTime<Utc>) -> String {
    at.date_naive().to_string()
}
