use super::play::{fails, passes};
use crate::aim::instruction::Extent;
use crate::aim::purpose::Subject;
use crate::decider::literal::expect::of_page;
use crate::page::fixture::page;

const SAVE: &str = "Click Save, then expect \"Saved\"";

/// A page with a Save button and `before`, which gains `news` on the click.
fn saving(before: &str, news: &str) -> [String; 2] {
    let page = format!("button Save\n{before}");
    [page.clone(), format!("{page}\n{news}")]
}

#[track_caller]
fn saves(before: &str, news: &str) {
    passes(SAVE, &saving(before, news).each_ref().map(String::as_str));
}

#[track_caller]
fn does_not_save(before: &str, news: &str, why: &str) {
    fails(
        SAVE,
        &saving(before, news).each_ref().map(String::as_str),
        why,
    );
}

#[test]
fn an_amount_is_expected_whole() {
    fails(
        "Expect \"Total $100\"",
        &["text Total $100,000"],
        "does not show",
    );
    passes("Expect \"Total $100\"", &["text Total $100, with tax"]);
}

#[test]
fn a_label_that_was_there_before_the_action_does_not_count() {
    for label in [
        "navigation\n  link Saved searches",
        "link Saved",
        "button Saved (3)",
        "columnheader\n  text Saved",
        "heading Saved Searches",
        "text Saved items will appear here",
        "text Saved\ntextbox",
    ] {
        does_not_save(label, "", "was there before");
        saves(label, "text Saved");
    }
    let counted = [
        "button Save\nlink Saved searches 3",
        "link Saved searches 4",
    ];
    fails(SAVE, &counted, "names something else");
}

#[test]
fn without_an_action_a_label_counts_unless_it_names_something_else() {
    passes("Expect \"Sign out\"", &["navigation\n  link Sign out"]);
    passes("Expect \"Blue mug\"", &["link Blue mug $12 In stock"]);
    for label in [
        "link Saved searches",
        "navigation\n  link Saved searches and alerts",
    ] {
        fails("Expect \"Saved\"", &[label], "names something else");
    }
}

#[test]
fn content_counts_though_the_action_left_it_alone() {
    for (text, content) in [
        ("Settings", "heading Settings"),
        ("$100", "text Total: $100"),
        ("Ada King", "row\n  link Ada King"),
        ("{name}", "link {name}"),
    ] {
        let aim = format!("Click Cancel, then expect \"{text}\"");
        passes(&aim, &[&format!("button Cancel\n{content}")]);
    }
}

#[test]
fn a_label_that_the_action_brought_counts_also_after_a_reload() {
    let pages = ["button Save", "button Saved"];
    passes(SAVE, &pages);
    passes("Click Save, then reload, then expect \"Saved\"", &pages);
}

#[test]
fn a_toast_that_simply_faded_counts() {
    saves("", "~ Saved");
    saves("link Saved searches", "~ Saved");
    saves("", "~ Saving…\n~ Saved\n~ Your changes are live");
    saves("", "~ 3 notes\n~ Saved\ntext 3 notes");
    saves("", "~ Saved\n~ Milk\nlistitem\n  text Milk");
    saves("alert\n  text An older error", "~ Saved");
    passes(
        SAVE,
        &["button Save", "! Saved", "~ Saved\n~ Next\ntext Next"],
    );
}

#[test]
fn a_toast_that_was_taken_back_does_not() {
    for news in [
        "~ Saved\n~ Could not save\ntext Could not save",
        "~ Saved\n~ Fehler beim Speichern\ntext Fehler beim Speichern",
        "~ Saved\n~ Save failed",
        "~ Save failed\n~ Saved\ntext Save failed",
        "~ Saved\nalert\n  text Fehler",
        "~ Fehler\n~ Saved\nalert\n  text Fehler",
    ] {
        does_not_save("", news, "took its place");
    }
    fails(
        SAVE,
        &["button Save", "! Saved", "~ Saved\ntext Save failed"],
        "took its place",
    );
    does_not_save(
        "text Save failed",
        "~ Saved\n~ Save failed",
        "took its place",
    );
    does_not_save("status\n  text Saved", "text Save failed", "there before");
}

#[test]
fn an_address_is_expected_whole_unless_the_aim_says_that_it_contains_it() {
    let holds = |url: &str, extent| {
        let mut page = page("text Hello");
        page.url = url.into();
        of_page(&page, Subject::Url, "/cart", extent).is_ok()
    };
    for url in ["/cart?step=2", "/cart/", "/#/cart"] {
        assert!(holds(url, Extent::Unsaid), "{url}");
    }
    for url in ["/login?next=/cart", "/cart/empty", "/cart-help"] {
        assert!(!holds(url, Extent::Unsaid), "{url}");
    }
    assert!(holds("/cart/empty", Extent::Piece));
    assert!(!holds("/cart-help", Extent::Piece));
}
