//! Names each topic by a few phrases of its pages. A good phrase is made of words that set the topic apart, and stands in
//! titles and headings: authors put there what names a subject, and mostly in its dictionary form.

use super::shorten::{start_of, width};
use super::sparse::{Accumulator, keep_heaviest};
use super::words::{Feature, Word};
use super::{Group, Space};
use anyhow::Result;
use findling_core::text::is_han;
use findling_document::Role;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;
use std::collections::BTreeMap;

/// A phrase must have one of a topic's this many most telling words.
const KEYWORDS: usize = 40;
/// What is added to the score of a word that all titles of a topic have, and no others.
const TITLE_WORD_SCORE: f32 = 0.2;
/// Words that name nothing. They are no stop words, as a query may need them.
const VAGUE_WORDS: &str = "after all also before between each more most new no not only other over same through under use via without \
    без более все всех другие между над не нет перед под после про также только через 使用 一个 可以 没有 这个 其他 用于";
/// Phrases are gathered from this many pages of a topic, and from so many paragraphs of each.
const SAMPLE_PAGES: usize = 150;
const SAMPLE_PARAGRAPHS: usize = 100;
const MAX_PHRASE_WORDS: usize = 3;
/// What a page counts for that has a phrase in its title, in a heading, or only in its prose.
const IN_TITLE: f32 = 1.0;
const IN_HEADING: f32 = 0.25;
const IN_PROSE: f32 = 0.03;
/// Further into a line, a word is more likely inflected: "Таблица", but "Вставка таблицы". So a spelling counts for less
/// there, and so does a phrase that starts no line at all, which is seldom a noun in its dictionary form.
const VOTE_WITHIN_LINE: f32 = 0.005;
const IF_STARTS_NO_LINE: f32 = 0.5;
const IF_CYRILLIC_STARTS_NO_LINE: f32 = 0.2;
/// Nouns often end a clause, while adjectives and most verbs need a word after them. A phrase that never does counts for
/// this much, and one that does so on half of its pages counts in full.
const IF_NEVER_CLOSING: f32 = 0.2;
/// For a phrase in Latin letters, if most titles have other letters.
const IF_FOREIGN: f32 = 0.5;
/// A word gives way to a longer phrase that has this share of its evidence.
const MIN_SHARE_OF_LONGER: f32 = 0.55;
const MAX_PHRASES: usize = 3;
/// In the widths of Latin letters.
const MAX_NAME_WIDTH: usize = 32;
/// A further phrase needs this share of the first one's score.
const MIN_SHARE_OF_BEST: f32 = 0.2;

struct Phrase {
    words: Vec<Feature>,
    text: String,
    score: f32,
}

/// What the pages of a topic show of one phrase.
#[derive(Default)]
struct Evidence {
    weight: f32,
    pages: usize,
    starts_a_line: bool,
    /// How many pages have it at the end of a line or before punctuation.
    closing_pages: usize,
    spellings: BTreeMap<String, f32>,
}

/// A name for each of `topics`. None is in `taken`, to which they are added in small letters.
pub fn choose(group: &Group, space: &Space, topics: &[Vec<usize>], taken: &mut HashSet<String>) -> Result<Vec<String>> {
    let without_lists = |pages: &Vec<usize>| {
        let others: Vec<usize> = pages.iter().copied().filter(|&at| !space.vectors.is_list[at]).collect();
        if others.is_empty() { pages.clone() } else { others }
    };
    let topics: &Vec<_> = &topics.iter().map(without_lists).collect();
    let candidates = topics.par_iter().zip(keywords(group, space, topics));
    let candidates =
        candidates.map(|(pages, keywords)| phrases(group, pages, &keywords)).collect::<Result<Vec<_>>>()?;
    // A phrase goes to the topic that it suits best.
    let mut best_scores: HashMap<&[Feature], f32> = HashMap::default();
    for phrase in candidates.iter().flatten() {
        let best = best_scores.entry(&phrase.words).or_default();
        *best = best.max(phrase.score);
    }
    let name = |(phrases, pages): (&Vec<Phrase>, &Vec<usize>)| {
        let own = phrases.iter().filter(|phrase| phrase.score == best_scores[&phrase.words[..]]);
        // With no phrase of its own, as in a script that is not split into words, the most typical page names it.
        let title = start_of(
            &group.page(pages[0]).shown_title().replace('/', " ").split_whitespace().join(" "),
            MAX_NAME_WIDTH,
        );
        let numbered = (2..).map(|number| format!("{title} {number}"));
        let mut names = [joined(own), title.clone()].into_iter().chain(numbered);
        names.find(|name| !name.is_empty() && taken.insert(name.to_lowercase())).expect("numbers do not run out")
    };
    Ok(candidates.iter().zip(topics).map(name).collect())
}

/// For each topic, the features that weigh much in it and little elsewhere, with a score for that. So do the words that many
/// of its titles have, and few others.
fn keywords(group: &Group, space: &Space, topics: &[Vec<usize>]) -> Vec<HashMap<Feature, f32>> {
    let vectors = &space.vectors;
    let (mut all, mut sum) = (Accumulator::new(vectors.features.len()), Accumulator::new(vectors.features.len()));
    topics.iter().flatten().for_each(|&at| all.add(&vectors.of_pages[at], 1.0));
    let mut splitter = group.splitter();
    let mut count_in_titles = |pages: &Vec<usize>| {
        let words = pages
            .iter()
            .flat_map(|&at| splitter.split(group.page(at).own_title()).into_iter().map(|word| word.feature).unique());
        words.counts()
    };
    let in_titles: Vec<_> = topics.iter().map(&mut count_in_titles).collect();
    let in_all_titles = in_titles.iter().flatten().into_grouping_map().fold(0, |sum, _, count| sum + count);
    let of_topic = |(pages, in_titles): (&Vec<usize>, &std::collections::HashMap<Feature, usize>)| {
        pages.iter().for_each(|&at| sum.add(&vectors.of_pages[at], 1.0));
        let mut scores = sum.take();
        for (dimension, score) in &mut scores {
            *score *= *score / all.dot(&[(*dimension, 1.0)]) / pages.len() as f32;
            let feature = &vectors.features[*dimension as usize];
            if let Some(&titles) = in_titles.get(feature) {
                *score += TITLE_WORD_SCORE * titles as f32 / in_all_titles[feature] as f32 * titles as f32
                    / pages.len() as f32;
            }
        }
        keep_heaviest(&mut scores, KEYWORDS);
        scores.into_iter().map(|(dimension, score)| (vectors.features[dimension as usize], score)).collect()
    };
    topics.iter().zip(&in_titles).map(of_topic).collect()
}

/// The phrases that could name the topic of `pages`, the best first.
fn phrases(group: &Group, pages: &[usize], keywords: &HashMap<Feature, f32>) -> Result<Vec<Phrase>> {
    let sample: Vec<usize> = pages.iter().copied().step_by(pages.len().div_ceil(SAMPLE_PAGES)).collect();
    let found = gather(group, &sample, keywords)?;
    let is_latin = |&&at: &&usize| group.page(at).own_title().chars().all(|c| c < '\u{250}' || !c.is_alphabetic());
    let has_latin_titles = 2 * sample.iter().filter(is_latin).count() > sample.len();
    let is_repeated = |evidence: &Evidence| evidence.pages > 1;
    // "Pivot" gives way to "pivot table" where it seldom stands without it.
    let mut absorbed: HashSet<&[Feature]> = HashSet::default();
    for (words, longer) in found.iter().filter(|(words, evidence)| words.len() > 1 && is_repeated(evidence)) {
        let is_absorbed =
            |part: &&[Feature]| found.get(*part).is_some_and(|it| longer.weight >= MIN_SHARE_OF_LONGER * it.weight);
        absorbed.extend(words.windows(words.len() - 1).filter(is_absorbed));
    }
    let phrase = |(words, evidence): (&Vec<Feature>, &Evidence)| {
        let (text, _) = evidence.spellings.iter().max_by(|a, b| a.1.total_cmp(b.1))?;
        // A word's score counts by how much of the word's use is in this phrase.
        let of_word = |word: &Feature| Some(keywords.get(word)? * evidence.weight / found.get(&vec![*word])?.weight);
        let telling = words.iter().filter_map(of_word).fold(0.0, f32::max);
        let is_cyrillic = text.contains(|c| matches!(c, 'а'..='я'));
        let if_starts_no_line = if is_cyrillic { IF_CYRILLIC_STARTS_NO_LINE } else { IF_STARTS_NO_LINE };
        let score = telling
            * (evidence.weight / sample.len() as f32).sqrt()
            * (IF_NEVER_CLOSING + 2.0 * evidence.closing_pages as f32 / evidence.pages as f32).min(1.0)
            * if evidence.starts_a_line { 1.0 } else { if_starts_no_line }
            * if text.is_ascii() && !has_latin_titles { IF_FOREIGN } else { 1.0 };
        let is_readable = text.chars().nth(1).is_some() && width(text) <= MAX_NAME_WIDTH;
        (is_readable && is_repeated(evidence) && !absorbed.contains(&words[..])).then(|| Phrase {
            words: words.clone(),
            text: text.clone(),
            score,
        })
    };
    Ok(found.iter().filter_map(phrase).sorted_by(|a, b| b.score.total_cmp(&a.score)).collect())
}

fn gather(
    group: &Group,
    pages: &[usize],
    keywords: &HashMap<Feature, f32>,
) -> Result<BTreeMap<Vec<Feature>, Evidence>> {
    let (mut splitter, mut found) = (group.splitter(), BTreeMap::<_, Evidence>::new());
    let vague: HashSet<Feature> = VAGUE_WORDS.split(' ').filter_map(|word| splitter.feature_of(word)).collect();
    for page in pages.iter().map(|&at| group.page(at)) {
        let content = group.gists.get(page)?.content;
        let paragraphs = content.paragraphs.iter().filter(|it| it.is_prose() && it.role != Role::Code);
        let lines = paragraphs.take(SAMPLE_PARAGRAPHS).map(|paragraph| {
            (content.text_of(paragraph), if paragraph.role == Role::Heading { IN_HEADING } else { IN_PROSE })
        });
        // A page counts once for each phrase and each spelling, by its best place.
        let (mut seen, mut seen_closing, mut seen_spellings) =
            (HashSet::default(), HashSet::default(), HashSet::default());
        for (line, weight) in lines.chain([(page.own_title(), IN_TITLE)]).sorted_by(|a, b| b.1.total_cmp(&a.1)) {
            let words: Vec<Word> = splitter
                .split(line)
                .into_iter()
                .filter(|word| word.is_whole && !vague.contains(&word.feature))
                .collect();
            let adjoin = |a: &Word, b: &Word| matches!(line.get(a.bytes.end..b.bytes.start), Some("" | " " | "-"));
            let runs = words.chunk_by(adjoin);
            for phrase in runs.flat_map(|run| (1..=MAX_PHRASE_WORDS).flat_map(|length| run.windows(length))) {
                if !phrase.iter().any(|word| keywords.contains_key(&word.feature)) {
                    continue;
                }
                let features: Vec<Feature> = phrase.iter().map(|word| word.feature).collect();
                let bytes = phrase[0].bytes.start..phrase[phrase.len() - 1].bytes.end;
                let evidence = found.entry(features.clone()).or_default();
                let is_closing = !line[bytes.end..].trim_start_matches([' ', '-']).starts_with(char::is_alphanumeric);
                evidence.closing_pages += usize::from(is_closing && seen_closing.insert(features.clone()));
                if seen.insert(features) {
                    evidence.weight += weight;
                    evidence.pages += 1;
                }
                let vote = weight * if bytes.start == 0 { 1.0 } else { VOTE_WITHIN_LINE };
                evidence.starts_a_line |= bytes.start == 0;
                if seen_spellings.insert(&line[bytes.clone()]) {
                    *evidence.spellings.entry(line[bytes].into()).or_default() += vote;
                }
            }
        }
    }
    Ok(found)
}

/// The best phrases that share no word and fit in a name.
fn joined<'a>(phrases: impl Iterator<Item = &'a Phrase>) -> String {
    let mut chosen: Vec<&Phrase> = Vec::new();
    for phrase in phrases {
        let is_weak = chosen.first().is_some_and(|best| phrase.score < best.score * MIN_SHARE_OF_BEST);
        let used_width: usize = chosen.iter().map(|other| width(&other.text) + 2).sum();
        if is_weak || chosen.len() == MAX_PHRASES {
            break;
        }
        let overlaps = |other: &&Phrase| {
            let (own, others) = (phrase.text.to_lowercase(), other.text.to_lowercase());
            other.words.iter().any(|word| phrase.words.contains(word)) || own.contains(&others) || others.contains(&own)
        };
        if !chosen.iter().any(overlaps) && used_width + width(&phrase.text) <= MAX_NAME_WIDTH {
            chosen.push(phrase);
        }
    }
    let is_chinese = chosen.iter().any(|phrase| phrase.text.contains(is_han));
    chosen.iter().map(|phrase| &phrase.text).join(if is_chinese { "、" } else { ", " })
}
