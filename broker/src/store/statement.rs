//! Statements whose conditions depend on what is asked, and the structs that their rows become.

use super::{Connection, Result, Store, TIMEOUT, bounded};
use sqlx::any::{AnyArguments, AnyRow};
use sqlx::{Any, Arguments, AssertSqlSafe, Encode, FromRow, Type};

/// Defines a struct with a field for each column of that name.
macro_rules! row {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$field_meta:meta])* pub $field:ident: $kind:ty,)*
    }) => {
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $kind,)*
        }

        impl sqlx::FromRow<'_, sqlx::any::AnyRow> for $name {
            fn from_row(row: &sqlx::any::AnyRow) -> sqlx::Result<Self> {
                Ok($name {
                    $($field: sqlx::Row::try_get(row, stringify!($field))?,)*
                })
            }
        }
    };
}
pub(super) use row;

/// Rows of trusted runs. SQLite would take `owner = ''` for a reason to read them all by the key.
pub(super) const IS_TRUSTED: &str = "length(owner) = 0";

/// One page of a list.
#[derive(Clone, Copy)]
pub struct Window {
    pub offset: usize,
    pub limit: usize,
}

impl Window {
    pub fn first(limit: usize) -> Self {
        Window { offset: 0, limit }
    }
}

/// Users' text gets into a statement only through these.
#[derive(Default)]
pub(super) struct BoundValues(AnyArguments);

impl BoundValues {
    /// Returns the placeholder.
    pub fn bind<'a>(&mut self, value: impl Encode<'a, Any> + Type<Any>) -> String {
        // Texts, numbers and bytes always encode, and a missing value would fail the statement.
        let _ = self.0.add(value);
        format!("${}", self.0.len())
    }

    /// No condition for `None`, rather than one that is always true, so that an index can serve.
    pub fn equal(&mut self, column: &str, value: Option<&str>) -> String {
        match value {
            Some(value) => format!("{column} = {}", self.bind(value)),
            None => "true".into(),
        }
    }

    pub fn window(&mut self, Window { offset, limit }: Window) -> String {
        format!("LIMIT {limit} OFFSET {}", self.bind(offset as i64))
    }

    pub async fn execute(self, db: &mut Connection, sql: String) -> sqlx::Result<u64> {
        let query = sqlx::query_with(AssertSqlSafe(sql), self.0);
        Ok(query.execute(db).await?.rows_affected())
    }

    pub async fn fetch<Row>(self, db: &mut Connection, sql: String) -> sqlx::Result<Vec<Row>>
    where
        Row: for<'r> FromRow<'r, AnyRow> + Send + Unpin,
    {
        sqlx::query_as_with(AssertSqlSafe(sql), self.0)
            .fetch_all(db)
            .await
    }
}

impl Store {
    /// Reads for a web page.
    pub(super) async fn browse<Row>(&self, sql: String, values: BoundValues) -> Result<Vec<Row>>
    where
        Row: for<'r> FromRow<'r, AnyRow> + Send + Unpin,
    {
        let query = sqlx::query_as_with(AssertSqlSafe(self.dialect.spell(&sql)), values.0);
        bounded(TIMEOUT, query.fetch_all(&self.pages)).await
    }
}
