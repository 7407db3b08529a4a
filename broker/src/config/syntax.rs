//! Says where a file cannot be read. The parser's own error quotes the line, which may hold a secret.

pub fn explain(error: &toml::de::Error, text: &str) -> String {
    let message = without_value(error.message());
    let Some(before) = error.span().and_then(|span| text.get(..span.start)) else {
        return message;
    };
    let number = before.matches('\n').count() + 1;
    let line = text.lines().nth(number - 1).unwrap_or_default();
    let is_plain = |mark: char| mark.is_ascii_alphanumeric() || "_-.".contains(mark);
    let key = line.split_once('=').map(|(key, _)| key.trim());
    match key.filter(|key| key.chars().all(is_plain) && !key.starts_with("whsec_")) {
        Some(key) => format!("line {number}, at {key}: {message}"),
        None => format!("line {number}: {message}"),
    }
}

/// As in `invalid type: string "…", expected a table`.
fn without_value(message: &str) -> String {
    match (
        message.split_once(" \""),
        message.rsplit_once("\", expected"),
    ) {
        (Some((before, _)), Some((_, after))) => format!("{before}, expected{after}"),
        _ => message.into(),
    }
}
