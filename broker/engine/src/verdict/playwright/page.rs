//! A line of the failing page, as a step record has it.

use lazy_regex::regex_captures;

/// The role, which is empty if the line has none, and the name or the text.
pub fn role_and_text(line: &str) -> (&str, &str) {
    let line = line.trim_start_matches([' ', '-']);
    let named = regex_captures!(r#"^([a-z]+) "(.*?)"(?: \[[^\]]*\])*(?::.*)?$"#, line);
    let found = named.or_else(|| regex_captures!(r"^([a-z]+)(?: \[[^\]]*\])*: (.*)$", line));
    found.map_or(("", line), |(_, role, text)| (role, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_its_role_and_its_text() {
        assert_eq!(
            role_and_text("heading \"Tea\" [level=1]"),
            ("heading", "Tea")
        );
        assert_eq!(
            role_and_text("paragraph: 0 cents"),
            ("paragraph", "0 cents")
        );
        assert_eq!(role_and_text("Total: 5"), ("", "Total: 5"));
    }
}
