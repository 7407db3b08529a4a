//! Reserving, settling and reporting. A budget's total and the ledger's rows change in one
//! transaction.

use super::{REPORT_TIMEOUT, Result, Store, TIMEOUT, Tally, Totals, bounded, placeholders};
use crate::ledger::{OverBudget, Reservation, Share, day};
use chrono::{DateTime, Utc};
use decision_broker_proto::v1::{GetSpendResponse, SpendGrouping, SpendRow, Usage};
use sqlx::{AnyConnection, AssertSqlSafe};
use std::collections::{BTreeMap, HashMap};

const MAX_ROWS: usize = 10_000;

pub enum Reserved {
    Granted,
    /// Nothing was reserved, because this share does not fit.
    Refused(usize, OverBudget),
}

/// Adds to accounts, and returns their totals. Rows are locked in the order of their keys, so no
/// two calls deadlock.
async fn add(
    db: &mut AnyConnection,
    reservation: &Reservation,
    amounts: &[i64],
) -> sqlx::Result<HashMap<String, i64>> {
    let mut changes: BTreeMap<String, i64> = BTreeMap::new();
    for (share, amount) in reservation.shares.iter().zip(amounts) {
        for account in reservation.accounts(share) {
            *changes.entry(account.key).or_default() += amount;
        }
    }
    let mut query = sqlx::query_as(AssertSqlSafe(format!(
        "INSERT INTO accounts (project, key, used, touched_ms) VALUES {}
         ON CONFLICT (project, key) DO UPDATE SET used = accounts.used + excluded.used, touched_ms = excluded.touched_ms
         RETURNING key, used",
        placeholders(changes.len(), 4)
    )));
    for (key, amount) in changes {
        query = query
            .bind(&reservation.project)
            .bind(key)
            .bind(amount)
            .bind(reservation.at.timestamp_millis());
    }
    Ok(query.fetch_all(db).await?.into_iter().collect())
}

/// Writes a call's rows, over its unconfirmed ones only, and returns how many it wrote.
pub(super) async fn put(
    db: &mut AnyConnection,
    (call_id, at, model): (&str, DateTime<Utc>, &str),
    state: &str,
    shares: &[Share],
) -> sqlx::Result<u64> {
    let mut query = sqlx::query(AssertSqlSafe(format!(
        "INSERT INTO ledger (call_id, share, at_ms, day, project, run, test, attempt, model, state, input_tokens, output_tokens, cost, saved)
         VALUES {} ON CONFLICT (call_id, share) DO UPDATE SET state = excluded.state, input_tokens = excluded.input_tokens,
         output_tokens = excluded.output_tokens, cost = excluded.cost, saved = excluded.saved WHERE ledger.state = 'unconfirmed'",
        placeholders(shares.len(), 14)
    )));
    for (
        index,
        Share {
            caller,
            tokens,
            cost,
            saved,
        },
    ) in shares.iter().enumerate()
    {
        query = query
            .bind(call_id)
            .bind(index as i64)
            .bind(at.timestamp_millis())
            .bind(day(at));
        query = query
            .bind(&caller.access.project)
            .bind(&caller.run)
            .bind(&caller.test)
            .bind(&caller.attempt)
            .bind(model)
            .bind(state);
        query = query
            .bind(i64::from(tokens.input))
            .bind(i64::from(tokens.output))
            .bind(*cost as i64)
            .bind(*saved as i64);
    }
    Ok(query.execute(db).await?.rows_affected())
}

impl Store {
    /// The rows are written as unconfirmed before the call, so a crash can lose nothing.
    pub async fn reserve(&self, reservation: &Reservation) -> Result<Reserved> {
        bounded(TIMEOUT, async {
            let Reservation {
                id,
                at,
                project,
                model,
                shares,
                ..
            } = reservation;
            let mut db = self.writer.begin().await?;
            let totals = add(
                &mut db,
                reservation,
                &shares
                    .iter()
                    .map(|share| share.cost as i64)
                    .collect::<Vec<_>>(),
            )
            .await?;
            // The latest to join a call is the first to leave it.
            for (index, share) in shares.iter().enumerate().rev() {
                let mut accounts = reservation.accounts(share).into_iter();
                if let Some(spent) = accounts.find(|account| {
                    totals
                        .get(&account.key)
                        .is_none_or(|total| *total > account.limit as i64)
                }) {
                    db.rollback().await?;
                    return Ok(Reserved::Refused(
                        index,
                        OverBudget::new(&spent, project, share.cost, *at),
                    ));
                }
            }
            put(&mut db, (id, *at, model), "unconfirmed", shares).await?;
            db.commit().await.map(|()| Reserved::Granted)
        })
        .await
    }

    /// Replaces the reservation by what was billed, or by nothing. Doing so twice changes nothing.
    pub async fn settle(&self, reservation: &Reservation, billed: Option<&[Share]>) -> Result<()> {
        bounded(TIMEOUT, async {
            let Reservation {
                id,
                at,
                model,
                shares: reserved,
                ..
            } = reservation;
            let cost = |at: usize| {
                billed
                    .and_then(|shares| shares.get(at))
                    .map_or(0, |share| share.cost as i64)
            };
            let changes: Vec<i64> = reserved
                .iter()
                .enumerate()
                .map(|(at, share)| cost(at) - share.cost as i64)
                .collect();
            let mut db = self.writer.begin().await?;
            let replaced = if let Some(billed) = billed {
                let state = if changes.iter().sum::<i64>() > 0 {
                    "overrun"
                } else {
                    "settled"
                };
                put(&mut db, (id, *at, model), state, billed).await?
            } else {
                let removal =
                    sqlx::query("DELETE FROM ledger WHERE call_id = $1 AND state = 'unconfirmed'");
                removal.bind(id).execute(&mut *db).await?.rows_affected()
            };
            if replaced == 0 {
                return db.rollback().await;
            }
            add(&mut db, reservation, &changes).await?;
            let totals = |share: &Share| Totals {
                day: day(*at),
                project: reservation.project.clone(),
                test: share.caller.test.clone(),
                tally: Tally {
                    cost: share.cost as i64,
                    ..Tally::default()
                },
            };
            let costs: Vec<Totals> = billed.into_iter().flatten().map(totals).collect();
            self.add_tallies(&mut db, &Vec::from_iter(&costs)).await?;
            db.commit().await
        })
        .await
    }

    pub async fn attempt_usage(&self, project: &str, attempt: &str) -> Result<Usage> {
        let query = sqlx::query_as::<_, Sums>(AssertSqlSafe(format!(
            "SELECT '', {SUMS} FROM ledger WHERE attempt <> '' AND attempt = $1 AND project = $2"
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
        // One statement sees one state of the ledger, so the total and the rows agree.
        let from = "FROM ledger WHERE ($1 = '' OR project = $1) AND day >= $2";
        let query = sqlx::query_as::<_, Sums>(AssertSqlSafe(format!(
            "SELECT '', {SUMS} {from}
             UNION ALL SELECT * FROM (SELECT '=' || {column}, {SUMS} {from} GROUP BY {column} ORDER BY {order} LIMIT {MAX_ROWS}) AS grouped"
        )));
        let mut response = GetSpendResponse::default();
        for sums in bounded(
            REPORT_TIMEOUT,
            query
                .bind(project.unwrap_or(""))
                .bind(since)
                .fetch_all(&self.reader),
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

const SUMS: &str = "COUNT(DISTINCT CASE WHEN state <> 'cached' THEN call_id END),
    CAST(COALESCE(SUM(input_tokens), 0) AS BIGINT),
    CAST(COALESCE(SUM(output_tokens), 0) AS BIGINT),
    CAST(COALESCE(SUM(cost), 0) AS BIGINT),
    CAST(COALESCE(SUM(CASE WHEN state = 'unconfirmed' THEN cost END), 0) AS BIGINT),
    CAST(COALESCE(SUM(CASE WHEN state = 'cached' THEN saved END), 0) AS BIGINT),
    CAST(COALESCE(SUM(CASE WHEN state <> 'cached' THEN saved END), 0) AS BIGINT),
    COUNT(DISTINCT CASE WHEN state = 'overrun' THEN call_id END)";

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
