//! Which budgets a call counts against.

use super::{Caller, day, dollars};
use chrono::{DateTime, Days, Utc};

pub const NEARLY_SPENT_PERCENT: u64 = 80;

/// One project's limits.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub attempt: u64,
    pub run: u64,
    pub day: u64,
    pub read_only_day: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BudgetScope {
    Attempt,
    Run,
    ReadOnlyDay,
    Day,
}

impl BudgetScope {
    /// What people call it, and its key in the configuration.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            BudgetScope::Attempt => ("attempt budget", "attempt_usd"),
            BudgetScope::Run => ("run budget", "run_usd"),
            BudgetScope::ReadOnlyDay => ("read-only token's day budget", "read_only_day_usd"),
            BudgetScope::Day => ("day budget", "day_usd"),
        }
    }
}

/// A running total with a limit. A new day has a new key, so nothing ever has to be reset.
#[derive(Clone, Debug, PartialEq)]
pub struct BudgetAccount {
    pub key: String,
    pub limit: u64,
    pub scope: BudgetScope,
}

impl BudgetAccount {
    /// Whether the last `added` of `used` took it to the mark, so that later calls have nothing to say.
    pub fn becomes_nearly_spent(&self, used: u64, added: u64) -> bool {
        let mark = self.limit * NEARLY_SPENT_PERCENT / 100;
        used >= mark && used.saturating_sub(added) < mark
    }

    /// An attempt's budget is its test's own affair, and a fork's build can make up any number of runs.
    pub fn is_worth_an_alert(&self, caller: &Caller) -> bool {
        match self.scope {
            BudgetScope::Attempt => false,
            BudgetScope::Run => !caller.access.is_read_only(),
            BudgetScope::ReadOnlyDay | BudgetScope::Day => true,
        }
    }
}

impl Budget {
    pub fn accounts(&self, caller: &Caller, at: DateTime<Utc>) -> Vec<BudgetAccount> {
        let account = |scope, key, limit| BudgetAccount { scope, key, limit };
        let owner = caller.access.run_owner();
        [
            Some(account(
                BudgetScope::Day,
                format!("day/{}", day(at)),
                self.day,
            )),
            caller.access.is_read_only().then(|| {
                account(
                    BudgetScope::ReadOnlyDay,
                    format!("token/{owner}/{}", day(at)),
                    self.read_only_day,
                )
            }),
            (!caller.run.is_empty()).then(|| {
                account(
                    BudgetScope::Run,
                    format!("run/{owner}/{}", caller.run),
                    self.run,
                )
            }),
            (!caller.attempt.is_empty()).then(|| {
                account(
                    BudgetScope::Attempt,
                    format!("attempt/{owner}/{}", caller.attempt),
                    self.attempt,
                )
            }),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct OverBudget(String);

impl OverBudget {
    pub fn new(account: &BudgetAccount, project: &str, needed: u64, at: DateTime<Utc>) -> Self {
        let midnight = format!(
            "at {}T00:00:00Z",
            day(at.checked_add_days(Days::new(1)).unwrap_or(at))
        );
        let (name, key) = account.scope.names();
        let resets = match account.scope {
            BudgetScope::Attempt => "with the next attempt",
            BudgetScope::Run => "with the next run",
            BudgetScope::ReadOnlyDay | BudgetScope::Day => &midnight,
        };
        let limit = dollars(account.limit);
        let needed = dollars(needed);
        OverBudget(format!(
            "the {name} of ${limit} for project {project} has no room for a call that may cost ${needed}; \
             it resets {resets}, or raise budget.{key}"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::access::Access;

    #[test]
    fn a_spent_day_budget_is_left_behind_at_midnight_as_its_error_says() {
        let budget = Budget {
            attempt: 1,
            run: 2,
            day: 3,
            read_only_day: 4,
        };
        let caller = Caller {
            access: Access::owner(),
            run: "7".into(),
            test: String::new(),
            attempt: String::new(),
        };
        let [late, early] =
            ["2027-01-31T23:59:59Z", "2027-02-01T00:00:00Z"].map(|time| time.parse().unwrap());
        let before = budget.accounts(&caller, late);
        let after = budget.accounts(&caller, early);
        assert!(before[0] != after[0] && before[1] == after[1]);
        assert!(
            OverBudget::new(&before[0], "shop", 9, late)
                .to_string()
                .contains("resets at 2027-02-01T00:00:00Z")
        );
    }
}
