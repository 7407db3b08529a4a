use super::play::{fails, passes};

const PAGE: [&str; 1] = ["button Open\nbutton Delete\ncheckbox Gift"];

#[test]
fn nothing_is_done_of_an_aim_that_has_a_condition_or_a_negation() {
    for (aim, why) in [
        ("If the cart is empty, then click Delete", "a condition"),
        (
            "Click Open, then click Delete if it is empty",
            "a condition",
        ),
        ("Click Open. Unless it is paid, click Delete", "a condition"),
        ("Click Delete. Otherwise click Open", "a condition"),
        (
            "Click Open, then click Delete until it is empty",
            "a condition",
        ),
        ("Assuming the cart is empty. Click Delete", "a condition"),
        ("Click Open. Do not click Delete", "a negation"),
        ("Click Open and don't click Delete", "a negation"),
        (
            "Click Open, then check that Gift is not checked",
            "a negation",
        ),
        (
            "Click Open, then expect \"Error\" not to show",
            "a negation",
        ),
        (
            "Click Open, then expect no \"Error\"",
            "no explicit instruction",
        ),
        ("Click Delete, then tidy up", "no explicit instruction"),
    ] {
        assert!(fails(aim, &PAGE, why).is_empty(), "{aim}");
    }
}

#[test]
fn such_words_in_a_name_are_no_hedge() {
    let later = |control| [PAGE[0], control];
    passes("Click Open, then click Not now", &later("button Not now"));
    passes(
        "Click Open, then click \"Ask if unsure\"",
        &later("button Ask if unsure"),
    );
    passes(
        "Click Open, then expect \"not found\"",
        &later("text Page not found"),
    );
    passes(
        "Uncheck Notify me when done",
        &["checkbox Notify me when done"],
    );
    passes("Starting on the dashboard. Click Open", &PAGE);
    fails(
        "Click Open, then click Ask if unsure",
        &PAGE,
        "quote the name",
    );
}
