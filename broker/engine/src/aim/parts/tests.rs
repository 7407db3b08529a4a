use super::*;
use crate::text::quotes::quotations;
use proptest::prelude::*;

#[test]
fn an_aim_splits_at_sentences_and_clauses_outside_quotes() {
    let cases: &[(&str, &[&str])] = &[
        (
            "Open General, type {name} into Name, then click Save Changes",
            &[
                "Open General",
                "type {name} into Name",
                "click Save Changes",
            ],
        ),
        (
            "Type \"Hi. Then, click\" into Note. Send it.",
            &["Type \"Hi. Then, click\" into Note", "Send it"],
        ),
        (
            "Sign in with {email}, {password} and {code}",
            &["Sign in with {email}, {password} and {code}"],
        ),
        (
            "In the Billing card, click Edit and type 'it's 4.5; ok' there",
            &[
                "In the Billing card, click Edit",
                "type 'it's 4.5; ok' there",
            ],
        ),
        (
            "Invite Dr. Smith. Choose plan B. Click Save and continue",
            &[
                "Invite Dr. Smith",
                "Choose plan B",
                "Click Save and continue",
            ],
        ),
        (
            "Open Ada's page; open Bob's page\r\n\r\nSave",
            &["Open Ada's page", "open Bob's page", "Save"],
        ),
    ];
    for (aim, parts) in cases {
        assert_eq!(split(aim), *parts);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn splitting_keeps_every_quotation_whole(
        around in "([a-zé]{1,5}[,.;]? |then |and click ){0,6}",
        inner in "[a-zé .,;]{1,20}",
    ) {
        let parts = split(&format!("{around}type \"{inner}\" {around}"));
        let is_whole = parts.iter().any(|part| quotations(part) == [inner.as_str()]);
        prop_assert!(is_whole, "{parts:?}");
    }

    #[test]
    fn any_text_splits_without_a_panic(aim in "[\\PC\"'“”.,\n ]{0,60}") {
        prop_assert!(split(&aim).iter().all(|part| aim.contains(part.as_str())));
    }
}

/// Each case has `|` between its parts, and around what joins them: `Open it|, then |save`.
#[track_caller]
fn splits_as_marked(cases: &[&str]) {
    let is_missplit = |case: &&&str| {
        let parts = case.split('|').step_by(2).filter(|part| !part.is_empty());
        !parts.eq(split(&case.replace('|', "")))
    };
    let describe = |case: &&str| (case.to_string(), split(&case.replace('|', "")));
    let wrong: Vec<_> = cases.iter().filter(is_missplit).map(describe).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn verbs_that_hang_on_another_word_are_no_orders() {
    splits_as_marked(&[
        "Verify that a viewer cannot edit, rename or delete the file",
        "Verify that a viewer can't open the file and delete it",
        "Verify that a viewer cannot open the file and then delete it",
        "Verify an editor can open the file, rename it and delete it",
        "Check that a viewer is not allowed to edit the file, remove a member or log in",
        "A guest should not see the menu and click Delete",
        "Do not open the list and delete it",
        "Open the file|. |Never click Save and confirm the dialog",
        "Verify that a viewer cannot\ndelete the file",
        "Verify that a viewer cannot: edit; rename; delete",
        "Check that these are refused:\nRename the file\nDelete the file|\n\n|Log out",
        "Check that the toolbar has edit and delete buttons",
        "Check that the menu offers copy, rename and delete",
        "Check that the field is enabled and set to 5",
        "Edit, rename or delete the file",
        "Edit the name, remove the tag, or delete the file",
        "Select and delete Bob",
        "Create, rename and delete a file|, then |log out",
    ]);
}

#[test]
fn a_condition_keeps_all_that_it_governs() {
    splits_as_marked(&[
        "If the cart is empty, then delete the list",
        "If the cart is empty then delete the list",
        "If the cart is empty. Then delete the list",
        "If the cart is empty, open the list, click Delete, then confirm|. |Log out",
        "Unless it is paid, open the order and cancel it",
        "Open the cart and if it is empty, delete the list",
        "Open the cart|, then |if it is empty, delete the list and log out",
        "If it is due, click Pay. Otherwise click Close and log out",
        "If it is due, click Pay; otherwise, click Close",
        "Is the cart empty? Then delete the list",
        "Check whether the cart is empty. If so, delete the list",
        "Delete the list. But only if the cart is empty",
        "When the dialog is open, then click OK|, then |log out",
        "For each row, click Edit, then click Save",
    ]);
}

#[test]
fn a_mark_that_belongs_to_a_word_or_a_number_ends_no_sentence() {
    splits_as_marked(&[
        "Invite Prof. Smith to the team|. |Log out",
        "Check that Prof. Smith is listed",
        "Invite Prof. Dr. Weber and Sgt. Pepper",
        "Choose 3. März in Date|, then |click Save",
        "Wähle den 3. März 2027",
        "Check that 3. März is selected",
        "Book it for Jan. 3 at approx. ten",
        "Open order Nr. 5 of Acme Corp. Europe",
        "Leave the page, e.g. click Home",
        "Click Save as... in the File menu",
        "Click Need help? in the footer",
        "Open Yahoo! Mail",
        "Remove Bob (select him, then click Remove)|. |Log out",
    ]);
}

#[test]
fn a_label_that_reads_like_two_orders_stays_whole() {
    splits_as_marked(&[
        "Click Save and continue",
        "Type {name} into Name|, |click Save and continue|, then |log out",
        "Click Save and add another",
        "Click the Review and submit button",
        "Click Accept and sign in|, then |open Orders",
        "Click Yes, delete it",
        "Type „Gut. Then, click“ into Note|, then |click 「Save, then close」",
    ]);
}

#[test]
fn a_numbered_list_is_split_at_its_steps_unless_it_completes_a_sentence() {
    splits_as_marked(&[
        "|1. |Open General|\n2. |Set the count to 3|. |Click Save|\n3. |Log out|.|",
        "|1) |Open General|, 2) |click Save|, then 3) |log out",
        "|1. |Go to page 2| 2. |Click Save",
        "|Steps:\r\n  1. |Open General|\r\n  2. |Click Save",
        "Sign in|.\n1. |Open General|\n2. |Click Save",
        "|1. |Click Save",
        "|1. |If the cart is empty\n2. Delete the list",
        "Check that a viewer cannot:\n1. Rename the file\n2. Delete the file|\n|Log out",
        "Check that the list shows: 1. Apples 2. Pears",
        "1. FC Köln should be listed",
    ]);
}

/// Stored routes are found by these parts.
#[test]
fn cuts_that_the_first_release_made_rightly_stay() {
    splits_as_marked(&[
        "Check that the total is $30|, then |click Pay",
        "Check that the total is not $0| and |click Pay",
        "Check that the dialog is open| and |save",
        "Check that the list does not show Bob| and |log out",
        "Check that the cart is empty| and |add milk",
        "I should see the total|, |click Pay",
        "Verify that a viewer cannot edit the file|, then |log out",
        "Verify that a viewer cannot edit the file| and |check that Delete is gone",
        "Try to log in as {user} with {wrong}| and |check that it is refused",
        "Save without a title| and |check that an error shows",
        "Accept the cookies if asked|, then |click Login",
        "Dismiss the banner, if there is one|, then |click Login",
        "If asked, accept the cookies|. Then |click Login",
        "If asked, accept the cookies|\n|Click Login",
        "When the dialog opens, click OK|, then |click Save",
        "When asked accept it|, then |click Save",
        "Open the dialog|, |click Close or press Escape",
        "Click the trash can icon| and |confirm",
        "Check Do not disturb| and |click Save",
        "Click Delete| and |confirm",
        "Click Save| and |go back",
        "Click Profile| and |log out",
        "Click Edit| and |change the name",
        "Click Yes|, |click Save",
        "Press Enter| and |save",
        "Save| and |log out",
        "Set the count to 3|. |Archive the order",
        "Go to page 2|. |Head for the till",
        "Open the cart|. |3 items should be listed",
        "Invite Acme Corp|. |The list should show it",
        "Invite Ada|. |Bob leaves",
        "open settings|. |change the name|. |the page should say so",
        "Click Forgot password|? Then |type {email} into Email",
        "Öffne die Liste|. |Lösche den Eintrag",
    ]);
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn lists_and_brackets_split_without_a_panic(
        aim in "([12][.)] |[ \n(),.:„“é]|then |and |If |cannot |Click Save|Otherwise ){0,16}",
    ) {
        prop_assert!(split(&aim).iter().all(|part| aim.contains(part.as_str())));
    }
}
