//! Which pages are results for the text of a query.

use super::task::{Predicate, Score};
use crate::bundle::postings::BestField;
use crate::search::query::{Clause, Lookup, Phrase, Plan, Subject};
use crate::search::scoring::{ClauseWeight, QueryWeight, ScoredPage};
use crate::search::topk::Threshold;
use crate::text::Kind;

pub(super) fn terms_of(lookup: &Lookup) -> Vec<String> {
    lookup.weighted_terms().into_iter().map(|(term, _)| term).collect()
}

/// `words` in their order in the query, each with its position there.
pub(super) fn in_a_row<'a>(words: impl IntoIterator<Item = (u32, &'a Lookup)>, in_title: bool) -> Predicate {
    Predicate::Phrase {
        words: words.into_iter().map(|(position, word)| (position, terms_of(word))).collect(),
        in_title,
    }
}

pub(super) fn has_phrase(phrase: &Phrase) -> Predicate {
    let has_word = |word: &Lookup| match phrase.in_title {
        true => Predicate::InLine { field: BestField::Title, terms: terms_of(word), max_ratio: u8::MAX },
        false => Predicate::Terms(terms_of(word)),
    };
    let whole = match &phrase.tokens[..] {
        [] => None,
        [word] => Some(has_word(word)),
        words => Some(in_a_row(words.iter().map(|word| (word.token.position, word)), phrase.in_title)),
    };
    let as_parts = || Predicate::All(phrase.tokens.iter().map(|word| Predicate::Unplaced(terms_of(word))).collect());
    let others = phrase.joined.iter().map(has_word).chain(phrase.may_be_in_identifier.then(as_parts));
    Predicate::any(whole.into_iter().chain(others))
}

fn has_clause(clause: &Clause) -> Predicate {
    match &clause.subject {
        Subject::AnyOf(phrases) | Subject::Equivalents(phrases) => Predicate::any(phrases.iter().map(has_phrase)),
        _ => Predicate::any(clause.lookups().into_iter().map(|word| Predicate::Terms(terms_of(word)))),
    }
}

/// The sum of the page's weights, as [`Lookup::matches`] and [`Phrase::matches`] give them, times those of the query.
pub(super) fn similarity(query: &QueryWeight) -> Score {
    let of_word = |word: &Lookup, weight: f32| {
        Score::Max(word.weighted_terms().into_iter().map(|(term, factor)| Score::Term(term, weight * factor)).collect())
    };
    let of_phrase = |phrase: &Phrase, weight: f32| {
        let mean =
            Score::Sum(phrase.tokens.iter().map(|word| of_word(word, weight / phrase.tokens.len() as f32)).collect());
        let best = Score::Max(phrase.joined.iter().map(|word| of_word(word, weight)).chain([mean]).collect());
        Score::If(has_phrase(phrase), best.into())
    };
    let parts = query.clauses.iter().map(|item| match &item.clause.subject {
        Subject::AnyOf(phrases) | Subject::Equivalents(phrases) => {
            Score::Max(phrases.iter().map(|phrase| of_phrase(phrase, item.weight)).collect())
        }
        _ => Score::Max(item.clause.lookups().into_iter().map(|word| of_word(word, item.weight)).collect()),
    });
    Score::Sum(parts.collect())
}

/// What phrases, `title:` and exclusions demand.
pub(super) fn restrictions(plan: &Plan) -> Predicate {
    let any = |phrases: &Vec<Phrase>| Predicate::any(phrases.iter().map(has_phrase));
    Predicate::All(plan.required.iter().map(any).chain([any(&plan.excluded).inverse()]).collect())
}

fn has_any(query: &QueryWeight, is_wanted: impl Fn(&Clause) -> bool) -> Predicate {
    Predicate::any(query.clauses.iter().map(|item| item.clause).filter(|clause| is_wanted(clause)).map(has_clause))
}

pub(super) fn covers_slot(query: &QueryWeight, slot: usize) -> Predicate {
    has_any(query, |clause| clause.slots.contains(&slot))
}

/// See [`ScoredPage::is_complete`].
pub(super) fn is_complete(query: &QueryWeight) -> Predicate {
    let mut needs = vec![has_any(query, |clause| !clause.is_stop_word)];
    let wholes = query.clauses.iter().map(|item| item.clause).filter(|clause| clause.is_needed_whole());
    let wholes: Vec<&Clause> = wholes.collect();
    let are_one_run = |a: &&Clause, b: &&Clause| {
        (a.kind, b.kind) == (Kind::Pair, Kind::Pair) && a.position.map(|position| position + 1) == b.position
    };
    needs.extend(wholes.chunk_by(are_one_run).map(|run| match run {
        [clause] => has_clause(clause),
        pairs => in_a_row(pairs.iter().filter_map(|pair| pair.position.zip(pair.token())), false),
    }));
    let is_open = |slot: &usize| query.slots[*slot].is_needed && !wholes.iter().any(|it| it.slots.contains(slot));
    let directly = |slot| has_any(query, |clause| clause.slots.contains(&slot) && !clause.is_equivalent());
    needs.extend((0..query.slots.len()).filter(is_open).map(directly));
    Predicate::All(needs)
}

/// The partial matches that `threshold` admits.
pub(super) fn is_admitted(query: &QueryWeight, threshold: &Threshold) -> Predicate {
    let lets_in = |item: &&ClauseWeight| {
        let (by_glossary, has_only_pieces) = (item.clause.is_equivalent(), item.is_piece);
        let page = ScoredPage { coverage: 1.0, by_glossary, has_only_pieces, ..ScoredPage::default() };
        !item.clause.is_stop_word && threshold.admit(&page).is_some()
    };
    let reason = Predicate::any(query.clauses.iter().filter(lets_in).map(|item| has_clause(item.clause)));
    // A slot counts for what the best clause on the page covers of it. So each better one adds the difference.
    let steps = |slot: usize| {
        let mut over: Vec<&ClauseWeight> = query.clauses.iter().filter(|it| it.clause.slots.contains(&slot)).collect();
        over.sort_by(|a, b| a.covers.total_cmp(&b.covers));
        let step = |at: usize| {
            let gain = over[at].covers - at.checked_sub(1).map_or(0.0, |before| over[before].covers);
            let has_better = || Predicate::any(over[at..].iter().map(|item| has_clause(item.clause)));
            (gain > 0.0).then(|| (has_better(), gain * query.slots[slot].share))
        };
        Vec::from_iter((0..over.len()).filter_map(step))
    };
    let slots = 0..query.slots.len();
    let enough = match query.has_two_halves() {
        true => Predicate::All(slots.map(|slot| covers_slot(query, slot)).collect()),
        false => Predicate::Covers { parts: slots.flat_map(steps).collect(), least: threshold.min_partial_coverage() },
    };
    Predicate::All(vec![reason, enough])
}
