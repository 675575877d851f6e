//! Records what a page's text has added to the inverter, so that a later build can add the same
//! without reading the text. Anchor text is not part of it, as it changes with other pages.

use super::known::TermForm;
use super::{BestMention, Inverter, PerField};
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// What a term had gathered before the current page.
pub struct TermSnapshot {
    pub list: usize,
    pub word_probability: u64,
    pub form_counts: Vec<u64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct FormCount<'a> {
    /// Empty if the form is the term's key.
    #[serde(borrow)]
    text: &'a Bytes,
    count: u64,
}

/// One term on one page.
#[derive(Serialize, Deserialize)]
pub struct Recorded<'a> {
    #[serde(borrow)]
    key: &'a Bytes,
    /// The form that leads the vote, and then the others.
    form: FormCount<'a>,
    other_forms: Vec<FormCount<'a>>,
    word_probability: u64,
    /// As bits with their bytes swapped, which makes round numbers short.
    frequencies: PerField<u32>,
    best: BestMention,
    positions: &'a Bytes,
}

impl Inverter<'_> {
    /// Call it before the first token of a page.
    pub fn start_recording(&mut self) {
        self.snapshots = Some(Vec::new());
    }

    pub fn stop_recording(&mut self) -> Vec<Recorded<'_>> {
        let snapshots = self.snapshots.take().unwrap_or_default();
        let recorded = self.page.iter().zip(snapshots).map(|(here, before)| {
            let term = &self.terms[here.term];
            let form = |index: usize| {
                let (form, count) = &term.forms[index];
                FormCount {
                    text: Bytes::new(if *form == term.key { b"" } else { form.as_bytes() }),
                    count: count - before.form_counts.get(index).unwrap_or(&0),
                }
            };
            let others = (0..term.forms.len()).filter(|&index| index != usize::from(here.form)).map(form);
            Recorded {
                key: Bytes::new(term.key.as_bytes()),
                form: form(here.form.into()),
                other_forms: others.filter(|form| form.count > 0).collect(),
                word_probability: term.word_probability - before.word_probability,
                frequencies: here.frequencies.map(|frequency| frequency.to_bits().swap_bytes()),
                best: here.best,
                positions: Bytes::new(&term.list[before.list..]),
            }
        });
        recorded.collect()
    }

    /// The term of a recorded form, and the form's index in it. `hash` is of both.
    #[inline]
    fn look_up(&mut self, hash: u64, key: &[u8], form: &[u8]) -> (usize, u8) {
        let TermForm { term, form: index, .. } = self.replayed.get(&hash).copied().unwrap_or_else(|| {
            let term = self.term_of(&String::from_utf8_lossy(key));
            let form = String::from_utf8_lossy(if form.is_empty() { key } else { form });
            let found = TermForm { term: term as u32, form: self.form_of(term, &form), has_variants: false };
            self.replayed.insert(hash, found);
            self.bytes += 50;
            found
        });
        (term as usize, index)
    }

    /// Stands in for the tokens of a page's text.
    pub fn replay(&mut self, recorded: &[Recorded]) {
        let hash = |key: &[u8], form: &[u8]| xxh3_64_with_seed(form, xxh3_64(key));
        // Each step misses the processor's cache. In short loops of their own, the misses overlap.
        let hashes: Vec<u64> = recorded.iter().map(|term| hash(term.key, term.form.text)).collect();
        let found: Vec<_> =
            recorded.iter().zip(hashes).map(|(term, hash)| self.look_up(hash, term.key, term.form.text)).collect();
        for (recorded, &(index, form)) in recorded.iter().zip(&found) {
            self.terms[index].forms[usize::from(form)].1 += recorded.form.count;
        }
        for (recorded, (index, form)) in recorded.iter().zip(found) {
            for &FormCount { text: other, count } in &recorded.other_forms {
                let (_, other) = self.look_up(hash(recorded.key, other), recorded.key, other);
                self.terms[index].forms[usize::from(other)].1 += count;
            }
            let (term, here) = self.on_page(index);
            term.word_probability += recorded.word_probability;
            term.list.extend_from_slice(recorded.positions);
            here.frequencies = std::array::from_fn(|field| f32::from_bits(recorded.frequencies[field].swap_bytes()));
            (here.form, here.best) = (form, recorded.best);
            self.bytes += recorded.positions.len();
        }
    }
}
