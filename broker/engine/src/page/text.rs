//! The page as a model reads it.

use super::Page;
use super::rank::{Relevance, best_first};
use crate::protocol::{InputType, Node, Role, Toggle};
use crate::text::{clip, quote};

/// A subtree that may read as one line does so up to this many nodes.
const MAX_LINE_NODES: usize = 40;
const MAX_TEXT: usize = 2000;

struct Line {
    node: usize,
    text: String,
}

fn may_be_one_line(role: &Role) -> bool {
    use Role::*;
    matches!(
        role,
        Row | ListItem | Navigation | Banner | ContentInfo | TabList | Alert | Status
    )
}

/// How much an excerpt wants the node's line, whatever the aim says.
fn prominence(node: &Node) -> [f64; 2] {
    use Role::*;
    let stands_out =
        node.editable || matches!(node.role, Heading | Alert | Status | Dialog | AlertDialog);
    let is_item = matches!(node.role, Row | ListItem);
    [
        if stands_out { 0.3 } else { 0.0 },
        if is_item { 0.0 } else { 0.1 },
    ]
}

impl Page {
    /// The whole page if it fits `budget` bytes. Otherwise half of that: the lines nearest the aim,
    /// and a count of the rest.
    pub fn excerpt(&self, relevance: &Relevance, budget: usize) -> String {
        let lines = self.lines();
        let bytes: usize = lines.iter().map(|line| line.text.len() + 1).sum();
        if bytes <= budget {
            let texts: Vec<String> = lines.into_iter().map(|line| line.text).collect();
            return texts.join("\n");
        }
        let kept = self.nearest_lines(&lines, relevance, budget / 2);
        let mut text = String::new();
        let mut next = 0;
        for &at in &kept {
            if at > next {
                text += "…\n";
            }
            text += &lines[at].text;
            text.push('\n');
            next = at + 1;
        }
        let left_out = lines.len() - kept.len();
        text + &format!("(An excerpt: {left_out} more lines are not shown.)")
    }

    /// In document order.
    fn nearest_lines(&self, lines: &[Line], relevance: &Relevance, mut room: usize) -> Vec<usize> {
        let matches = relevance.score(lines.iter().map(|line| &line.text));
        let score = |(at, line): (usize, &Line)| {
            let around = at.saturating_sub(2)..(at + 3).min(lines.len());
            let near: f64 = matches[around].iter().sum();
            let [for_role, for_rarity] = prominence(&self.nodes[line.node]);
            matches[at] + near * 0.3 + for_role + for_rarity
        };
        let scores: Vec<f64> = lines.iter().enumerate().map(score).collect();
        let mut kept = Vec::new();
        for at in best_first(&scores) {
            if let Some(left) = room.checked_sub(lines[at].text.len() + 5) {
                room = left;
                kept.push(at);
            }
        }
        kept.sort_unstable();
        kept
    }

    fn lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut index = 1;
        while let Some(node) = self.nodes.get(index) {
            let span = self.subtree(index);
            let is_one_line = may_be_one_line(&node.role) && span.len() <= MAX_LINE_NODES;
            let text = if is_one_line {
                self.one_line(index)
            } else {
                self.piece(index).unwrap_or_default()
            };
            if !text.is_empty() {
                lines.push(Line { node: index, text });
            }
            let covers_subtree = is_one_line || node.input_type == InputType::Select;
            index = if covers_subtree { span.end } else { index + 1 };
        }
        lines
    }

    fn one_line(&self, index: usize) -> String {
        let is_listed = |&at: &usize| self.nodes[self.parents[at]].input_type != InputType::Select;
        let inside = self.subtree(index).skip(1).filter(is_listed);
        let pieces: Vec<String> = inside.filter_map(|at| self.piece(at)).collect();
        let says_something = !pieces.is_empty() || !self.nodes[index].name.is_empty();
        match self.piece(index).filter(|_| says_something) {
            Some(lead) => format!("{lead} {}", pieces.join(" | ")),
            None => pieces.join(" | "),
        }
    }

    fn piece(&self, index: usize) -> Option<String> {
        use Role::*;
        let node = &self.nodes[index];
        let control = self.control_at(index).filter(|control| !control.is_surface);
        let role = clip(node.role.name(), 30);
        let name = clip(&node.name, MAX_TEXT);
        let mut piece = match (&node.role, control) {
            (Text, None) => return Some(name.into_owned()),
            (Heading, None) => return Some(format!("# {name}")),
            // The menu says that it is a link.
            (Link, _) if node.name.len() > 2 => format!("[{name}]"),
            _ if node.name.len() > 100 => format!("{role} {name}"),
            (_, Some(control)) => control.label.clone(),
            _ if !node.name.is_empty() => format!("{role} {}", quote(&node.name)),
            (Alert | Status | Dialog | AlertDialog | Menu | Iframe | ProgressBar, _) => role.into(),
            (Row, _) if node.selected => role.into(),
            _ if node.busy => "area".into(),
            _ => return None,
        };
        if !node.value.is_empty() {
            piece += &format!(" = {}", clip(&node.value, MAX_TEXT));
        }
        piece += &states(node);
        if control.is_none() && self.subtree(index).len() > 1 {
            piece.push(':');
        }
        Some(piece)
    }
}

fn states(node: &Node) -> String {
    let refusal = clip(&node.validation_message, 200);
    let states = [
        (node.checked == Toggle::On, "checked"),
        (node.checked == Toggle::Off, "unchecked"),
        (node.checked == Toggle::Mixed, "partly checked"),
        (node.expanded == Toggle::On, "expanded"),
        (node.selected, "selected"),
        (node.disabled, "disabled"),
        (node.busy, "busy"),
        (node.required && node.value.is_empty(), "required"),
        (node.invalid, "invalid"),
        (!refusal.is_empty(), &refusal),
    ];
    states
        .iter()
        .filter(|(holds, _)| *holds)
        .map(|(_, state)| format!(" [{state}]"))
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::page::{Relevance, fixture::page};

    #[test]
    fn a_small_page_is_read_whole() {
        let page = page(
            "heading Team\nrow\n  text Ada\n  button Remove\nstatus\n  text Saved\nalert\ntextbox Name = {name}",
        );
        let expected = "# Team\nAda | button \"Remove\"\nstatus: Saved\ntextbox \"Name\" = {name}";
        assert_eq!(page.excerpt(&Relevance::new(""), 1000), expected);
    }

    #[test]
    fn an_excerpt_keeps_the_line_that_the_aim_names_and_says_what_it_left_out() {
        let rows: String = (0..5000)
            .map(|row| format!("row\n  text Order {row}\n"))
            .collect();
        let excerpt = page(&rows).excerpt(&Relevance::new("Cancel order 4321"), 2000);
        assert!(
            excerpt.contains("Order 4321\n")
                && excerpt.contains("more lines are not shown")
                && excerpt.len() < 1100
        );
    }
}
