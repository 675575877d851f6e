//! Resolves the links between the pages.

use super::Page;
use super::boilerplate::Boilerplate;
use super::locator::Locator;
use crate::extract::Link;
use crate::spool::Spool;
use anyhow::Result;
use foldhash::HashMap;
use rayon::prelude::*;

const PAGES_PER_BATCH: usize = 1024;

pub struct Graph {
    /// For each page, the other pages that it links to, once each.
    pub targets: Vec<Box<[u32]>>,
    pub anchor_texts: Vec<Vec<(Box<str>, u32)>>,
}

impl Graph {
    pub fn read(pages: &[Page], locator: &Locator, boilerplate: &Boilerplate, spool: &Spool) -> Result<Self> {
        let resolve = |(number, page): (usize, &Page)| {
            let (mut targets, mut texts) = (Vec::new(), Vec::new());
            for link in spool.load::<Vec<Link>>(&page.links)? {
                let Some(target) = locator.find(&link.target).filter(|&target| target as usize != number) else {
                    continue;
                };
                targets.push(target);
                // "Next" and "Home" say nothing about their target.
                let telling =
                    link.texts.into_iter().filter(|(_, paragraph)| !boilerplate.is_template(page, *paragraph));
                texts.extend(telling.map(|(text, _)| (target, text)));
            }
            targets.sort_unstable();
            targets.dedup();
            Ok((targets.into_boxed_slice(), texts))
        };

        let mut targets = Vec::with_capacity(pages.len());
        let mut uses: HashMap<(u32, String), u32> = HashMap::default();
        for batch in pages.chunks(PAGES_PER_BATCH) {
            let numbers = targets.len()..targets.len() + batch.len();
            for (linked, texts) in numbers.into_par_iter().zip(batch).map(resolve).collect::<Result<Vec<_>>>()? {
                targets.push(linked);
                texts.into_iter().for_each(|text| *uses.entry(text).or_default() += 1);
            }
        }
        let mut anchor_texts = vec![Vec::new(); pages.len()];
        uses.into_iter()
            .for_each(|((target, text), count)| anchor_texts[target as usize].push((text.into_boxed_str(), count)));
        anchor_texts.par_iter_mut().for_each(|texts| texts.sort_unstable());
        Ok(Self { targets, anchor_texts })
    }
}
