//! `search -text` excludes a word, but `openssl req -text` looks for a command's flag. The site's pages tell which is meant.

use super::decoder::Decoder;
use super::lookup::Lookup;
use super::matches::Matches;
use super::syntax::{Item, Query};
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::postings::BestField;
use crate::text::Kind;

/// How many positions a flag may stand after its command. Other flags and their values come between.
const MAX_DISTANCE: u32 = 16;
/// So many of the words before a flag may be its command.
const MAX_COMMAND_WORDS: usize = 4;

/// Turns each exclusion that is a flag into a word of the query.
pub(super) fn take_as_text(head: &Head, cache: &mut BlockCache, query: &mut Query) {
    for item in std::mem::take(&mut query.excluded) {
        // With its minus.
        let flag = Item { range: item.range.start.saturating_sub(1)..item.range.end, symbols: Vec::new(), ..item };
        let place = query.groups.partition_point(|group| group[0].range.start < flag.range.start);
        let mut last_token = |item: &Item, wanted: fn(&Lookup) -> bool| {
            let mut lookup = Lookup::tokens(head, &query.text, item.range.clone()).into_iter().rfind(wanted)?;
            lookup.fetch(head, cache, u32::MAX);
            Some(lookup.matches(&mut Decoder { head, cache, buckets: &[] }, true))
        };
        let uses = Some(&flag)
            .filter(|flag| !flag.is_strict())
            .and_then(|flag| last_token(flag, |lookup| lookup.token.kind == Kind::Signed));
        let is_flag = uses.filter(|uses| uses.pages() > 0).is_some_and(|uses| {
            let before = query.groups[..place].iter().rev().take(MAX_COMMAND_WORDS);
            // Not `any`, so that all words are fetched in one round trip.
            let commands = before.filter_map(|group| last_token(&group[0], |lookup| lookup.is_positional));
            commands.filter(|command| stands_with(&uses, command)).count() > 0
        });
        if is_flag { query.groups.insert(place, vec![flag]) } else { query.excluded.push(item) }
    }
}

/// Whether some page has the flag shortly after the word, or has the flag and is titled with the word, as a command's manual is.
fn stands_with(flag: &Matches, word: &Matches) -> bool {
    flag.postings.iter().any(|posting| {
        let is_title =
            word.on(posting.page).is_some_and(|word| word.best_field == BestField::Title && word.line_ratio <= 4);
        let is_near = word.occurrences_on(posting.page).iter().any(|&start| {
            flag.occurrences_on(posting.page).iter().any(|&at| start < at && at <= start.after(MAX_DISTANCE))
        });
        is_title || is_near
    })
}
