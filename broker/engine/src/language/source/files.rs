//! What kind of file a path names, and what in it is a comment.

use lazy_regex::{Captures, regex, regex_is_match};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Text that may reach a page.
    Source,
    /// Lock files, binaries and styles: they can break the app, but never hold a control's name.
    Opaque,
    /// Docs and tests.
    Aside,
}

pub fn kind_of(path: &str) -> Kind {
    let is_aside = regex_is_match!(
        r"(?ix) \.(md|markdown|rst|adoc|snap)$
        | (^|/)(changelog|readme|license|news|notice)(\.txt)?$
        | ^docs?/ | (^|/)\.(github|changeset)/
        | (^|/)(tests?|e2e|specs?|__tests__|__mocks__|cypress|playwright)/
        | [._-](spec|test|stories|cy)\.\w+$ | (^|/)test_[^/]*$",
        path
    );
    let is_opaque = regex_is_match!(
        r"(?ix) ( \.lock | -lock\.(json|ya?ml) | \.lockb | go\.sum | shrinkwrap\.json
            | \.min\.js | \.map | \.s?css | \.less | \.svg )$",
        path
    );
    match (is_aside, is_opaque) {
        (true, _) => Kind::Aside,
        (false, true) => Kind::Opaque,
        (false, false) => Kind::Source,
    }
}

pub(super) fn is_translation(path: &str) -> bool {
    regex_is_match!(
        r"(?ix) \.(properties|ftl|po|arb|strings|ya?ml|json|toml|ini)$
        | (^|/)(locales?|i18n|lang|translations?)/",
        path
    )
}

pub(super) fn is_markup(path: &str) -> bool {
    regex_is_match!(
        r"(?x) \.( x?html? | [jt]sx | vue|svelte|astro|erb|ejs|hbs|handlebars|mustache|njk
            | jinja2? | j2|twig|liquid|cshtml|razor | h?eex | tmpl|gohtml|php )$",
        path
    )
}

/// Its values need no quotes.
pub(super) fn has_bare_values(path: &str) -> bool {
    regex_is_match!(r"\.(properties|ftl|ya?ml|ini)$", path)
}

/// Its tags need no brackets.
pub(super) fn has_bare_tags(path: &str) -> bool {
    regex_is_match!(r"\.(pug|jade|haml|slim)$", path)
}

/// With comments blanked out, byte for byte. Strings are matched too, and kept, so that the `//` of
/// a URL starts no comment.
pub fn without_comments(text: &str, path: &str) -> String {
    let has_hash_comments = regex_is_match!(
        r"\.(py|rb|ya?ml|toml|properties|pot?|ftl|sh|exs?|ini|env)$",
        path
    );
    let comments = if has_hash_comments {
        regex!(r#"(?m)(?<keep>"[^"\n]*"|\B'[^'\n]*'\B)|(?:^|[ \t])#(?:[^{\n].*)?$"#)
    } else {
        regex!(
            r#"(?mx) (?<keep> "[^"\n]*" | \B'[^'\n]*'\B )
            | <!--(?s:.*?)(?:-->|\z) | \{\#\s(?s:.*?)\#\} | \{\{!(?s:.*?)\}\}
            | \{\{--(?s:.*?)--\}\} | <%\#(?s:.*?)%> | @\*(?s:.*?)\*@
            | \{/\*(?s:.*?)\*/\} | (?:^|[\s{(])/\*(?s:.*?)(?:\*/|\z)
            | (?:^|[\ \t;])//.*$ | ^[\ \t]*\*(?:[\ /].*)?$"#
        )
    };
    let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
    let replacement = |found: &Captures| match found.name("keep") {
        Some(string) => string.as_str().to_owned(),
        None => found[0].bytes().map(blank).collect(),
    };
    comments.replace_all(text, replacement).into_owned()
}

/// What is left of code when its formatting is taken away.
pub fn substance(text: &str) -> impl Iterator<Item = char> + '_ {
    text.chars()
        .filter(|mark| !mark.is_whitespace() && !matches!(mark, ';' | ','))
        .map(|mark| if mark == '\'' { '"' } else { mark })
}

/// The names of source files in running text.
pub fn cited_in(prose: &str) -> impl Iterator<Item = &str> {
    let file = regex!(
        r"(?x) [\w./-]*\w\.
        (?: [cm]?[jt]sx? | html? | vue|svelte|json | ya?ml | s?css | py|rb|erb|go|rs|java|kt|cs|php
            | sql|md|toml )\b"
    );
    file.find_iter(prose).map(|found| found.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::tells;

    #[test]
    fn a_path_tells_what_its_file_can_do_to_a_page() {
        let is = |kind| move |path: &str| kind_of(path) == kind;
        tells(
            is(Kind::Aside),
            &["README.md", "e2e/a.ts", "a.spec.js"],
            &["src/latest/a.js"],
        );
        tells(
            is(Kind::Opaque),
            &["yarn.lock", "a.min.js", "a.scss"],
            &["src/clock.js"],
        );
        tells(
            is_translation,
            &["en.po", "locales/en.js"],
            &["src/language.js"],
        );
        tells(is_markup, &["a.vue", "a.tsx"], &["a.ts"]);
        tells(has_bare_values, &["en.yml"], &["en.json"]);
        tells(has_bare_tags, &["a.pug"], &["a.html"]);
    }

    #[test]
    fn comments_go_and_strings_stay() {
        assert_eq!(
            without_comments("go('//a'); // b", "a.js"),
            "go('//a');     "
        );
        assert_eq!(without_comments("a = \"#1\" # b", "a.py"), "a = \"#1\"    ");
        assert!(substance("go( 'a', );").eq(substance("go(\"a\")")));
        assert!(!substance("a + b").eq(substance("a - b")));
    }

    #[test]
    fn a_file_is_cited_by_its_ending() {
        assert!(cited_in("See src/a.tsx, e.g. on shop.example").eq(["src/a.tsx"]));
    }
}
