//! A second search engine, written the slow way from `docs/ranking.md` and `docs/format.md`. It shares no code with the
//! real one: it starts from the pages' words, and scores every page for every query.

use crate::support::{Site, word, zipf};
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};

/// It rounds weights as the bundle does, so what is left is the error of `f32`.
const TOLERANCE: f64 = 1e-4;
const MAX_SHORT_LIST: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ranking {
    Cosine,
    Bm25,
    Classic,
}

pub const RANKINGS: [(&str, Ranking); 3] =
    [("cosine", Ranking::Cosine), ("bm25", Ranking::Bm25), ("classic", Ranking::Classic)];

pub struct Page {
    pub title: Vec<String>,
    pub heading: Vec<String>,
    pub text: Vec<String>,
    /// The page that it links to.
    pub link: usize,
}

impl Page {
    /// Page `number` of `count`. `pick` draws the number of a word.
    pub fn random(
        number: usize,
        count: usize,
        random: &mut fastrand::Rng,
        max_text: usize,
        pick: impl Fn(&mut fastrand::Rng) -> usize,
    ) -> Self {
        let mut words = |most: usize| (0..random.usize(1..=most)).map(|_| word(pick(random))).collect::<Vec<_>>();
        let (title, heading, mut text) = (words(5), words(3), words(max_text));
        // Or it might be a copy of another.
        text.push(number.to_string());
        let link = Some(zipf(random, count)).filter(|&link| link != number).unwrap_or((number + 1) % count);
        Self { title, heading, text, link }
    }

    pub fn has_phrase(&self, words: &[&str]) -> bool {
        [&self.title, &self.heading, &self.text].iter().any(|line| line.windows(words.len()).any(|run| run == words))
    }

    /// Its words with their positions. One position stays free between paragraphs, and two after the title.
    pub fn positions(&self) -> impl Iterator<Item = (usize, &String)> {
        let after_title = self.title.len() + 2;
        (0..)
            .zip(&self.title)
            .chain((after_title..).zip(&self.heading))
            .chain((after_title + self.heading.len() + 1..).zip(&self.text))
    }

    /// How often each word is in the title, in the heading, and in the body, of which the heading is a part.
    fn frequencies(&self) -> BTreeMap<&str, [f64; 3]> {
        let mut frequencies = BTreeMap::<_, [f64; 3]>::new();
        for (field, words) in [(0, &self.title), (1, &self.heading), (2, &self.heading), (2, &self.text)] {
            words.iter().for_each(|word| frequencies.entry(word.as_str()).or_default()[field] += 1.0);
        }
        frequencies
    }

    fn closeness(&self, first: &str, second: &str, distance: usize) -> f64 {
        let of = |word| self.positions().filter(move |(_, other)| *other == word).map(|(at, _)| at);
        let slops = of(first).filter_map(|at| of(second).map(|other| other.abs_diff(at + distance)).min());
        let sum: f64 = slops.map(|slop| if slop == 0 { 1.0 } else { 1.0 / (1.5 + 0.05 * (slop * slop) as f64) }).sum();
        sum / (sum + 0.7)
    }
}

/// The names sort as the numbers do.
fn name(number: usize) -> String {
    format!("p{number:05}")
}

/// The pages as HTML. Every fiftieth has the value `rare` of the filter `tag`.
pub fn site(pages: &[Page]) -> Site {
    let site = Site::unbuilt(pages.iter().enumerate().map(|(number, page)| {
        let [title, heading, text] = [&page.title, &page.heading, &page.text].map(|words| words.join(" "));
        let (tag, link) = (if number % 50 == 0 { "rare" } else { "usual" }, name(page.link));
        let fields = format!("<meta data-findling-filter=tag:{tag}>");
        (
            name(number),
            format!("<title>{title}</title>{fields}<main><h2>{heading}</h2><p>{text}</main><a href={link}.html>→</a>"),
        )
    }));
    site.write("findling.toml", BOOSTS);
    site
}

pub const BOOSTS: &str = "[[pages]]\nmatch = '*3.html'\nboost = 4\n[[pages]]\nmatch = '*7.html'\nboost = 0.125\n";

fn boost(page: usize) -> f64 {
    match page % 10 {
        3 => 4.0,
        7 => 0.125,
        _ => 1.0,
    }
}

#[derive(Clone, Copy)]
struct Posting {
    weight: f64,
    /// How much of the title the word is. If it is not in the title, how much of the heading.
    title: f64,
    heading: f64,
    /// Whether it is in a long list, and not among the strongest postings of that.
    is_in_tail: bool,
}

impl Posting {
    fn stronger(self, other: Self) -> Self {
        let strength = |posting: &Self| (posting.weight, posting.title, posting.heading);
        if strength(&other) > strength(&self) { other } else { self }
    }
}

/// By page.
type List = BTreeMap<usize, Posting>;

/// Rounds to five bits of the fraction.
fn fine(weight: f64) -> f64 {
    let step = (weight.log2().floor() - 5.0).exp2();
    (weight / step).round() * step
}

/// Rounds down to two.
fn coarse(weight: f64) -> f64 {
    let step = (weight.log2().floor() - 2.0).exp2();
    (weight / step).floor() * step
}

/// The list as a bundle stores it.
fn stored(mut list: List) -> List {
    list.values_mut()
        .for_each(|posting| *posting = Posting { weight: fine(posting.weight), is_in_tail: false, ..*posting });
    if list.len() > MAX_SHORT_LIST {
        let mut weights: Vec<f64> = list.values().map(|posting| posting.weight).collect();
        weights.sort_by(|a, b| b.total_cmp(a));
        let cutoff = weights[(list.len() / 24).clamp(2048, 12_000)];
        for posting in list.values_mut().filter(|posting| posting.weight <= cutoff && posting.title < 0.5) {
            (posting.weight, posting.is_in_tail) = (coarse(posting.weight), true);
        }
    }
    list
}

fn union<'a>(postings: impl Iterator<Item = (&'a usize, Posting)>) -> List {
    let mut union = List::new();
    for (&page, posting) in postings {
        union.entry(page).and_modify(|known| *known = known.stronger(posting)).or_insert(posting);
    }
    union
}

/// One word of a query.
pub enum Clause<'a> {
    Word(&'a str),
    /// The last word, unfinished.
    Prefix(&'a str),
    Or(&'a str, &'a str),
}

/// A result.
#[derive(Clone, Copy)]
pub struct Scored {
    pub page: usize,
    score: f64,
    coverage: f64,
    is_complete: bool,
}

pub struct Reference<'a> {
    pages: &'a [Page],
    ranking: Ranking,
    pageranks: Vec<f64>,
    lists: HashMap<&'a str, List>,
    /// What all cosines are divided by.
    mean_body_norm: f64,
}

impl<'a> Reference<'a> {
    pub fn new(pages: &'a [Page], ranking: Ranking) -> Self {
        let count = pages.len() as f64;
        let mut pageranks = vec![1.0 / count; pages.len()];
        for _ in 0..100 {
            let old = std::mem::replace(&mut pageranks, vec![0.15 / count; pages.len()]);
            pages.iter().zip(old).for_each(|(page, rank)| pageranks[page.link] += 0.85 * rank);
        }
        let frequencies: Vec<_> = pages.iter().map(Page::frequencies).collect();
        let mut pages_with = HashMap::<&str, usize>::new();
        frequencies.iter().flat_map(BTreeMap::keys).for_each(|word| *pages_with.entry(word).or_default() += 1);

        let damped = |frequency: f64| if frequency > 0.0 { 1.0 + frequency.ln() } else { 0.0 };
        let size = |words: &BTreeMap<&str, [f64; 3]>, field: usize| match ranking {
            Ranking::Bm25 => words.values().map(|counts| counts[field]).sum(),
            _ => words.values().map(|counts| damped(counts[field]).powi(2)).sum::<f64>().sqrt(),
        };
        let means = [0, 1, 2].map(|field| frequencies.iter().map(|words| size(words, field)).sum::<f64>() / count);
        let tf_idf =
            |word: &str, counts: &[f64; 3]| (counts[0] + counts[2]) * (1.0 + count / pages_with[word] as f64).ln();

        let mut lists = HashMap::<_, List>::new();
        for (number, (page, words)) in pages.iter().zip(&frequencies).enumerate() {
            let sizes = [0, 1, 2].map(|field| size(words, field) / means[field]);
            let pivoted = |field: usize, slope: f64| 1.0 - slope + slope * sizes[field];
            let prior = (count * pageranks[number]).powf(0.08);
            let tf_idf_norm = words.iter().map(|(word, counts)| tf_idf(word, counts).powi(2)).sum::<f64>().sqrt();
            for (word, counts @ &[title, heading, body]) in words {
                let weight = match ranking {
                    Ranking::Cosine => {
                        let sum = 1.3 * damped(title) / pivoted(0, 0.25)
                            + 0.5 * damped(heading) / pivoted(1, 0.4)
                            + damped(body) / pivoted(2, 0.32);
                        sum.powf(0.85) * prior
                    }
                    Ranking::Bm25 => {
                        let sum = 6.0 * (1.3 * title / pivoted(0, 0.7) + 0.5 * heading / pivoted(1, 0.7))
                            + body / pivoted(2, 0.7);
                        sum * 2.2 / (sum + 1.2) * prior
                    }
                    Ranking::Classic => tf_idf(word, counts) / tf_idf_norm,
                } * boost(number);
                let heading = if title == 0.0 && heading > 0.0 { 1.0 / page.heading.len() as f64 } else { 0.0 };
                let title = if title > 0.0 { 1.0 / page.title.len() as f64 } else { 0.0 };
                lists.entry(*word).or_default().insert(number, Posting { weight, title, heading, is_in_tail: false });
            }
        }
        let lists = lists.into_iter().map(|(word, list)| (word, stored(list))).collect();
        Self { pages, ranking, pageranks, lists, mean_body_norm: means[2] }
    }

    fn list(&self, clause: &Clause) -> List {
        let of = |word| self.lists.get(word).into_iter().flatten().map(|(page, posting)| (page, *posting));
        match *clause {
            Clause::Word(word) => union(of(word)),
            Clause::Or(first, second) => union(of(first).chain(of(second))),
            // A page counts with its best word that starts so.
            Clause::Prefix(prefix) => {
                stored(union(self.lists.keys().filter(|word| word.starts_with(prefix)).flat_map(|word| {
                    // In `f32`, as such a product often lies just halfway between two stored weights.
                    let factor = 0.5 + 0.5 / (1.0 + (word.len() - prefix.len()) as f32 / 4.0);
                    of(word).map(move |(page, posting)| {
                        (page, Posting { weight: fine((posting.weight as f32 * factor).into()), ..posting })
                    })
                })))
            }
        }
    }

    fn idf(&self, clause: &Clause, list: &List) -> f64 {
        let pages_with = match *clause {
            // Tails are not read to count them, so the longer one is taken to cover the other.
            Clause::Or(first, second) => {
                let lists = [first, second].map(|word| self.list(&Clause::Word(word)));
                let known = lists.iter().flatten().filter(|(_, posting)| !posting.is_in_tail);
                let tails = lists.iter().map(|list| list.values().filter(|posting| posting.is_in_tail).count());
                union(known.map(|(page, posting)| (page, *posting))).len() + tails.max().unwrap()
            }
            _ => list.len(),
        };
        let (count, pages_with) = (self.pages.len() as f64, pages_with as f64);
        match self.ranking {
            Ranking::Classic => (1.0 + count / pages_with).ln(),
            _ => (0.5 + (count + 1.0) / (pages_with + 0.5)).ln(),
        }
    }

    /// All results in their order. Each clause must be on some page. `allows` stands for phrases, exclusions and the scope.
    pub fn search(&self, clauses: &[Clause], allows: impl Fn(&Page) -> bool) -> Vec<Scored> {
        let lists: Vec<List> = clauses.iter().map(|clause| self.list(clause)).collect();
        let idfs: Vec<f64> = clauses.iter().zip(&lists).map(|(clause, list)| self.idf(clause, list)).collect();
        let (total, norm) = (idfs.iter().sum::<f64>(), idfs.iter().map(|idf| idf * idf).sum::<f64>().sqrt());
        // Proximity leaves out the words that have long lists.
        let near: Vec<(usize, &str)> = (0..clauses.len())
            .filter_map(|at| if let Clause::Word(word) = clauses[at] { Some((at, word)) } else { None })
            .filter(|&(at, _)| lists[at].len() <= MAX_SHORT_LIST)
            .collect();

        let score = |(number, page): (usize, &Page)| {
            let own: Vec<(f64, Posting)> =
                idfs.iter().zip(&lists).filter_map(|(&idf, list)| Some((idf, *list.get(&number)?))).collect();
            if own.is_empty() || !allows(page) {
                return None;
            }
            let sum = own.iter().map(|(idf, posting)| idf * posting.weight).sum::<f64>();
            let coverage = own.iter().map(|(idf, _)| idf / total).sum::<f64>();
            let exactness = |share: fn(&Posting) -> f64| {
                let in_line =
                    own.iter().filter(|(_, posting)| share(posting) > 0.0).map(|(idf, _)| idf / total).sum::<f64>();
                own.iter().map(|(_, posting)| share(posting)).sum::<f64>().min(1.0) * in_line * in_line
            };
            let title = exactness(|posting| posting.title);
            let closeness = |pair: &[(usize, &str)]| page.closeness(pair[0].1, pair[1].1, pair[1].0 - pair[0].0);
            let proximity = near.windows(2).map(|pair| closeness(pair) / (near.len() - 1) as f64).sum::<f64>();
            let factors = coverage.powf(0.7 * (3.0 / clauses.len() as f64).min(1.0))
                * (1.0 + 0.8 * if title > 0.96 { 4.0 * title } else { title })
                * (1.0 + 0.4 * exactness(|posting| posting.heading))
                * (1.0 + 0.8 * proximity);
            let score = match self.ranking {
                Ranking::Cosine => sum / norm / self.mean_body_norm * factors,
                Ranking::Bm25 => sum * factors,
                Ranking::Classic => 0.7 * sum / norm + 3.0 * self.pageranks[number],
            };
            Some(Scored { page: number, score, coverage, is_complete: own.len() == clauses.len() })
        };
        self.results(self.pages.iter().enumerate().filter_map(score).collect())
    }

    fn results(&self, mut scored: Vec<Scored>) -> Vec<Scored> {
        let scores = |is_complete| scored.iter().filter(move |it| it.is_complete == is_complete).map(|it| it.score);
        let complete = scores(true).count();
        let demotes = complete <= 2;
        let partial = (0.99 * scores(true).fold(f64::MAX, f64::min) / scores(false).fold(0.0, f64::max)).min(1.0);
        let best = scored.iter().map(|it| it.coverage).fold(0.0, f64::max);
        scored.retain(|it| it.coverage >= (best * if complete > 0 { 0.42 } else { 0.2 }).max(0.2));
        for page in scored.iter_mut().filter(|it| demotes && !it.is_complete && self.ranking != Ranking::Classic) {
            page.score *= partial;
        }
        let is_demoted = |it: &Scored| demotes && !it.is_complete;
        scored.sort_by(|a, b| is_demoted(a).cmp(&is_demoted(b)).then(b.score.total_cmp(&a.score)));
        scored
    }
}

/// Asserts that the hits are the ten of `expected` from `offset` on. Pages whose scores are equal may come in any order.
#[track_caller]
pub fn assert_hits(results: &Value, expected: &[Scored], offset: usize, context: &str) {
    let (hits, wanted) = (results["hits"].as_array().unwrap(), &expected[offset.min(expected.len())..]);
    assert_eq!(hits.len(), wanted.len().min(10), "{context}");
    for (hit, at_this_place) in hits.iter().zip(wanted) {
        let number: usize = hit["url"].as_str().unwrap()[2..7].parse().unwrap();
        let own =
            expected.iter().find(|it| it.page == number).unwrap_or_else(|| panic!("{context}: {hit} is no result"));
        for Scored { page, score, .. } in [own, at_this_place] {
            let error = hit["score"].as_f64().unwrap() / score - 1.0;
            assert!(error.abs() < TOLERANCE, "{context}: {hit} against page {page} with {score}");
        }
    }
}
