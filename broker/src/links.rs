//! The addresses of web pages that other modules point people to.

/// Leaves out a parameter that is empty.
pub fn with_query<'a>(path: &str, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let given = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    match query.extend_pairs(given).finish() {
        query if query.is_empty() => path.into(),
        query => format!("{path}?{query}"),
    }
}

/// A run's id is any text, so it travels in the query. `owner` is the id of a read-only token.
pub fn run_path(project: &str, owner: &str, run: &str) -> String {
    with_query("/run", [("project", project), ("id", run), ("by", owner)])
}
