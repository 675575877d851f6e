//! Files a text of the owner's under its stems, so that a query finds it in any word form.

use crate::indexer::word_lists::{Relation, related};
use findling_core::bundle::keys;
use findling_core::search::is_glossary_unit;
use findling_core::text::{Analyzer, Language, stem, tokenize};
use itertools::Itertools;
use std::collections::BTreeSet;

/// Of one text in one language. Each word with irregular forms multiplies them.
const MAX_KEYS: usize = 64;

/// The keys of this `kind`: the stems with spaces between, by each of the site's stemmers. None if the text has no word.
pub fn of(kind: u8, text: &str, analyzer: &Analyzer) -> BTreeSet<Vec<u8>> {
    let mut tokens = Vec::new();
    tokenize(text, &mut tokens);
    tokens.retain(|token| is_glossary_unit(token.kind));
    let mut all = BTreeSet::new();
    for &language in analyzer.languages.iter().filter(|_| !tokens.is_empty()) {
        let choices = tokens.iter().map(|token| stems_of_word(token.text(text), language, analyzer));
        let spellings = choices.multi_cartesian_product().take(MAX_KEYS);
        all.extend(spellings.map(|stems| keys::key(kind, stems.join(" ").as_bytes())));
    }
    all
}

/// Its own stem comes first, and then those of its irregular forms: `mouse` gives that of `mice` too.
fn stems_of_word(word: &str, language: Language, analyzer: &Analyzer) -> Vec<String> {
    let mut form = String::new();
    analyzer.fold(word, &mut form);
    let mut stems = vec![stem(word, &form, language)];
    if language == Language::DEFAULT {
        stems.extend(related(&form, Relation::Lemma));
        let forms = stems.iter().flat_map(|lemma| related(lemma, Relation::Form));
        // `left` is no sure form of `leave`.
        let sure = forms.filter(|form| !related(form, Relation::Lemma).is_empty());
        stems.extend(Vec::from_iter(sure.map(|form| stem(&form, &form, language))));
    }
    stems.into_iter().unique().collect()
}
