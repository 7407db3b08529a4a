//! Reserving, settling and reporting. A budget's total and the ledger's rows change in one
//! transaction.

use super::{
    Connection, Fault, REPORT_TIMEOUT, Result, Store, TIMEOUT, Tally, Totals, bounded,
    placeholders, tokens,
};
use crate::ledger::{BudgetAccount, Reservation, Share, day};
use backon::{ConstantBuilder, Retryable};
use chrono::{DateTime, Utc};
use decision_broker_proto::v1::{GetSpendResponse, SpendGrouping, SpendRow, Usage};
use sqlx::AssertSqlSafe;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

const MAX_ROWS: usize = 10_000;
/// Each number of rows is a statement of its own to prepare and keep.
const ROWS_PER_STATEMENT: usize = 16;
/// Enough to outlast a frozen replica's transaction.
const WAITS_FOR_A_LOCK: usize = 2;

pub enum Reserved {
    /// With each budget that it leaves nearly spent, and a share that counts against that.
    Granted(Vec<(usize, BudgetAccount)>),
    /// Nothing was reserved, because this share does not fit in this budget.
    Refused(usize, BudgetAccount),
    /// Nothing was reserved, because this share's token no longer counts.
    Revoked(usize),
}

/// What replaces a reservation.
pub struct Settlement {
    pub reservation: Reservation,
    /// `None` if the call cost nothing.
    pub billed: Option<Vec<Share>>,
}

impl Settlement {
    /// For each share, what it cost less what was reserved.
    fn corrections(&self) -> impl Iterator<Item = i64> {
        let billed = self.billed.iter().flatten().map(|share| share.cost);
        let costs = billed.chain(std::iter::repeat(0));
        let pairs = self.reservation.shares.iter().zip(costs);
        pairs.map(|(reserved, cost)| cost as i64 - reserved.cost as i64)
    }

    pub fn is_overrun(&self) -> bool {
        self.corrections().sum::<i64>() > 0
    }
}

/// What to add to each account, by project and key, with the time. Rows are locked in this order,
/// so no two transactions deadlock.
#[derive(Default)]
struct AccountChanges<'a>(BTreeMap<(&'a str, String), (i64, i64)>);

impl<'a> AccountChanges<'a> {
    fn add(&mut self, reservation: &'a Reservation, amounts: impl Iterator<Item = i64>) {
        for (share, amount) in reservation.shares.iter().zip(amounts) {
            for account in reservation.accounts(share) {
                let key = (reservation.project.as_str(), account.key);
                let (sum, touched_ms) = self.0.entry(key).or_default();
                *sum += amount;
                *touched_ms = reservation.at.timestamp_millis();
            }
        }
    }

    /// Returns the accounts' totals, by key.
    async fn write(self, db: &mut Connection) -> sqlx::Result<HashMap<String, i64>> {
        let mut totals = HashMap::new();
        for changes in Vec::from_iter(self.0).chunks(ROWS_PER_STATEMENT) {
            let mut query = sqlx::query_as::<_, (String, i64)>(AssertSqlSafe(format!(
                "INSERT INTO accounts (project, key, used, touched_ms) VALUES {}
                 ON CONFLICT (project, key) DO UPDATE SET used = accounts.used + excluded.used, touched_ms = excluded.touched_ms
                 RETURNING key, used",
                placeholders(changes.len(), 4)
            )));
            for ((project, key), (amount, touched_ms)) in changes {
                query = query.bind(*project).bind(key).bind(amount).bind(touched_ms);
            }
            totals.extend(query.fetch_all(&mut *db).await?);
        }
        Ok(totals)
    }
}

/// One call, as its rows have it.
pub(super) struct LedgerEntry<'a> {
    pub call_id: &'a str,
    pub at: DateTime<Utc>,
    pub model: &'a str,
    pub state: &'static str,
    pub shares: &'a [Share],
}

impl<'a> LedgerEntry<'a> {
    fn of(reservation: &'a Reservation, state: &'static str, shares: &'a [Share]) -> Self {
        LedgerEntry {
            call_id: &reservation.id,
            at: reservation.at,
            model: &reservation.model,
            state,
            shares,
        }
    }
}

/// Writes calls' rows, over their unconfirmed ones only, and returns the calls that it wrote.
pub(super) async fn put(
    db: &mut Connection,
    entries: &[LedgerEntry<'_>],
) -> sqlx::Result<HashSet<String>> {
    let mut rows = Vec::new();
    for entry in entries {
        rows.extend((0_i64..).zip(entry.shares).map(|share| (entry, share)));
    }
    let mut written = HashSet::new();
    for rows in rows.chunks(ROWS_PER_STATEMENT) {
        let mut query = sqlx::query_scalar::<_, String>(AssertSqlSafe(format!(
            "INSERT INTO ledger (call_id, share, at_ms, day, project, run, test, attempt, model, state, input_tokens, output_tokens, cost, saved)
             VALUES {} ON CONFLICT (call_id, share) DO UPDATE SET state = excluded.state, input_tokens = excluded.input_tokens,
             output_tokens = excluded.output_tokens, cost = excluded.cost, saved = excluded.saved WHERE ledger.state = 'unconfirmed'
             RETURNING call_id",
            placeholders(rows.len(), 14)
        )));
        for (entry, (index, share)) in rows {
            let caller = &share.caller;
            query = query
                .bind(entry.call_id)
                .bind(index)
                .bind(entry.at.timestamp_millis())
                .bind(day(entry.at));
            query = query
                .bind(&caller.access.project)
                .bind(&caller.run)
                .bind(&caller.test)
                .bind(&caller.attempt)
                .bind(entry.model)
                .bind(entry.state);
            query = query
                .bind(i64::from(share.tokens.input))
                .bind(i64::from(share.tokens.output))
                .bind(share.cost as i64)
                .bind(share.saved as i64);
        }
        written.extend(query.fetch_all(&mut *db).await?);
    }
    Ok(written)
}

/// Returns the settlements whose rows were still unconfirmed.
async fn replace<'a>(
    db: &mut Connection,
    settlements: &'a [Settlement],
) -> sqlx::Result<Vec<&'a Settlement>> {
    let mut entries = Vec::new();
    let mut replaced = HashSet::new();
    for settlement in settlements {
        let reservation = &settlement.reservation;
        match &settlement.billed {
            Some(billed) if settlement.is_overrun() => {
                entries.push(LedgerEntry::of(reservation, "overrun", billed))
            }
            Some(billed) => entries.push(LedgerEntry::of(reservation, "settled", billed)),
            None => {
                let removal = "DELETE FROM ledger WHERE call_id = $1 AND state = 'unconfirmed' RETURNING call_id";
                let removal = sqlx::query_scalar::<_, String>(removal).bind(&reservation.id);
                replaced.extend(removal.fetch_all(&mut *db).await?);
            }
        }
    }
    replaced.extend(put(db, &entries).await?);
    let was_replaced = |settlement: &&Settlement| replaced.contains(&settlement.reservation.id);
    Ok(settlements.iter().filter(was_replaced).collect())
}

impl Store {
    /// The rows are written as unconfirmed before the call, so a crash can lose nothing.
    pub async fn reserve(&self, reservation: &Reservation) -> Result<Reserved> {
        let patience = ConstantBuilder::new()
            .with_delay(Duration::ZERO)
            .with_max_times(WAITS_FOR_A_LOCK);
        (|| bounded(TIMEOUT, self.try_to_reserve(reservation)))
            .retry(patience)
            .when(|error| error.fault == Fault::Contended)
            .await
    }

    async fn try_to_reserve(&self, reservation: &Reservation) -> sqlx::Result<Reserved> {
        let shares = &reservation.shares;
        let mut db = self.writer.begin_contended().await?;
        put(
            &mut db,
            &[LedgerEntry::of(reservation, "unconfirmed", shares)],
        )
        .await?;
        // A stream outlives the check of its token, and the gate may have gone by memory.
        let token_ids = shares.iter().map(|share| &*share.caller.access.token_id);
        let revoked = tokens::revoked_among(&mut db, token_ids.collect()).await?;
        let is_revoked = |share: &Share| revoked.contains(&share.caller.access.token_id);
        if let Some(index) = shares.iter().position(is_revoked) {
            return Ok(Reserved::Revoked(index));
        }
        // Last, since other calls queue for these rows until the commit.
        let mut changes = AccountChanges::default();
        changes.add(reservation, shares.iter().map(|share| share.cost as i64));
        let totals = changes.write(&mut db).await?;
        let cost = shares.iter().map(|share| share.cost).sum();
        let mut nearly_spent = Vec::new();
        // The latest to join a call is the first to leave it.
        for (index, share) in shares.iter().enumerate().rev() {
            for account in reservation.accounts(share) {
                let total = totals.get(&account.key);
                let Some(&total) = total.filter(|total| **total <= account.limit as i64) else {
                    return Ok(Reserved::Refused(index, account));
                };
                if account.becomes_nearly_spent(total.max(0) as u64, cost) {
                    nearly_spent.push((index, account));
                }
            }
        }
        db.commit().await.map(|()| Reserved::Granted(nearly_spent))
    }

    /// Replaces reservations by what was billed, or by nothing. Doing so twice changes nothing.
    pub(super) async fn settle(&self, settlements: &[Settlement]) -> Result<()> {
        bounded(TIMEOUT, async {
            let mut db = self.writer.begin_contended().await?;
            let mut changes = AccountChanges::default();
            let mut costs = Vec::new();
            for settlement in replace(&mut db, settlements).await? {
                let reservation = &settlement.reservation;
                changes.add(reservation, settlement.corrections());
                costs.extend(settlement.billed.iter().flatten().map(|share| Totals {
                    day: day(reservation.at),
                    project: reservation.project.clone(),
                    test: share.caller.test.clone(),
                    tally: Tally {
                        cost: share.cost as i64,
                        ..Tally::default()
                    },
                }));
            }
            changes.write(&mut db).await?;
            self.add_tallies(&mut db, &Vec::from_iter(&costs)).await?;
            db.commit().await
        })
        .await
    }

    pub async fn attempt_usage(&self, project: &str, attempt: &str) -> Result<Usage> {
        let query = sqlx::query_as::<_, Sums>(AssertSqlSafe(format!(
            "SELECT '', {} FROM ledger WHERE attempt <> '' AND attempt = $1 AND project = $2",
            sums_by("attempt")
        )));
        let row = spend_row(
            bounded(
                TIMEOUT,
                query.bind(attempt).bind(project).fetch_one(&self.reader),
            )
            .await?,
        );
        let SpendRow {
            input_tokens,
            output_tokens,
            cost_nano_usd,
            ..
        } = row;
        Ok(Usage {
            model_calls: row.calls as u32,
            input_tokens,
            output_tokens,
            cost_nano_usd,
        })
    }

    pub async fn spend(
        &self,
        by: SpendGrouping,
        project: Option<&str>,
        since: &str,
    ) -> Result<GetSpendResponse> {
        let column = match by {
            SpendGrouping::Unspecified => "project",
            SpendGrouping::Run => "run",
            SpendGrouping::Test => "test",
            SpendGrouping::Model => "model",
            SpendGrouping::Day => "day",
        };
        let order = if by == SpendGrouping::Day {
            "1"
        } else {
            "5 DESC, 1"
        };
        // A call's shares are all of one project.
        let [total, sums] = ["project", column].map(sums_by);
        // One statement sees one state of the ledger, so the total and the rows agree.
        let from = "FROM ledger WHERE ($1 = '' OR project = $1) AND day >= $2";
        let query = sqlx::query_as::<_, Sums>(AssertSqlSafe(format!(
            "SELECT '', {total} {from}
             UNION ALL SELECT * FROM (SELECT '=' || {column}, {sums} {from} GROUP BY {column} ORDER BY {order} LIMIT {MAX_ROWS}) AS grouped"
        )));
        let mut response = GetSpendResponse::default();
        for sums in bounded(
            REPORT_TIMEOUT,
            query
                .bind(project.unwrap_or(""))
                .bind(since)
                .fetch_all(&self.reports),
        )
        .await?
        {
            let row = spend_row(sums);
            match row.key.strip_prefix('=') {
                Some(key) => response.rows.push(SpendRow {
                    key: key.into(),
                    ..row
                }),
                None => response.total = Some(row),
            }
        }
        Ok(response)
    }
}

type Sums = (String, i64, i64, i64, i64, i64, i64, i64, i64);

/// A call counts by its first share among the rows that agree in the column. That is far quicker
/// than `COUNT(DISTINCT …)`, since most calls have one share.
fn sums_by(column: &str) -> String {
    let is_first = format!(
        "(share = 0 OR NOT EXISTS (SELECT 1 FROM ledger AS earlier WHERE earlier.call_id = ledger.call_id
         AND earlier.share < ledger.share AND earlier.{column} = ledger.{column}))"
    );
    format!(
        "COUNT(CASE WHEN state <> 'cached' AND {is_first} THEN 1 END),
         CAST(COALESCE(SUM(input_tokens), 0) AS BIGINT),
         CAST(COALESCE(SUM(output_tokens), 0) AS BIGINT),
         CAST(COALESCE(SUM(cost), 0) AS BIGINT),
         CAST(COALESCE(SUM(CASE WHEN state = 'unconfirmed' THEN cost END), 0) AS BIGINT),
         CAST(COALESCE(SUM(CASE WHEN state = 'cached' THEN saved END), 0) AS BIGINT),
         CAST(COALESCE(SUM(CASE WHEN state <> 'cached' THEN saved END), 0) AS BIGINT),
         COUNT(CASE WHEN state = 'overrun' AND {is_first} THEN 1 END)"
    )
}

fn spend_row(
    (key, calls, input, output, cost, unconfirmed, cached, merged, overruns): Sums,
) -> SpendRow {
    SpendRow {
        key,
        calls: calls as u64,
        input_tokens: input as u64,
        output_tokens: output as u64,
        cost_nano_usd: cost as u64,
        unconfirmed_nano_usd: unconfirmed as u64,
        saved_by_cache_nano_usd: cached as u64,
        saved_by_merging_nano_usd: merged as u64,
        overruns: overruns as u64,
    }
}
