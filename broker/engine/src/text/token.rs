//! Cuts a page's text into the smallest things that can vary: a word, a number, a date.

use super::dates::{Reading, readings};
use lazy_regex::regex;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    /// It stands for one of the test's values.
    Mask,
    Email,
    Date,
    Clock,
    /// "3 minutes ago".
    Age,
    Number,
    /// Letters and digits together, or a UUID.
    Code,
    Word,
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub class: Class,
}

const NAMED: [(&str, Class); 4] = [
    ("mask", Class::Mask),
    ("email", Class::Email),
    ("uuid", Class::Code),
    ("decimal", Class::Number),
];

pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let token = regex!(
        r#"(?x)
        (?<mask> \{[^\s{}"][^{}"]*\} )
        | (?<email> [A-Za-z0-9_.+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+ )
        | (?<uuid> [[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12} )
        | (?<decimal> [0-9]+(?:[.,][0-9]+)+ )
        | [\p{Alphabetic}\p{N}\p{M}]+
        | \S"#
    );
    let mut readings = readings(text).peekable();
    let mut from = 0;
    std::iter::from_fn(move || {
        let found = token.captures_at(text, from)?;
        let whole = found.get(0)?;
        let named = NAMED.iter().find(|(name, _)| found.name(name).is_some());
        let class = named.map_or_else(|| class_of_run(whole.as_str()), |(_, class)| *class);
        while readings
            .next_if(|(span, _)| span.start < whole.start())
            .is_some()
        {}
        let is_here = |(span, _): &(Range<usize>, Reading)| {
            span.start == whole.start() && span.end >= whole.end()
        };
        let (span, class) = match readings.next_if(is_here) {
            Some((span, Reading::Date)) => (span, Class::Date),
            Some((span, Reading::Clock)) => (span, Class::Clock),
            Some((span, Reading::Recent)) => (span, Class::Age),
            // The number of a longer age may be learned to vary, like any other.
            Some((_, Reading::Age)) | None => (whole.range(), class),
        };
        from = span.end;
        Some(Token {
            text: &text[span.clone()],
            span,
            class,
        })
    })
}

fn class_of_run(run: &str) -> Class {
    match (
        run.contains(char::is_alphabetic),
        run.contains(char::is_numeric),
    ) {
        (true, true) => Class::Code,
        (true, false) => Class::Word,
        (false, true) => Class::Number,
        (false, false) => Class::Mark,
    }
}

/// The text as a token, if it is only one.
pub fn single(text: &str) -> Option<Token<'_>> {
    tokens(text).next().filter(|token| token.text == text)
}

/// The numbers of three digits or more, the codes and the addresses, which name one thing.
pub fn references(text: &str) -> impl Iterator<Item = &str> {
    let names_one = |token: &Token| {
        matches!(token.class, Class::Number | Class::Code | Class::Email) && token.text.len() > 2
    };
    let may_have_one =
        text.contains(|letter: char| letter.is_numeric() || letter == '@' || letter == '-');
    let tokens = may_have_one.then(|| tokens(text)).into_iter().flatten();
    tokens.filter(names_one).map(|token| token.text)
}

/// A number's size. A separator before three last digits parts thousands.
pub fn magnitude(number: &str) -> Option<f64> {
    let (whole, fraction) = match number.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if fraction.len() != 3 || whole == "0" => (whole, fraction),
        _ => (number, "0"),
    };
    let whole = whole.replace(['.', ','], "");
    format!("{whole}.{fraction}").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::Class::*;
    use super::*;

    fn classes(text: &str) -> Vec<Class> {
        tokens(text).map(|token| token.class).collect()
    }

    #[test]
    fn a_text_is_cut_where_its_parts_may_vary_apart() {
        assert_eq!(classes("INV-1042"), [Word, Mark, Number]);
        assert_eq!(classes("Dec. 3, 2026, 9:15 p.m."), [Date, Mark, Clock]);
        assert_eq!(
            classes("{name} <a@b.org> 1,200.50"),
            [Mask, Mark, Email, Mark, Number]
        );
        assert_eq!(classes("x7f, 5 mins ago"), [Code, Mark, Age]);
    }

    #[test]
    fn a_word_that_begins_like_a_month_is_no_date() {
        assert_eq!(classes("Declined 3"), [Word, Number]);
        assert_eq!(classes("Marked 12"), [Word, Number]);
    }

    #[test]
    fn a_number_is_read_with_either_separator() {
        let sizes = ["1,200", "1.200,50", "0.125", "49.9", "7"].map(magnitude);
        assert_eq!(sizes, [1200.0, 1200.5, 0.125, 49.9, 7.0].map(Some));
    }
}
