//! The engine against `docs/ranking.md`, worked out the slow way on random sites.

use crate::support::{Site, word, zipf};
use std::collections::HashSet;

/// Stored weights are rounded, a prefix's twice.
const TOLERANCE: f64 = 0.04;

struct Page {
    title: Vec<String>,
    heading: Vec<String>,
    text: Vec<String>,
    link: usize,
}

/// A page's weight for a word, and how much of its title and of its heading the word is.
#[derive(Clone, Copy)]
struct Held(f64, f64, f64);

struct Naive {
    pages: Vec<Page>,
    priors: Vec<f64>,
    /// For the title, the heading and the body: each page's pivoted norm.
    norms: [Vec<f64>; 3],
    mean_body_norm: f64,
}

impl Page {
    /// Its words with their positions. One position stays free between paragraphs, and two after the title.
    fn positions(&self) -> impl Iterator<Item = (usize, &String)> {
        let after_title = self.title.len() + 2;
        (0..)
            .zip(&self.title)
            .chain((after_title..).zip(&self.heading))
            .chain((after_title + self.heading.len() + 1..).zip(&self.text))
    }

    fn field(&self, field: usize) -> Vec<&String> {
        match field {
            0 => self.title.iter().collect(),
            1 => self.heading.iter().collect(),
            _ => self.heading.iter().chain(&self.text).collect(),
        }
    }

    fn damped(&self, field: usize, word: &str) -> f64 {
        let count = self.field(field).iter().filter(|other| **other == word).count() as f64;
        if count > 0.0 { 1.0 + count.ln() } else { 0.0 }
    }

    fn closeness(&self, first: &str, second: &str) -> f64 {
        let of =
            |word: &str| self.positions().filter(|(_, other)| *other == word).map(|(at, _)| at).collect::<Vec<_>>();
        let misses =
            of(first).into_iter().filter_map(|at| of(second).into_iter().map(|other| other.abs_diff(at + 1)).min());
        let sum: f64 = misses.map(|miss| if miss == 0 { 1.0 } else { 1.0 / (1.5 + 0.05 * (miss * miss) as f64) }).sum();
        sum / (sum + 0.7)
    }
}

impl Naive {
    fn new(pages: Vec<Page>) -> Self {
        let count = pages.len() as f64;
        let mut ranks = vec![1.0 / count; pages.len()];
        for _ in 0..100 {
            let old = std::mem::replace(&mut ranks, vec![0.15 / count; pages.len()]);
            pages.iter().zip(old).for_each(|(page, rank)| ranks[page.link] += 0.85 * rank);
        }
        let norms = [0, 1, 2].map(|field| {
            let norm = |page: &Page| {
                HashSet::<&String>::from_iter(page.field(field))
                    .iter()
                    .map(|word| page.damped(field, word).powi(2))
                    .sum::<f64>()
                    .sqrt()
            };
            pages.iter().map(norm).collect::<Vec<_>>()
        });
        let mean = |field: usize| norms[field].iter().sum::<f64>() / count;
        let pivoted = |(field, slope): (usize, f64)| {
            norms[field].iter().map(|norm| 1.0 - slope + slope * norm / mean(field)).collect()
        };
        let priors = ranks.iter().map(|rank| (count * rank).powf(0.08)).collect();
        Self { priors, norms: [(0, 0.25), (1, 0.4), (2, 0.4)].map(pivoted), mean_body_norm: mean(2), pages }
    }

    fn held(&self, number: usize, word: &str) -> Option<Held> {
        let page = &self.pages[number];
        let sum: f64 = [1.3, 0.5, 1.0]
            .iter()
            .enumerate()
            .map(|(field, weight)| weight * page.damped(field, word) / self.norms[field][number])
            .sum();
        let share =
            |line: &[String]| if line.iter().any(|other| other == word) { 1.0 / line.len() as f64 } else { 0.0 };
        let heading = if share(&page.title) > 0.0 { 0.0 } else { share(&page.heading) };
        (sum > 0.0).then(|| Held(sum.powf(0.85) * self.priors[number], share(&page.title), heading))
    }

    /// A page counts with its best word that starts so.
    fn held_prefix(&self, number: usize, prefix: &str) -> Option<Held> {
        let words = self.pages[number].positions().map(|(_, word)| word).filter(|word| word.starts_with(prefix));
        let discounted = words.filter_map(|word| {
            let Held(weight, title, heading) = self.held(number, word)?;
            Some(Held(weight * (0.5 + 0.5 / (1.0 + (word.len() - prefix.len()) as f64 / 4.0)), title, heading))
        });
        discounted.max_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// Each result's page and score. `held` is, for each word, what each page has of it.
    fn search(&self, words: &[String], held: &[Vec<Option<Held>>]) -> Vec<(usize, f64)> {
        let idf = |pages: &Vec<Option<Held>>| {
            (0.5 + (pages.len() as f64 + 1.0) / (pages.iter().flatten().count() as f64 + 0.5)).ln()
        };
        let idfs: Vec<f64> = held.iter().map(idf).collect();
        let (total, norm) = (idfs.iter().sum::<f64>(), idfs.iter().map(|idf| idf * idf).sum::<f64>().sqrt());
        let mut scored = Vec::new();
        for (number, page) in self.pages.iter().enumerate() {
            let own: Vec<(f64, Held)> =
                idfs.iter().zip(held).filter_map(|(&idf, pages)| Some((idf, pages[number]?))).collect();
            let cosine = own.iter().map(|(idf, held)| idf * held.0).sum::<f64>() / norm / self.mean_body_norm;
            let coverage = own.iter().map(|(idf, _)| idf / total).sum::<f64>();
            let exactness = |share: fn(&Held) -> f64| {
                let in_line = own.iter().filter(|(_, held)| share(held) > 0.0).map(|(idf, _)| idf / total).sum::<f64>();
                own.iter().map(|(_, held)| share(held)).sum::<f64>().min(1.0) * in_line * in_line
            };
            let title =
                Some(exactness(|held| held.1)).map(|exact| if exact > 0.96 { 4.0 * exact } else { exact }).unwrap();
            let proximity =
                words.windows(2).map(|pair| page.closeness(&pair[0], &pair[1]) / (words.len() - 1) as f64).sum::<f64>();
            let boosts = coverage.powf(0.7)
                * (1.0 + 0.8 * title)
                * (1.0 + 0.4 * exactness(|held| held.2))
                * (1.0 + 0.5 * proximity);
            scored.push((number, cosine * boosts, coverage, own.len() == words.len()));
        }
        let scores = |complete: bool| scored.iter().filter(move |entry| entry.3 == complete).map(|entry| entry.1);
        let partial = if scores(true).count() > 2 {
            1.0
        } else {
            (0.99 * scores(true).fold(f64::MAX, f64::min) / scores(false).fold(0.0, f64::max)).min(1.0)
        };
        let best = scored.iter().map(|entry| entry.2).fold(0.0, f64::max);
        let enough = (best * if scores(true).count() > 0 { 0.42 } else { 0.2 }).max(0.2);
        let results = scored.iter().filter(|entry| entry.2 >= enough);
        results
            .map(|&(number, score, _, is_complete)| (number, if is_complete { score } else { score * partial }))
            .collect()
    }
}

fn assert_same(site: &Site, query: &str, mut expected: Vec<(usize, f64)>) {
    let results = site.search(query);
    assert_eq!(results["total"], expected.len(), "{query}");
    expected.sort_by(|a, b| b.1.total_cmp(&a.1));
    let hits = results["hits"].as_array().unwrap();
    assert_eq!(hits.len(), expected.len().min(10));
    for (hit, &(_, score_at_this_place)) in hits.iter().zip(&expected) {
        let number: usize = hit["url"].as_str().unwrap()[2..].split('.').next().unwrap().parse().unwrap();
        let own_score = expected.iter().find(|entry| entry.0 == number).unwrap().1;
        for naive in [own_score, score_at_this_place] {
            assert!((hit["score"].as_f64().unwrap() / naive - 1.0).abs() < TOLERANCE, "{query}: {hit} against {naive}");
        }
    }
}

#[test]
fn the_top_ten_are_those_of_a_naive_scorer() {
    for (seed, count) in [(1, 12), (2, 80), (3, 1200)] {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pages = Vec::new();
        for number in 0..count {
            let mut words =
                |most: usize| (0..random.usize(1..=most)).map(|_| word(zipf(&mut random, 4000))).collect::<Vec<_>>();
            let (title, heading, text) = (words(4), words(3), words(160));
            pages.push(Page {
                title,
                heading,
                text,
                link: Some(zipf(&mut random, count)).filter(|&link| link != number).unwrap_or((number + 1) % count),
            });
        }
        let html = |page: &Page| {
            format!(
                "<title>{}</title><main><h2>{}</h2><p>{}</main><a href=p{}.html>→</a>",
                page.title.join(" "),
                page.heading.join(" "),
                page.text.join(" "),
                page.link
            )
        };
        let site = Site::of(pages.iter().enumerate().map(|(number, page)| (format!("p{number}"), html(page))));
        let naive = Naive::new(pages);

        for round in 0..18 {
            let source = &naive.pages[random.usize(..count)];
            let mut words: Vec<String> = source
                .positions()
                .map(|(_, word)| word.clone())
                .skip(if round % 2 == 0 { 0 } else { source.text.len() / 2 })
                .take(1 + round % 3)
                .collect();
            words.dedup();
            let held: Vec<Vec<_>> =
                words.iter().map(|word| (0..count).map(|page| naive.held(page, word)).collect()).collect();
            assert_same(&site, &format!("{} ", words.join(" ")), naive.search(&words, &held));
        }
        // On the largest site the shortest of these are wide, and come merged from the builder.
        for prefix in ["b", "ba", "dab", "gabab"] {
            let held = (0..count).map(|page| naive.held_prefix(page, prefix)).collect();
            assert_same(&site, prefix, naive.search(&[prefix.into()], &[held]));
        }
        assert_eq!(site.succeed(&["inspect", "site"]).stdout.contains(" 0 B  merged prefixes"), count < 1000);
    }
}
