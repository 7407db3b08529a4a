//! The page as a model reads it.

use super::{Page, Relevance, best_first};
use crate::words::{clip, quote};
use decision_broker_proto::v1::Toggle;

/// A subtree of one of the `ONE_LINE` roles reads as one line, up to this many nodes.
const MAX_LINE_NODES: usize = 40;
const ONE_LINE: &[&str] = &["row", "listitem", "navigation", "banner", "contentinfo", "tablist", "alert", "status"];
const MAX_TEXT: usize = 2000;
/// What an excerpt keeps whatever the aim says.
const PROMINENT: &[&str] = &["heading", "alert", "status", "dialog", "alertdialog"];

impl Page {
    /// The whole page if it fits `budget` bytes. Otherwise half of that: the lines nearest the aim, and a count of the rest.
    pub fn excerpt(&self, relevance: &Relevance, budget: usize) -> String {
        let lines = self.lines();
        if lines.iter().map(|(_, line)| line.len() + 1).sum::<usize>() <= budget {
            return lines.into_iter().map(|(_, line)| line).collect::<Vec<_>>().join("\n");
        }
        let matches = relevance.score(lines.iter().map(|(_, line)| line));
        let scores: Vec<f64> = (0..lines.len())
            .map(|at| {
                let node = &self.nodes[lines[at].0];
                let near = matches[at.saturating_sub(2)..(at + 3).min(lines.len())].iter().sum::<f64>();
                let prominent = PROMINENT.contains(&node.role.as_str()) || node.editable;
                let is_item = matches!(node.role.as_str(), "row" | "listitem");
                matches[at] + near * 0.3 + if prominent { 0.3 } else { 0.0 } + if is_item { 0.0 } else { 0.1 }
            })
            .collect();
        let mut room = budget / 2;
        let fits = |&at: &usize| room.checked_sub(lines[at].1.len() + 5).map(|left| room = left).is_some();
        let mut kept: Vec<usize> = best_first(&scores).into_iter().filter(fits).collect();
        kept.sort_unstable();
        let mut text = String::new();
        let mut next = 0;
        for &at in &kept {
            text += if at > next { "…\n" } else { "" };
            text += &lines[at].1;
            text.push('\n');
            next = at + 1;
        }
        text + &format!("(An excerpt: {} more lines are not shown.)", lines.len() - kept.len())
    }

    fn lines(&self) -> Vec<(usize, String)> {
        let mut lines = Vec::new();
        let mut index = 1;
        while let Some(node) = self.nodes.get(index) {
            let span = self.subtree(index);
            let is_select = node.input_type == "select";
            let (line, next) = if ONE_LINE.contains(&node.role.as_str()) && span.len() <= MAX_LINE_NODES {
                let listed = |&at: &usize| self.nodes[self.parents[at]].input_type != "select";
                let pieces: Vec<String> = span.clone().skip(1).filter(listed).filter_map(|at| self.piece(at)).collect();
                let lead = self.piece(index).filter(|_| !pieces.is_empty() || !node.name.is_empty());
                let line = lead.into_iter().chain([pieces.join(" | ")]).collect::<Vec<_>>().join(" ");
                (Some(line), span.end)
            } else {
                (self.piece(index), if is_select { span.end } else { index + 1 })
            };
            lines.extend(line.filter(|line| !line.is_empty()).map(|line| (index, line)));
            index = next;
        }
        lines
    }

    fn piece(&self, index: usize) -> Option<String> {
        let node = &self.nodes[index];
        let control = self.controls.binary_search_by_key(&index, |control| control.node).ok();
        let control = control.filter(|&at| !self.controls[at].is_surface);
        let mut piece = match (node.role.as_str(), control) {
            ("text", None) => return Some(clip(&node.name, MAX_TEXT).into_owned()),
            ("heading", None) => return Some(format!("# {}", clip(&node.name, MAX_TEXT))),
            // The menu says that it is a link.
            ("link", _) if node.name.len() > 2 => format!("[{}]", clip(&node.name, MAX_TEXT)),
            (role, _) if node.name.len() > 100 => format!("{} {}", clip(role, 30), clip(&node.name, MAX_TEXT)),
            (_, Some(at)) => self.controls[at].label.clone(),
            (role, None) if !node.name.is_empty() => format!("{} {}", clip(role, 30), quote(&node.name)),
            (role @ ("alert" | "status" | "dialog" | "alertdialog" | "menu" | "iframe" | "progressbar"), None) => {
                role.into()
            }
            ("row", None) if node.selected => "row".into(),
            _ if node.busy => "area".into(),
            _ => return None,
        };
        if !node.value.is_empty() {
            piece += &format!(" = {}", clip(&node.value, MAX_TEXT));
        }
        let states = [
            (node.checked() == Toggle::On, "checked"),
            (node.checked() == Toggle::Off, "unchecked"),
            (node.checked() == Toggle::Mixed, "partly checked"),
            (node.expanded() == Toggle::On, "expanded"),
            (node.selected, "selected"),
            (node.disabled, "disabled"),
            (node.busy, "busy"),
            (node.required && node.value.is_empty(), "required"),
            (node.invalid, "invalid"),
            (!node.validation_message.is_empty(), &clip(&node.validation_message, 200)),
        ];
        for (_, state) in states.iter().filter(|(holds, _)| *holds) {
            piece += &format!(" [{state}]");
        }
        if control.is_none() && self.subtree(index).len() > 1 {
            piece.push(':');
        }
        Some(piece)
    }
}

#[cfg(test)]
mod tests {
    use crate::page::{Relevance, fixture::page};

    #[test]
    fn a_small_page_is_read_whole() {
        let page =
            page("heading Team\nrow\n  text Ada\n  button Remove\nstatus\n  text Saved\nalert\ntextbox Name = {name}");
        let expected = "# Team\nAda | button \"Remove\"\nstatus: Saved\ntextbox \"Name\" = {name}";
        assert_eq!(page.excerpt(&Relevance::new(""), 1000), expected);
    }

    #[test]
    fn an_excerpt_keeps_the_line_that_the_aim_names_and_says_what_it_left_out() {
        let rows: String = (0..5000).map(|row| format!("row\n  text Order {row}\n")).collect();
        let excerpt = page(&rows).excerpt(&Relevance::new("Cancel order 4321"), 2000);
        assert!(
            excerpt.contains("Order 4321\n") && excerpt.contains("more lines are not shown") && excerpt.len() < 1100
        );
    }
}
