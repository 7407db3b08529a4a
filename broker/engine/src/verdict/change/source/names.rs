//! Names for the program: classes, ids, keys and paths, and how code puts them together.

use crate::text::template::HOLE;
use crate::verdict::markup::is_generic;
use lazy_regex::{regex, regex_is_match};

/// The words of `saveAll`, `save-all` or `SAVE_ALL`, in lower case.
pub fn name_words(name: &str) -> Vec<String> {
    let word = regex!(r"\p{Lu}?[\p{Ll}\p{Lo}\d]+|\p{Lu}+\d*");
    let words = word.find_iter(name);
    words.map(|word| word.as_str().to_lowercase()).collect()
}

/// Made of several words, so that it seldom occurs by chance.
pub fn is_compound(name: &str) -> bool {
    regex_is_match!(r"[A-Za-z0-9][_.:-]+[A-Za-z0-9]|[a-z][A-Z]", name)
}

/// A class that only sets a style, and that many elements have.
pub fn is_utility(class: &str) -> bool {
    regex_is_match!(
        r"^-?[a-z]{1,6}(-[xytblr])?-(\d|(xs|sm|md|lg|xl|full|center)$)|^flex(-|$)",
        class
    )
}

/// Whether the template gives the name with its holes filled, and enough of it is fixed to tell.
pub fn builds(template: &str, name: &str) -> bool {
    let pieces: Vec<&str> = template.split(HOLE).collect();
    let [first, middle @ .., last] = pieces.as_slice() else {
        return template == name;
    };
    let inner = name
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    let skip = |rest: &'_ str, piece: &&str| rest.find(*piece).map(|at| at + piece.len());
    let fits = inner.is_some_and(|inner| {
        let end = middle
            .iter()
            .try_fold(0, |at, piece| Some(at + skip(&inner[at..], piece)?));
        end.is_some()
    });
    let fixed = pieces.concat();
    let tells = || {
        let words = name_words(&fixed);
        let is_most = 2 * fixed.len() >= name.len() && fixed.len() > 2;
        is_most || words.len() > 1 || words.iter().any(|word| !is_generic(word))
    };
    fits && tells()
}

/// Whether code may have made the name by adding to `piece`: a block or an element in BEM, or the
/// stem of an id.
pub fn is_piece(piece: &str, name: &str) -> bool {
    let tail = name.strip_prefix(piece);
    let head = name.strip_suffix(piece);
    let is_bem = tail.is_some_and(|tail| tail.starts_with("__") || tail.starts_with("--"))
        || head.is_some_and(|head| head.ends_with("__") || head.ends_with("--"));
    let is_stem = tail.is_some_and(|tail| tail.starts_with(['-', '_', '.', ':']))
        || head.is_some_and(|head| head.ends_with(['-', '_', '.', ':']));
    let is_most = 2 * piece.len() >= name.len();
    !is_generic(piece) && (is_bem || (is_stem && is_most && is_compound(piece)))
}

/// Whether a library's component gives its elements the class: `<el-dialog>` has `el-dialog__body`.
pub fn is_class_of(component: &str, class: &str) -> bool {
    let own = name_words(component);
    let block = class.split("__").next().unwrap_or(class);
    own.len() > 1 && name_words(block.split("--").next().unwrap_or(block)) == own
}

/// The segments of a path, of a route or of a pattern for one, without its parameters.
pub fn segments(path: &str) -> Vec<&str> {
    let pieces = path.split(['/', '?', '#', '&', '=', '\\', '^', '$']);
    let is_fixed = |piece: &&str| regex_is_match!(r"^[A-Za-z][\w.-]+$", piece);
    let pieces = pieces.map(|piece| piece.trim_matches([HOLE, '*', '.']));
    pieces.filter(is_fixed).collect()
}

/// As a page's address would have it, with a 0 for each parameter.
pub fn sample_path(route: &str) -> String {
    regex!(r"\x01|:\w+|<[\w:]+>")
        .replace_all(route, "0")
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;
    use crate::text::template::rendered;

    #[test]
    fn a_name_is_built_from_a_template_or_a_piece() {
        tells(
            |template| builds(&rendered(template), "loan-card__renew"),
            &["${a}__renew", "loan-${a}__${b}"],
            &["${a}-${b}", "${a}__new", "card${a}"],
        );
        tells(
            |piece| is_piece(piece, "loan-card__renew"),
            &["loan-card", "renew"],
            &["loan", "card"],
        );
        tells(
            |class| is_class_of("ElDialog", class),
            &["el-dialog__body"],
            &["el-dialogue"],
        );
        tells(is_compound, &["pay-now", "payNow"], &["pay"]);
        tells(is_utility, &["mt-2", "text-sm"], &["text-editor"]);
        assert_eq!(name_words("saveAll-NOW"), ["save", "all", "now"]);
    }

    #[test]
    fn a_path_is_its_fixed_segments() {
        assert_eq!(
            segments("**/users/:id/edit?tab=7"),
            ["users", "edit", "tab"]
        );
        assert_eq!(sample_path("/users/:id"), "/users/0");
    }
}
