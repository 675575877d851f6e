//! Encodes the two sections of the table of related terms.

use super::site_words::Target;
use crate::indexer::encode::Term;
use crate::indexer::{Blocks, keyed};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_core::bundle::lexicon::{TermRow, seal_list};
use findling_core::bundle::postings::{self, Posting};
use findling_core::bundle::{related, table};
use rayon::prelude::*;

const LEAF_BYTES: usize = 1800;

pub fn buckets(buckets: Vec<Vec<u8>>, spool: &Spool) -> Result<Blocks> {
    let numbered = (0u32..).map(u32::to_be_bytes).zip(buckets);
    let (keys, blocks): (Vec<_>, Vec<_>) = numbered.map(|(key, bits)| (key.to_vec(), seal_list(&key, &bits))).unzip();
    keyed(keys, &blocks, spool)
}

/// Puts the targets into leaves, about in this `order`. Also gives each target's number.
pub fn terms(targets: &[Target], order: &[usize], terms: &[Term], spool: &Spool) -> Result<(Blocks, Vec<u32>)> {
    let (mut leaves, mut open, mut size) = (Vec::new(), Vec::new(), 0);
    for &index in order {
        let row = row(&targets[index], terms, spool)?;
        // A long list gets a leaf of its own, so that its neighbours stay cheap.
        if row.size() > LEAF_BYTES / 2 {
            leaves.push(vec![(row, index)]);
            continue;
        }
        size += row.size();
        open.push((row, index));
        if size >= LEAF_BYTES {
            leaves.push(std::mem::take(&mut open));
            size = 0;
        }
    }
    leaves.extend((!open.is_empty()).then_some(open));

    let (mut numbers, mut next, mut keyed_rows) = (vec![0; targets.len()], 0, Vec::new());
    for mut leaf in leaves {
        leaf.sort_by(|a, b| a.0.key.cmp(&b.0.key));
        let key = related::leaf_key(next).to_vec();
        for (_, index) in &leaf {
            (numbers[*index], next) = (next, next + 1);
        }
        keyed_rows.push((key, Vec::from_iter(leaf.into_iter().map(|(row, _)| row))));
    }
    let blocks: Vec<_> = keyed_rows.par_iter().map(|(key, rows)| table::seal_leaf(key, rows)).collect();
    Ok((keyed(keyed_rows.into_iter().map(|(key, _)| key), &blocks, spool)?, numbers))
}

fn row(target: &Target, terms: &[Term], spool: &Spool) -> Result<table::Row> {
    let first = &terms[target.terms[0]];
    let first_list = spool.get(&first.postings)?;
    if target.terms.len() == 1 {
        let forms = if first.spellings.is_empty() { &first.forms } else { &first.spellings };
        return Ok(TermRow { key: &first.key, forms, postings: &first_list, ..TermRow::default() }.encode());
    }
    // A page that has all pairs of a Chinese word nearly always has the word, and as often as its rarest pair.
    let mut list = postings::read(&first_list);
    for &pair in &target.terms[1..] {
        let others = postings::read(&spool.get(&terms[pair].postings)?);
        list.retain_mut(|posting| {
            let other = others.binary_search_by_key(&posting.page, |other| other.page).map(|at| others[at]);
            other.map(|other: Posting| *posting = if other.weight < posting.weight { other } else { *posting }).is_ok()
        });
    }
    let forms: Vec<String> = target.terms.iter().map(|&pair| terms[pair].key.clone()).collect();
    Ok(TermRow { key: &target.key, forms: &forms, postings: &postings::write(&list), ..TermRow::default() }.encode())
}
