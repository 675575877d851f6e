//! Spells the site's Latin words as a Russian reader may type them: "Ньютон" for "Newton", and "постгрес" for "Postgres". No word
//! list has most names and borrowed terms, and the model is poor at those that it has.

use super::nearest::Lists;
use super::readers::{COMMON_RANK, RARE_RANK, Reader, key_of};
use super::site_words::Target;
use findling_core::text::Analyzer;
use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;

/// Latin letters, and the ways to write them with the likeliest first. `^` and `$` are the ends of the word. The first match counts.
#[rustfmt::skip]
const RULES: &[(&str, &[&str])] = &[
    ("tion", &["шн", "ция", "шен"]), ("sch", &["ш", "ск", "сх"]), ("tch", &["ч", "тч"]), ("igh", &["ай"]), ("dge", &["дж", "дже"]),
    ("ch", &["ч", "х", "к", "ш"]), ("sh", &["ш"]), ("zh", &["ж", "чж"]), ("kh", &["х"]), ("th", &["т", "с"]), ("ph", &["ф"]),
    ("gh", &["г", ""]), ("ck", &["к"]), ("qu", &["кв", "к", "ку"]), ("^wh", &["у", "в"]), ("^rh", &["р"]), ("ts", &["тс", "ц"]),
    ("tz", &["ц", "тц"]), ("ce$", &["с", "це"]), ("ce", &["це", "се"]), ("ci", &["ци", "си"]), ("cy", &["ци", "си", "сай"]),
    ("ge$", &["дж", "ж", "ге"]), ("ge", &["ге", "дже", "же"]), ("gi", &["ги", "джи", "жи"]), ("gue", &["г", "ге"]),
    ("^ja", &["джа", "дже", "я", "жа"]), ("^jo", &["джо", "йо", "жо", "хо"]), ("^ju", &["джу", "ю", "джа"]),
    ("^ya", &["я"]), ("^yu", &["ю"]), ("^y", &["й", ""]), ("ee", &["и"]), ("oo", &["у"]), ("ea", &["и", "еа", "е"]),
    ("ai", &["ей", "ай", "е"]), ("ay", &["ей", "ай"]), ("ei", &["ей", "ай", "и"]), ("ey", &["ей", "и"]), ("oy", &["ой"]),
    ("ie", &["и", "ие", "ье"]), ("ia$", &["ия", "иа"]), ("oa", &["о", "оа", "оу"]), ("ou", &["у", "ау", "оу"]),
    ("ow", &["оу", "ау", "ов"]), ("ew", &["ью", "ю", "ев"]), ("au", &["ау", "о", "ав"]), ("aw", &["о", "ав"]), ("eu", &["ев", "ей"]),
    ("le$", &["л", "ль", "ле"]), ("e$", &["", "е"]), ("ll", &["лл", "л"]), ("ss", &["сс", "с"]), ("ff", &["фф", "ф"]),
    ("mm", &["мм", "м"]), ("nn", &["нн", "н"]), ("pp", &["пп", "п"]), ("tt", &["тт", "т"]),
    ("a", &["а", "е", "ей", "о"]), ("b", &["б"]), ("c", &["к"]), ("d", &["д"]), ("e", &["е", "и", ""]), ("f", &["ф"]), ("g", &["г"]),
    ("h", &["х", "г", ""]), ("i", &["и", "ай"]), ("j", &["дж", "ж", "й"]), ("k", &["к"]), ("l", &["л", "ль"]), ("m", &["м"]),
    ("n", &["н"]), ("o", &["о", "оу"]), ("p", &["п"]), ("q", &["к"]), ("r", &["р"]), ("s", &["с", "з"]), ("t", &["т"]),
    ("u", &["у", "а", "ю"]), ("v", &["в"]), ("w", &["в", "у"]), ("x", &["кс"]), ("y", &["и", "ай"]), ("z", &["з", "ц"]),
];
/// Shorter words are mostly abbreviations, and their spellings mostly other words.
const MIN_LETTERS: usize = 4;
const SPELLINGS: usize = 12;
const CLOSENESS: f32 = 0.9;

/// Adds a reader's word for each spelling of each target, with that target as its list.
pub fn add(targets: &[Target], analyzer: &Analyzer, readers: &mut Vec<Reader>, lists: &mut Lists) {
    // A common word has a meaning of its own: "лист" is not "list".
    let common: HashSet<&str> = readers.iter().filter(|it| it.rank < COMMON_RANK).map(|it| it.key.as_str()).collect();
    let of_target = |(index, target): (usize, &Target)| {
        let spellings = spellings(&target.word.to_lowercase()).into_iter().flat_map(with_reversed_e);
        let readers = spellings.map(|word| Reader::new(key_of(&word, analyzer), word, RARE_RANK));
        let readers = readers.filter(|it| it.key.chars().count() >= MIN_LETTERS && !common.contains(it.key.as_str()));
        readers.map(move |reader| (reader, vec![(index as u32, CLOSENESS)]))
    };
    let (more_readers, more_lists): (Vec<_>, Lists) = targets.par_iter().enumerate().flat_map_iter(of_target).unzip();
    readers.extend(more_readers);
    lists.extend(more_lists);
}

/// The likeliest first, by a beam search. A word with other letters than `a` to `z` has none.
fn spellings(word: &str) -> Vec<String> {
    if word.len() < MIN_LETTERS || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Vec::new();
    }
    let (marked, mut beam) = (format!("^{word}$"), vec![(0, String::new())]);
    let mut rest = marked.as_str();
    while !rest.is_empty() {
        let (letters, ways) =
            RULES.iter().find(|rule| rest.starts_with(rule.0)).copied().unwrap_or((&rest[..1], &[""]));
        let longer = beam.iter().cartesian_product(ways.iter().enumerate());
        let longer = longer.map(|((cost, start), (place, way))| (cost + place, format!("{start}{way}")));
        beam = longer.sorted_by_key(|it| it.0).take(SPELLINGS).collect();
        rest = &rest[letters.len()..];
    }
    beam.into_iter().map(|it| it.1).collect()
}

/// Borrowed words often have `э` for their first `е`, as "Мэннинг" and "Эдисон" do.
fn with_reversed_e(spelling: String) -> impl Iterator<Item = String> {
    let first_vowel = spelling.chars().find(|c| "аеиоуюя".contains(*c));
    (first_vowel == Some('е')).then(|| spelling.replacen('е', "э", 1)).into_iter().chain([spelling])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spelling_of_a_name_is_among_the_guesses() {
        let names = [
            ("newton", "ньютон"),
            ("docker", "докер"),
            ("edison", "эдисон"),
            ("jackson", "джексон"),
            ("linux", "линукс"),
        ];
        for (latin, russian) in names {
            assert!(spellings(latin).into_iter().flat_map(with_reversed_e).contains(russian), "{latin}");
        }
        assert!(["sql", "naïve", "x86_64"].iter().all(|word| spellings(word).is_empty()));
    }
}
