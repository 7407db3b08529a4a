//! The few words of SQL in which the two stores differ. A statement has them in braces.

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Sqlite,
    Postgres,
}

/// A released migration's checksum covers these, so a word's text never changes.
const WORDS: &[(&str, &str, &str)] = &[
    ("{find}", "instr", "strpos"),
    ("{least}", "MIN", "LEAST"),
    ("{greatest}", "MAX", "GREATEST"),
    ("{like}", "LIKE", "ILIKE"),
    ("{row}", "rowid", "ctid"),
    (
        "{now_ms}",
        "unixepoch() * 1000",
        "CAST(extract(epoch FROM now()) AS BIGINT) * 1000",
    ),
    ("{day_of}", "date(", "to_char(to_timestamp("),
    (
        "{end_day_of}",
        " / 1000, 'unixepoch')",
        " / 1000) AT TIME ZONE 'UTC', 'YYYY-MM-DD')",
    ),
];

impl Dialect {
    pub fn spell(self, sql: &str) -> String {
        let mut sql = sql.to_owned();
        for (word, sqlite, postgres) in WORDS {
            match self {
                Dialect::Sqlite => sql = sql.replace(word, sqlite),
                Dialect::Postgres => sql = sql.replace(word, postgres),
            }
        }
        sql
    }
}
