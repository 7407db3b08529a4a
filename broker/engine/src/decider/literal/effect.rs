//! Whether an instruction that sets a control did set it.

use super::finder::Finder;
use super::stuck::{Followed, Stuck};
use crate::aim::instruction::Naming;
use crate::page::{Choice, named};
use crate::progress::Step;
use crate::protocol::{Role, Toggle, Verb};
use crate::text::exact::fits_somehow;

/// The state may yet come, so it is waited for.
fn unmet(step: &Step, state: &str) -> Followed {
    Err(Stuck::Missing(format!(
        "after `{}`, {state}",
        step.sentence
    )))
}

fn changed_page(step: &Step) -> bool {
    step.effect.as_ref().is_some_and(|effect| effect.changed)
}

impl Finder<'_> {
    /// A box that has left the page has had its effect. `name` is the instruction's for it.
    pub fn confirm_toggle(&self, step: &Step, name: Option<&str>) -> Followed {
        let wanted = match step.verb {
            Verb::Check => Toggle::On,
            _ => Toggle::Off,
        };
        let is_named = |&at: &usize| {
            let is_box = self.page.node_of(at).checked != Toggle::Absent;
            is_box && step.is_on(&self.page.controls[at])
        };
        let namesakes: Vec<usize> = (0..self.page.controls.len()).filter(is_named).collect();
        let is_same =
            |&at: &usize| Choice::toggle(self.page, at, step.verb).description == step.sentence;
        let same = namesakes.iter().copied().find(is_same);
        let found = same.or_else(|| self.redescribed(step, name?, &namesakes));
        match found.map(|at| self.page.node_of(at)) {
            // The app asks about it in a modal layer, which the next part may answer.
            Some(node) if node.off_menu && self.acts_next => Ok(None),
            Some(node) if node.checked != wanted && wanted == Toggle::On => {
                unmet(step, "it is still not checked")
            }
            Some(node) if node.checked != wanted => unmet(step, "it is still checked"),
            _ => Ok(None),
        }
    }

    /// A refusal beside a box changes its description. The same answer to the next question, or
    /// the box of another row, is another control.
    fn redescribed(&self, step: &Step, name: &str, namesakes: &[usize]) -> Option<usize> {
        let controls: Vec<Choice> = (namesakes.iter())
            .filter(|&&at| self.page.node_of(at).role != Role::Radio)
            .map(|&at| Choice::toggle(self.page, at, step.verb))
            .collect();
        let options: Vec<&Choice> = controls.iter().collect();
        match named(
            self.page,
            &Naming::readings(name),
            &options,
            Choice::control,
        )[..]
        {
            [only] => only.control,
            _ => None,
        }
    }

    /// `options` are those that the instruction names now.
    pub fn confirm_selection(&self, step: &Step, options: &[&Choice]) -> Followed {
        let appeared = step.effect.iter().flat_map(|effect| &effect.appeared);
        let is_kept = |choice: &&Choice| {
            let Some((select, option)) = choice
                .node(self.page)
                .zip(choice.destination_node(self.page))
            else {
                return false;
            };
            // A select that adds its choice to a list goes back to its prompt.
            let is_listed = appeared
                .clone()
                .any(|text| fits_somehow(text, &option.name));
            option.selected || select.value == option.name || is_listed
        };
        let has_left = step.effect.iter().any(|effect| effect.opened.is_some());
        if options.is_empty() || has_left || options.iter().any(is_kept) {
            return Ok(None);
        }
        unmet(step, "another option is selected")
    }

    /// An option in a list that was opened for it.
    pub fn confirm_pick(&self, step: &Step) -> Followed {
        let is_ignored = |choice: &Choice| {
            let is_unselected = choice.node(self.page).is_some_and(|node| !node.selected);
            choice.description == step.sentence && is_unselected
        };
        if !changed_page(step) && self.menu.iter().any(is_ignored) {
            return unmet(step, "the page did not change");
        }
        Ok(None)
    }

    /// A masked field may keep its mask, so only one that kept all it had counts.
    pub fn confirm_clearing(&self, step: &Step) -> Followed {
        let is_still_offered = (self.menu.iter()).any(|choice| choice.description == step.sentence);
        if !changed_page(step) && is_still_offered {
            return unmet(step, "the field still has its value");
        }
        Ok(None)
    }
}
