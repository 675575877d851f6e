//! Tokens, forms and stems.

use findling_core::text::{Analyzer, Kind, Language, stem, tokenize};
use proptest::prelude::*;

/// The form of each token, with its position after an `@`.
fn forms(text: &str) -> String {
    let (mut tokens, mut form) = (Vec::new(), String::new());
    tokenize(text, &mut tokens);
    let shown = tokens.iter().map(|token| {
        Analyzer::default().fold(token.text(text), &mut form);
        format!("{form}@{}", token.position)
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[test]
fn identifiers_are_whole_and_in_parts_at_one_position() {
    assert_eq!(forms("a maxDelay b"), "a@0 max@1 delay@1 maxdelay@1 b@2");
    assert_eq!(forms("XMLParser __init__"), "xml@0 parser@0 xmlparser@0 init@1 __init__@1");
    assert_eq!(forms("URLs IPv6 utf8 Base64Encoder"), "urls@0 ipv6@1 utf8@2 base64@3 encoder@3 base64encoder@3");
    assert_eq!(forms("C++ c# C notepad++ a++b"), "c++@0 c#@1 c@2 notepad@3 notepad++@3 a@4 b@5");
}

#[test]
fn joined_words_are_also_one_token() {
    assert_eq!(forms("std::io"), "std@0 io@1 std.io@0");
    assert_eq!(forms("--dry-run"), "dry@0 run@1 dryrun@0");
    assert_eq!(forms("lib-1.2"), "lib@0 1@1 lib1@0 2@2 1.2@1");
    assert_eq!(forms("1-2 ends."), "1@0 2@1 1-2@0 ends@2");
    assert_eq!(forms("Zoë’s l'eau"), "zoe@0 l@1 eau@2 leau@1");
}

#[test]
fn unspaced_scripts_give_characters_and_pairs() {
    assert_eq!(forms("用Go写 书，好"), "用@0 go@1 写@2 书@3 写书@2 好@4");
    assert_eq!(forms("ｶが"), "カ@0 カ\u{3099}@1 カカ\u{3099}@0");
}

#[test]
fn folding_drops_what_readers_do_not_type() {
    assert_eq!(
        forms("Ёлка за\u{301}мок мой Straße ﬁn Ｐｙ３ note²"),
        "елка@0 замок@1 мой@2 strasse@3 fin@4 py3@5 note@6"
    );
}

#[test]
fn the_script_and_the_page_pick_the_stemmer() {
    let stem = |word, form, lang| stem(word, form, Language::of_page(lang));
    assert_eq!(stem("running", "running", "zh-cn"), "run");
    assert_eq!(stem("таблицами", "таблицами", "de"), "таблиц");
    assert_eq!(stem("Häusern", "hausern", "de-at"), "haus");
    assert_eq!(stem("mangées", "mangees", "fr"), "mang");
    assert_eq!(stem("max_retries", "max_retries", "en"), "max_retries");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn tokens_lie_in_order_within_any_text(text in "([aAя1_中あ .:'’+#s\u{301}-]|\\PC){0,30}") {
        let mut tokens = Vec::new();
        let (positions, slots) = tokenize(&text, &mut tokens);
        prop_assert!(tokens.is_sorted_by_key(|token| token.end));
        for token in &tokens {
            prop_assert!(!token.text(&text).is_empty() && token.position < positions);
            prop_assert!(token.slots > 0 && token.slot + token.slots <= slots);
            prop_assert!(token.slots == 1 || !matches!(token.kind, Kind::Word | Kind::Part | Kind::Char));
        }
    }
}
