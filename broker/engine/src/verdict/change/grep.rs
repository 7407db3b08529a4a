//! Lines as `git grep --null --line-number` prints them.

pub const MAX_SEARCH_BYTES: usize = 4 << 20;
/// A longer line is minified or data.
const MAX_LINE: usize = 500;

pub struct GrepLine<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

pub fn lines(found: &str) -> impl Iterator<Item = GrepLine<'_>> {
    let found = &found[..found.floor_char_boundary(MAX_SEARCH_BYTES)];
    found.lines().filter_map(|line| {
        let (path, rest) = line.split_once('\0')?;
        let (_number, text) = rest.split_once('\0')?;
        (text.len() <= MAX_LINE).then_some(GrepLine { path, text })
    })
}
