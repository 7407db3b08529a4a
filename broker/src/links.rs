//! The addresses of web pages that other modules point people to.

/// A run's id is any text, so it travels in the query.
pub fn run_path(project: &str, run: &str) -> String {
    let mut query = url::form_urlencoded::Serializer::new(String::new());
    query.append_pair("project", project).append_pair("id", run);
    format!("/run?{}", query.finish())
}
