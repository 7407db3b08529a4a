//! JavaScript writes half of a character that was cut in two as an escape, which JSON readers refuse.

const ESCAPE_BYTES: usize = r"\u0000".len();

fn unit_at(json: &str, at: usize) -> Option<u16> {
    let digits = json.get(at..at + ESCAPE_BYTES)?.strip_prefix(r"\u")?;
    u16::from_str_radix(digits, 16).ok()
}

/// The JSON with the replacement character for each such half.
pub fn replaced(mut json: String) -> String {
    let mut from = 0;
    while let Some(offset) = json.get(from..).and_then(|rest| rest.find('\\')) {
        let at = from + offset;
        let end = at + ESCAPE_BYTES;
        from = match (unit_at(&json, at), unit_at(&json, end)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => end + ESCAPE_BYTES,
            (Some(0xd800..=0xdfff), _) => {
                json.replace_range(at..end, r"\ufffd");
                end
            }
            // Past the letter that is escaped, which may be a backslash.
            _ => at + 2,
        };
    }
    json
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_halves_are_replaced() {
        let json = r#"["a\ud83d", "\uDE00\ud83d\ud83d\ude00", "\\ud83d\né"]"#;
        let texts: Vec<String> = serde_json::from_str(&replaced(json.into())).unwrap();
        assert_eq!(texts, ["a\u{fffd}", "\u{fffd}\u{fffd}😀", "\\ud83d\né"]);
    }
}
