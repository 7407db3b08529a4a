//! Says which form a field is in, where another form has a field with a name like its own:
//! "Confirm Password" may be for changing the password, or for deleting the account.

use super::clause::{Clause, Clue};
use super::context::holds_another;
use super::control::Control;
use super::{Page, REACH};
use crate::protocol::Role;
use crate::text::words::terms;
use foldhash::{HashMap, HashMapExt};
use indexmap::IndexMap;

/// Only descriptions change. A route finds its field as it would without this.
pub(super) fn name_sections(page: &Page, controls: &mut [Control]) {
    let forms = forms(page, controls);
    if forms.len() < 2 {
        return;
    }
    let firsts: Vec<usize> = forms.iter().map(|form| controls[form[0]].node).collect();
    let titles: Vec<Option<Clause>> = (0..forms.len())
        .map(|position| title(page, &controls[forms[position][0]], &firsts, position))
        .collect();
    let text_of = |form: usize| Some(*titles[form].as_ref()?.texts(page).first()?);

    // For each term: the title of the first form that has it, and whether another title has it too.
    let mut uses: HashMap<String, (Option<&str>, bool)> = HashMap::new();
    for (form, fields) in forms.iter().enumerate() {
        for term in fields.iter().flat_map(|&at| terms(&controls[at].name)) {
            let (first, is_shared) = uses.entry(term).or_insert((text_of(form), false));
            *is_shared |= *first != text_of(form);
        }
    }
    let is_shared = |term: String| uses.get(&term).is_some_and(|&(_, is_shared)| is_shared);
    for (form, fields) in forms.iter().enumerate() {
        let Some((title, text)) = titles[form].as_ref().zip(text_of(form)) else {
            continue;
        };
        for &at in fields {
            let field = &mut controls[at];
            if terms(&field.name).any(is_shared) && !is_placed(page, field, text) {
                field.add_clause(page, title.clone());
            }
        }
    }
}

/// The fields of each form, in document order. Each frame numbers its own forms.
fn forms(page: &Page, controls: &[Control]) -> Vec<Vec<usize>> {
    let mut forms: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (at, control) in controls.iter().enumerate() {
        let node = &page.nodes[control.node];
        if node.form > 0 && node.is_field() && !node.off_menu {
            let form = (page.frame_of(control.node), node.form);
            forms.entry(form).or_default().push(at);
        }
    }
    forms.into_values().collect()
}

fn is_placed(page: &Page, field: &Control, title: &str) -> bool {
    let is_own_place = |clause: &Clause| match *clause {
        Clause::Row(_) => true,
        Clause::Within(at) => page.nodes[at].role == Role::Form,
        _ => false,
    };
    field.clauses.iter().any(is_own_place) || field.texts(page).contains(&title)
}

/// The heading of the form's own section, or the text that opens or precedes that section, or
/// failing those its submit button. `firsts` has the first field of each form.
fn title(page: &Page, field: &Control, firsts: &[usize], position: usize) -> Option<Clause> {
    let is_own = |&ancestor: &usize| !holds_another(page, ancestor, firsts, position);
    let section = page.ancestors(field.node).take_while(is_own).last();
    let section = section.unwrap_or(field.node);
    let is_title = |&at: &usize| {
        let is_label = field.labelled_by == Some(at) || page.nodes[at].name == field.name;
        page.nodes[at].is_prose() && page.clue(at).is_some() && !is_label
    };
    if let Some(heading) = field.heading.filter(|&heading| heading >= section) {
        return Some(Clause::Under(heading));
    }
    // A card's title is often no heading.
    if let Some(opening) = (section..field.node).take(REACH).find(is_title) {
        return Some(Clause::Section(opening));
    }
    let is_loose =
        |&at: &usize| page.nodes[at].is_prose() && page.parents[at] == page.parents[section];
    let before = || (0..section).rev().take(REACH).take_while(is_loose);
    if let Some(heading) = before().find(|&at| page.nodes[at].role == Role::Heading) {
        return Some(Clause::Under(heading));
    }
    let submits = |&at: &usize| {
        let node = &page.nodes[at];
        let is_in_form = node.form == page.nodes[field.node].form && node.submission > 0;
        is_in_form
            && node.role == Role::Button
            && matches!(page.clue(at), Some((Clue::Neighbour, _)))
    };
    let button = || (field.node..page.nodes.len()).take(REACH).find(submits);
    before()
        .filter(is_title)
        .last()
        .or_else(button)
        .map(Clause::Section)
}

#[cfg(test)]
mod tests {
    use crate::page::{Page, fixture::observation};
    use crate::protocol::Role;

    /// Each button submits the fields since the button before it.
    fn fields(outline: &str) -> Vec<String> {
        let mut observation = observation(outline);
        let mut form = 1;
        for node in observation
            .nodes
            .iter_mut()
            .filter(|node| node.is_control())
        {
            (node.form, node.submission) = (form, form);
            form += u32::from(node.role == Role::Button);
        }
        let page = Page::new(observation, "").unwrap();
        let fields = page
            .controls
            .iter()
            .filter(|it| page.nodes[it.node].is_field());
        fields.map(|field| field.describe()).collect()
    }

    #[test]
    fn like_named_fields_of_two_forms_say_their_section() {
        let cards = "
            heading Security
            generic
              text Password
              generic
                textbox Confirm New Password
                textbox Hint
                button Update
            generic
              text Delete Account
              text This cannot be undone
              generic
                textbox Confirm Password
                button Delete";
        assert_eq!(
            fields(cards),
            [
                r#"textbox "Confirm New Password" for "Password""#,
                r#"textbox "Hint""#,
                r#"textbox "Confirm Password" for "Delete Account""#
            ]
        );
    }

    #[test]
    fn a_title_may_stand_before_its_form_and_a_button_serves_where_there_is_none() {
        let flat = "
            heading Billing
            generic
              textbox Email
              button Save
            text Receipts
            generic
              textbox Work email
              button Save
            generic
              textbox Your email
              button Subscribe";
        assert_eq!(
            fields(flat),
            [
                r#"textbox "Email" under "Billing""#,
                r#"textbox "Work email" for "Receipts""#,
                r#"textbox "Your email" for "Subscribe""#
            ]
        );
    }

    #[test]
    fn like_named_fields_of_one_form_need_no_section() {
        let one = "text Account\ntextbox Password\ntextbox Confirm Password\nbutton Save";
        assert_eq!(
            fields(one),
            [r#"textbox "Password""#, r#"textbox "Confirm Password""#]
        );
    }
}
