//! Tokens, stored by their hash.

use super::{Result, Store, TIMEOUT, bounded, placeholders};
use crate::access::Access;
use decision_broker_proto::v1::{Role, Token};
use sqlx::{Any, AssertSqlSafe, Executor};
use std::collections::{BTreeSet, HashSet};

/// A role from a later version gets the fewest rights.
fn role(name: &str) -> Role {
    Role::from_str_name(name).unwrap_or(Role::ReadOnly)
}

/// The owner has an empty id, and is never revoked.
pub(super) async fn revoked_among(
    db: impl Executor<'_, Database = Any>,
    mut ids: BTreeSet<&str>,
) -> sqlx::Result<HashSet<String>> {
    ids.remove("");
    if ids.is_empty() {
        return Ok(HashSet::new());
    }
    let mut query = sqlx::query_scalar::<_, String>(AssertSqlSafe(format!(
        "SELECT id FROM tokens WHERE revoked_ms IS NOT NULL AND id IN {}",
        placeholders(1, ids.len())
    )));
    for id in ids {
        query = query.bind(id);
    }
    Ok(query.fetch_all(db).await?.into_iter().collect())
}

impl Store {
    /// The ids of the tokens that were revoked last.
    pub async fn latest_revoked(&self, limit: usize) -> Result<HashSet<String>> {
        let sql =
            "SELECT id FROM tokens WHERE revoked_ms IS NOT NULL ORDER BY revoked_ms DESC LIMIT $1";
        let query = sqlx::query_scalar::<_, String>(sql).bind(limit as i64);
        let ids = bounded(TIMEOUT, query.fetch_all(&self.reader)).await?;
        Ok(ids.into_iter().collect())
    }

    pub async fn create_token(&self, token: &Token, hash: blake3::Hash) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO tokens (id, hash, project, role, created_ms) VALUES ($1, $2, $3, $4, $5)",
        );
        let query = query
            .bind(&token.id)
            .bind(hash.to_string())
            .bind(&token.project)
            .bind(token.role().as_str_name());
        bounded(TIMEOUT, query.bind(token.created_ms).execute(&self.writer))
            .await
            .map(drop)
    }

    pub async fn find_token(&self, hash: blake3::Hash) -> Result<Option<Access>> {
        let query = sqlx::query_as(
            "SELECT id, project, role FROM tokens WHERE hash = $1 AND revoked_ms IS NULL",
        );
        let row: Option<(String, String, String)> = bounded(
            TIMEOUT,
            query.bind(hash.to_string()).fetch_optional(&self.reader),
        )
        .await?;
        Ok(row.map(|(token_id, project, name)| Access {
            token_id,
            project,
            role: role(&name),
            is_remembered: false,
        }))
    }

    pub async fn tokens(&self) -> Result<Vec<Token>> {
        let query = sqlx::query_as(
            "SELECT id, project, role, created_ms, COALESCE(revoked_ms, 0) FROM tokens ORDER BY created_ms, id",
        );
        let rows: Vec<(String, String, String, i64, i64)> =
            bounded(TIMEOUT, query.fetch_all(&self.reader)).await?;
        let token = |(id, project, name, created_ms, revoked_ms): (_, _, String, _, i64)| Token {
            id,
            project,
            role: role(&name).into(),
            created_ms,
            revoked: revoked_ms > 0,
        };
        Ok(rows.into_iter().map(token).collect())
    }

    /// False if there is no such token.
    pub async fn revoke_token(&self, id: &str, now_ms: i64) -> Result<bool> {
        let query =
            sqlx::query("UPDATE tokens SET revoked_ms = COALESCE(revoked_ms, $1) WHERE id = $2")
                .bind(now_ms)
                .bind(id);
        Ok(bounded(TIMEOUT, query.execute(&self.writer))
            .await?
            .rows_affected()
            > 0)
    }
}
