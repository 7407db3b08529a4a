//! Turns what people type or paste into conditions, which mean the same on both stores.

use super::statement::BoundValues;
use decision_broker_engine::text::single_spaced;
use std::collections::BTreeSet;

/// More than an alphabet has. Each is one more call around the column.
const MAX_FOLDED_LETTERS: usize = 64;
/// The end of a very long title is not stored.
const MAX_TITLE_CHARS: usize = 200;
const MAX_FOLDERS: usize = 6;
const MAX_TITLES: usize = 8;
const SCRIPT_ENDINGS: [&str; 8] = ["js", "jsx", "cjs", "mjs", "ts", "tsx", "cts", "mts"];
const SHORT_COMMIT: usize = 7;
const FULL_COMMIT: usize = 40;

impl BoundValues {
    /// Any of the columns holds the text, in any letter case.
    pub fn holding(&mut self, columns: &[&str], text: &str) -> String {
        if text.is_empty() {
            return "true".into();
        }
        let patterns = [format!("%{}%", escaped(text))];
        let conditions: Vec<String> = (columns.iter())
            .map(|column| self.like_any(column, &patterns))
            .collect();
        format!("({})", conditions.join(" OR "))
    }

    /// The column has the name of a test that the text means: part of the name, or a line in which
    /// Playwright or this broker printed it.
    pub fn naming_test(&mut self, column: &str, text: &str) -> String {
        let as_typed = self.holding(&[column], text);
        let pasted = PastedTest::read(text);
        let patterns = pasted.patterns();
        if patterns.iter().all(|it| *it == format!("%{text}%")) {
            return as_typed;
        }
        // One pattern rules out most rows, before all the others are tried.
        let in_file = self.holding(&[column], pasted.path.last().map_or("", String::as_str));
        let as_meant = self.like_any(column, &patterns);
        format!("({as_typed} OR ({in_file} AND {as_meant}))")
    }

    /// The column has the commit whose full id is in the text, though it may be stored in short.
    pub fn naming_commit(&mut self, column: &str, text: &str) -> String {
        let mut words = text.split(|letter: char| !letter.is_ascii_hexdigit());
        let Some(id) = words.find(|word| word.len() >= FULL_COMMIT) else {
            return "false".into();
        };
        let id = self.bind(id.to_lowercase());
        format!(
            "(length({column}) >= {SHORT_COMMIT} AND lower({column}) = substr({id}, 1, length({column})))"
        )
    }

    /// SQLite ignores the case of ASCII letters only, and PostgreSQL that of its locale's. So the
    /// patterns' other letters are brought to one case in the column too.
    fn like_any(&mut self, column: &str, patterns: &[String]) -> String {
        let letters = patterns.iter().flat_map(|pattern| pattern.chars());
        let others: BTreeSet<char> = letters.flat_map(other_cases).collect();
        let others: Vec<char> = others.into_iter().take(MAX_FOLDED_LETTERS).collect();
        let mut column = column.to_owned();
        for &letter in &others {
            let [from, to] = [letter, folded(letter)].map(|it| self.bind(it.to_string()));
            column = format!("replace({column}, {from}, {to})");
        }
        let fold = |it| if others.contains(&it) { folded(it) } else { it };
        let mut conditions = Vec::new();
        for pattern in patterns {
            let pattern = self.bind(pattern.chars().map(fold).collect::<String>());
            conditions.push(format!("{column} {{like}} {pattern} ESCAPE '!'"));
        }
        format!("({})", conditions.join(" OR "))
    }
}

fn escaped(text: &str) -> String {
    text.replace('!', "!!")
        .replace('%', "!%")
        .replace('_', "!_")
}

fn capital(letter: char) -> char {
    let mut capitals = letter.to_uppercase();
    match (capitals.next(), capitals.next()) {
        (Some(only), None) => only,
        _ => letter,
    }
}

fn folded(letter: char) -> char {
    capital(letter).to_lowercase().next().unwrap_or(letter)
}

/// The forms of a letter, beyond ASCII, that differ from its folded one.
fn other_cases(letter: char) -> impl Iterator<Item = char> {
    let plain = folded(letter);
    [letter, capital(plain), 'ς', 'ẞ']
        .into_iter()
        .filter(move |&form| !form.is_ascii() && form != plain && folded(form) == plain)
}

/// What a line says of a test. The Playwright project is left out, as a name has none.
#[derive(Default)]
struct PastedTest {
    /// The folders and the file, if the line has them.
    path: Vec<String>,
    /// The last may be those of steps.
    titles: Vec<String>,
}

impl PastedTest {
    fn read(text: &str) -> Self {
        // GitHub's `::error file=…,title=…,line=…`, and the rule that ends a heading.
        let text = text.split_once(",title=").map_or(text, |(_, rest)| rest);
        let text = [",line=", "─"].iter().fold(text, |text, end| {
            text.split_once(end).map_or(text, |(start, _)| start)
        });
        let mut pieces: Vec<String> = text.split(['›', '>']).map(single_spaced).collect();
        let has_titles = pieces.len() > 1;
        let file = (pieces.iter().enumerate().take(2))
            .find_map(|(at, piece)| Some((at, path_in(piece, has_titles)?)));
        let mut pasted = PastedTest::default();
        if let Some((at, path)) = file {
            pieces.drain(..=at);
            pasted.path = path;
        } else if let Some(first) = pieces.first_mut() {
            *first = without_prefixes(first).into();
        }
        pieces.retain(|piece| !without_suffixes(piece).is_empty());
        pasted.titles = (pieces.iter().take(MAX_TITLES))
            .map(|title| title.chars().take(MAX_TITLE_CHARS).collect())
            .collect();
        pasted
    }

    /// For `LIKE`. The line's path may begin above or below the name's, and steps may follow its title.
    fn patterns(&self) -> Vec<String> {
        let titles: Vec<String> = (self.titles.iter())
            .map(|title| escaped(without_suffixes(title)))
            .collect();
        let whole: String = titles.iter().map(|title| format!("%{title}")).collect();
        if self.path.is_empty() {
            return Vec::from_iter((!whole.is_empty()).then(|| whole + "%"));
        }
        let mut ends = BTreeSet::from([whole + "%"]);
        for (at, last) in self.titles.iter().enumerate().rev().skip(1) {
            let before: String = titles[..at].iter().map(|it| format!("%{it}")).collect();
            for last in [last, without_suffixes(last)] {
                ends.insert(format!("{before}% › {}", escaped(last)));
            }
        }
        let start = |at: usize| {
            let open = if at == 0 { "%" } else { "" };
            format!("{open}{}", escaped(&self.path[at..].join("/")))
        };
        (0..self.path.len())
            .map(start)
            .flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")))
            .collect()
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

/// The path that ends the piece, without its line and column. A title too may end in a file's name.
fn path_in(piece: &str, has_titles: bool) -> Option<Vec<String>> {
    let piece = without_prefixes(piece);
    let word = piece.rsplit(' ').next()?.trim_matches(['(', ')', '…']);
    let mut path = word;
    while let Some((start, _)) = path.rsplit_once(':').filter(|(_, end)| is_number(end)) {
        path = start;
    }
    let (_, ending) = path.rsplit_once('.')?;
    let is_script = SCRIPT_ENDINGS.contains(&&*ending.to_lowercase());
    if !is_script || (path == word && word != piece && !has_titles) {
        return None;
    }
    let names = (path.rsplit(['/', '\\']))
        .take_while(|name| !matches!(*name, "" | "." | ".."))
        .take(MAX_FOLDERS + 1);
    let mut names: Vec<String> = names.map(String::from).collect();
    names.reverse();
    Some(names)
}

/// Without a mark such as `✘`, a place such as `1)` or `[2/9]`, and `[chromium]`.
fn without_prefixes(mut piece: &str) -> &str {
    loop {
        let (word, rest) = piece.split_once(' ').unwrap_or((piece, ""));
        let is_mark = !word.is_empty() && !word.contains(char::is_alphanumeric);
        piece = match piece.strip_prefix('[').and_then(|it| it.split_once(']')) {
            Some((_, rest)) if rest.is_empty() || rest.starts_with(' ') => rest.trim_start(),
            _ if is_mark || word.strip_suffix(')').is_some_and(is_number) => rest,
            _ => return piece,
        };
    }
}

/// Without tags, `(retry #1)`, a duration, and the `: a.spec.ts#L5` of GitHub's annotations.
fn without_suffixes(mut title: &str) -> &str {
    while let Some((start, word)) = title.rsplit_once(' ') {
        let inner = word.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        let amount = inner.and_then(|it| it.strip_suffix(['s', 'm', 'h', 'd']));
        let is_duration =
            amount.is_some_and(|it| is_number(&it.trim_end_matches('m').replace('.', "")));
        let is_place = word.rsplit_once("#L").is_some_and(|it| is_number(it.1));
        title = match start.strip_suffix(" (retry") {
            Some(start) => start,
            None if is_place => start.trim_end_matches(':'),
            None if is_duration || word.starts_with('@') => start,
            None => break,
        };
    }
    title
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{OpenMode, Store};

    const NAMES: [&str; 8] = [
        "tests/shop.spec.mjs › profile",
        "admin/shop.spec.mjs › profile",
        "web/e2e/cart.spec.ts › Cart › adds @fast",
        "old.spec.ts › waits (2s)",
        "i18n.spec.ts › Überweisung ПРОФИЛЬ οδός",
        "a_b.spec.ts › takes 100% of a > b",
        "app.js › starts",
        "[id].spec.ts › loads app.js",
    ];

    #[tokio::test]
    async fn a_pasted_line_finds_its_test_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}", folder.path().join("store.db").display());
        let store = Store::open(&url, OpenMode::Migrate).await.unwrap();
        let cases: &[(&str, &[i64])] = &[
            ("[chromium] shop.spec.mjs:3 › profile", &[0, 1]),
            (
                "1) [chromium] › tests/shop.spec.mjs:3:5 › profile ───",
                &[0],
            ),
            (
                "✘  2 [Mobile Safari] › tests/shop.spec.mjs:3:5 › profile (retry #1) (2.1s)",
                &[0],
            ),
            (
                "[2/9] (retries) tests\\shop.spec.mjs:3:5 > PROFILE @slow @a (31ms)",
                &[0],
            ),
            (
                "::error file=a.ts,title=tests/shop.spec.mjs:3:5 › profile,line=5,col=1::x",
                &[0],
            ),
            (
                "[a] › tests/shop.spec.mjs:3:5 › profile: tests/shop.spec.mjs#L5",
                &[0],
            ),
            (
                "1) ../tests/shop.spec.mjs:3:5 › profile @slow › a step › in it ── Error: a > b",
                &[0],
            ),
            ("at run (/home/me/app/tests/shop.spec.mjs:9:1)", &[0]),
            ("C:\\app\\admin\\shop.spec.mjs", &[1]),
            ("e2e/cart.spec.ts:1:1 › Cart › adds @fast › a step", &[2]),
            ("cart > adds", &[2]),
            ("✓ adds (1.5m)", &[2]),
            ("tests/old.spec.ts:1:1 › waits (2s) (2.0s)", &[3]),
            ("(2s)", &[3]),
            ("üBERWEISUNG профиль ΟΔΌΣ", &[4]),
            ("100% of a > b", &[5]),
            ("%", &[5]),
            ("_", &[5]),
            ("loads app.js", &[7]),
            ("[webkit] [id].spec.ts:2 › loads app.js", &[7]),
            ("tests/shop.spec.mjs:3:5 › basket", &[]),
            ("[chromium]", &[]),
            ("─", &[]),
            ("", &[0, 1, 2, 3, 4, 5, 6, 7]),
        ];
        let long =
            "é/".repeat(99) + "a.ts:1" + &String::from_iter(('Ā'..'ԯ').flat_map(|it| ['›', it]));
        for &(text, expected) in cases.iter().chain([&(long.as_str(), &[][..])]) {
            let mut values = BoundValues::default();
            let rows: Vec<String> = (NAMES.iter().enumerate())
                .map(|(at, name)| format!("({at}, {})", values.bind(*name)))
                .collect();
            let sql = format!(
                "WITH tests (at, name) AS (VALUES {}) SELECT at FROM tests WHERE {}",
                rows.join(", "),
                values.naming_test("name", text),
            );
            let found: Vec<(i64,)> = store.browse(sql, values).await.unwrap();
            let found: Vec<i64> = found.into_iter().map(|(at,)| at).collect();
            assert_eq!(found, expected, "{text}");
        }
    }
}
