//! The words that a clause is known to begin with.

/// Words that begin a new clause after a comma or "and".
const STRONG_VERBS: &str = "add attach change check choose clear click confirm create delete drag \
    enter expect fill go hover invite log open pick press remove rename save scroll search select \
    set sign submit switch tick turn type uncheck untick upload verify";
/// These do so only after a comma: they are too common in labels such as "Save and continue".
const WEAK_VERBS: &str = "accept apply buy cancel close continue dismiss edit find make move pay \
    place put return see send update visit wait";
/// These begin no clause, but show that a sentence or a button's label is an order.
const OTHER_VERBS: &str = "agree append approve assert checkout commit copy ctrl deploy double \
    download ensure finish get give head hit leave login logout look navigate proceed publish \
    refresh register reload review right shift start take tap try use";
/// Verbs that say nothing without an object.
const TRANSITIVE_VERBS: &str = "add attach change check choose clear click copy create delete \
    drag edit enter fill find invite move open pick press remove rename select set tick type \
    upload view";
const LEAD_INS: &str = "after as at before for from if in inside on once to under using when \
    while with within without";

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn is_strong_verb(word: &str) -> bool {
    is_listed(STRONG_VERBS, word)
}

pub fn is_verb(word: &str) -> bool {
    is_strong_verb(word) || is_listed(WEAK_VERBS, word)
}

/// In any letter case.
pub fn is_any_verb(word: &str) -> bool {
    let word = word.to_lowercase();
    is_verb(&word) || is_listed(OTHER_VERBS, &word)
}

/// In any letter case.
pub fn needs_object(word: &str) -> bool {
    is_listed(TRANSITIVE_VERBS, &word.to_lowercase())
}

pub fn is_lead_in(word: &str) -> bool {
    is_listed(LEAD_INS, word)
}

pub fn first_word(text: &str) -> &str {
    let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '{';
    text.split(ends_word).next().unwrap_or_default()
}
