//! Numbered lists in an aim.

use super::blank;
use super::verbs::{first_word, is_any_verb};
use lazy_regex::{regex, regex_is_match};
use std::ops::Range;

/// "2." or "2)", with whatever joins it to the item before.
struct Marker {
    span: Range<usize>,
    number: usize,
    begins_line: bool,
}

/// The stretches of the outline that are split each by itself: the steps of a list without their
/// numbers, or else all of it. A list that completes a sentence holds no steps, and is blanked out.
pub fn passages(outline: &mut String) -> Vec<Range<usize>> {
    let whole = 0..outline.len();
    let markers = numbering(outline);
    let (Some(first), Some(last)) = (markers.first(), markers.last()) else {
        return vec![whole];
    };
    let ends = markers.iter().skip(1).map(|marker| marker.span.start);
    let items = markers.iter().zip(ends.chain([whole.end]));
    let mut passages: Vec<_> = items.map(|(marker, end)| marker.span.end..end).collect();

    let preamble = outline[..first.span.start].trim_end();
    let is_nested = passages
        .iter()
        .any(|item| outline[item.clone()].ends_with(':'));
    if !is_nested && (preamble.is_empty() || only_announces_steps(preamble)) {
        return passages;
    }
    if !is_nested && preamble.ends_with('.') {
        passages.insert(0, 0..preamble.len());
        return passages;
    }
    let from = preamble.trim_end_matches(':').len();
    let last_item = outline[last.span.end..].lines().next().unwrap_or_default();
    let until = last.span.end + last_item.trim_end_matches('.').len();
    blank(outline, from..until);
    vec![whole]
}

fn only_announces_steps(preamble: &str) -> bool {
    regex_is_match!(
        r"(?i)^((follow|do) )?(this|the following|(the following |these )?steps)( in order)?:?$",
        preamble
    )
}

/// The markers of the aim's list, if it has one.
fn numbering(outline: &str) -> Vec<Marker> {
    let (on_lines, inline): (Vec<_>, Vec<_>) =
        markers(outline).partition(|marker| marker.begins_line);
    if on_lines.len() > 1 {
        return on_lines;
    }
    let mut later = inline;
    let opens = |marker: &Marker| {
        let is_introduced = outline[..marker.span.start].ends_with(':');
        marker.number == 1 && (marker.begins_line || is_introduced)
    };
    let first = on_lines.into_iter().find(opens).or_else(|| {
        let at = later.iter().position(opens)?;
        Some(later.remove(at))
    });
    let mut list = Vec::from_iter(first);
    for marker in later {
        let Some(last) = list.last() else { break };
        let Some(item) = outline.get(last.span.end..marker.span.start) else {
            continue;
        };
        // In "Go to page 2. Click Save" the number ends a sentence.
        let wants_number = regex_is_match!(r"\b(to|of|at|by|is|page|step|row|item)$", item);
        if marker.number == last.number + 1 && !wants_number && !item.is_empty() {
            list.push(marker);
        }
    }
    // "1. März" is no list of one.
    if matches!(&list[..], [only] if !is_any_verb(first_word(&outline[only.span.end..]))) {
        list.clear();
    }
    list
}

fn markers(outline: &str) -> impl Iterator<Item = Marker> + '_ {
    let marker = regex!(r"(?:^|,?\s+(?:(?:and|then)\s+){0,2})\(?(\d{1,2})[.)]");
    marker.captures_iter(outline).filter_map(|found| {
        let whole = found.get(0)?;
        let rest = &outline[whole.end()..];
        let gap = rest.len() - rest.trim_start_matches([' ', '\t']).len();
        let marker = Marker {
            span: whole.start()..whole.end() + gap,
            number: found[1].parse().ok()?,
            begins_line: whole.start() == 0 || whole.as_str().contains('\n'),
        };
        (gap > 0).then_some(marker)
    })
}
