//! Connections to either store, on which every statement and lock has a time limit. sqlx's own
//! `AnyPool` takes only a URL, which cannot say what a pooler such as pgbouncer needs.

use futures::future::{BoxFuture, FutureExt, TryFutureExt};
use futures::stream::{self, BoxStream, StreamExt, TryStreamExt};
use sqlx::any::{AnyQueryResult, AnyRow, AnyStatement, AnyTypeInfo};
use sqlx::pool::PoolConnection;
use sqlx::{Any, AssertSqlSafe, Either, Execute, Executor, SqlSafeStr, SqlStr};
use sqlx::{PgPool, Postgres, Sqlite, SqlitePool};
use sqlx_core::any::AnyConnectionBackend;
use std::time::Duration;

/// PostgreSQL ends a transaction that has been silent for this long, as a frozen replica's is.
const SILENT_TRANSACTION: Duration = Duration::from_secs(3);
/// Shorter, so that a frozen replica's other transactions have given up by then, and cannot inherit
/// the lock one after another.
pub const LOCK_WAIT: Duration = Duration::from_secs(2);

/// PostgreSQL's settings, in milliseconds.
pub fn limits(statement: Duration) -> [(&'static str, u128); 3] {
    [
        ("statement_timeout", statement.as_millis()),
        ("lock_timeout", LOCK_WAIT.as_millis()),
        (
            "idle_in_transaction_session_timeout",
            SILENT_TRANSACTION.as_millis(),
        ),
    ]
}

/// How PostgreSQL is reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ConnectionPath {
    /// A connection keeps its settings and its prepared statements.
    Direct,
    /// Each transaction may get another connection, so nothing outlives it.
    Pooler,
}

#[derive(Clone, Debug)]
pub enum Pool {
    Sqlite(SqlitePool),
    Postgres {
        pool: PgPool,
        reach: ConnectionPath,
        statement_limit: Duration,
    },
}

#[derive(Debug)]
enum Held {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>),
}

/// Rolls its transaction back when it is dropped.
#[derive(Debug)]
pub struct Connection {
    held: Held,
    is_in_transaction: bool,
}

impl Pool {
    async fn acquire(&self) -> sqlx::Result<Connection> {
        let held = match self {
            Pool::Sqlite(pool) => Held::Sqlite(pool.acquire().await?),
            Pool::Postgres { pool, .. } => Held::Postgres(pool.acquire().await?),
        };
        Ok(Connection {
            held,
            is_in_transaction: false,
        })
    }

    /// The limit that each transaction has to set for itself.
    fn unset_limit(&self) -> Option<Duration> {
        match self {
            Pool::Postgres {
                reach: ConnectionPath::Pooler,
                statement_limit,
                ..
            } => Some(*statement_limit),
            _ => None,
        }
    }

    async fn begin_within(&self, limit: Option<Duration>) -> sqlx::Result<Connection> {
        let opening = |limit| {
            let settings = limits(limit).map(|(name, ms)| format!("SET LOCAL {name} = {ms}"));
            AssertSqlSafe(format!("BEGIN; {}", settings.join("; "))).into_sql_str()
        };
        let mut db = self.acquire().await?;
        db.backend().begin(limit.map(opening)).await?;
        db.is_in_transaction = true;
        Ok(db)
    }

    pub async fn begin(&self) -> sqlx::Result<Connection> {
        self.begin_within(self.unset_limit()).await
    }

    /// For the rows that every replica queues for. `lock_timeout` starts anew at each place in that
    /// queue, so here the whole statement has its limit.
    pub async fn begin_contended(&self) -> sqlx::Result<Connection> {
        let is_shared = matches!(self, Pool::Postgres { .. });
        self.begin_within(is_shared.then_some(LOCK_WAIT)).await
    }

    /// A connection for one statement.
    async fn lend(&self) -> sqlx::Result<Connection> {
        match self.unset_limit() {
            Some(_) => self.begin().await,
            None => self.acquire().await,
        }
    }

    pub async fn close(&self) {
        match self {
            Pool::Sqlite(pool) => pool.close().await,
            Pool::Postgres { pool, .. } => pool.close().await,
        }
    }
}

impl Connection {
    fn backend(&mut self) -> &mut dyn AnyConnectionBackend {
        match &mut self.held {
            Held::Sqlite(connection) => &mut **connection,
            Held::Postgres(connection) => &mut **connection,
        }
    }

    pub async fn commit(mut self) -> sqlx::Result<()> {
        if self.is_in_transaction {
            self.backend().commit().await?;
            self.is_in_transaction = false;
        }
        Ok(())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if self.is_in_transaction {
            self.backend().start_rollback();
        }
    }
}

type Fetched<'e> = BoxStream<'e, sqlx::Result<Either<AnyQueryResult, AnyRow>>>;

impl<'c> Executor<'c> for &'c mut Connection {
    type Database = Any;

    fn fetch_many<'e, 'q: 'e, E>(self, mut query: E) -> Fetched<'e>
    where
        'c: 'e,
        E: 'q + Execute<'q, Any>,
    {
        match query.take_arguments() {
            Ok(arguments) => self.backend().fetch_many(query.sql(), true, arguments),
            Err(error) => stream::iter([Err(sqlx::Error::Encode(error))]).boxed(),
        }
    }

    fn fetch_optional<'e, 'q: 'e, E>(
        self,
        mut query: E,
    ) -> BoxFuture<'e, sqlx::Result<Option<AnyRow>>>
    where
        'c: 'e,
        E: 'q + Execute<'q, Any>,
    {
        async move {
            let arguments = query.take_arguments().map_err(sqlx::Error::Encode)?;
            let backend = self.backend();
            backend.fetch_optional(query.sql(), true, arguments).await
        }
        .boxed()
    }

    fn prepare_with<'e>(
        self,
        sql: SqlStr,
        parameters: &'e [AnyTypeInfo],
    ) -> BoxFuture<'e, sqlx::Result<AnyStatement>>
    where
        'c: 'e,
    {
        self.backend().prepare_with(sql, parameters)
    }
}

impl<'c> Executor<'c> for &'c Pool {
    type Database = Any;

    fn fetch_many<'e, 'q: 'e, E>(self, query: E) -> Fetched<'e>
    where
        'c: 'e,
        E: 'q + Execute<'q, Any>,
    {
        async move {
            let mut db = self.lend().await?;
            let fetched: Vec<_> = db.fetch_many(query).try_collect().await?;
            db.commit().await?;
            Ok(stream::iter(fetched.into_iter().map(Ok)))
        }
        .try_flatten_stream()
        .boxed()
    }

    fn fetch_optional<'e, 'q: 'e, E>(self, query: E) -> BoxFuture<'e, sqlx::Result<Option<AnyRow>>>
    where
        'c: 'e,
        E: 'q + Execute<'q, Any>,
    {
        async move {
            let mut db = self.lend().await?;
            let row = db.fetch_optional(query).await?;
            db.commit().await?;
            Ok(row)
        }
        .boxed()
    }

    fn prepare_with<'e>(
        self,
        sql: SqlStr,
        parameters: &'e [AnyTypeInfo],
    ) -> BoxFuture<'e, sqlx::Result<AnyStatement>>
    where
        'c: 'e,
    {
        async move { self.lend().await?.prepare_with(sql, parameters).await }.boxed()
    }
}
