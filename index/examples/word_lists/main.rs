//! Compiles the files in `index/word-lists/` from public word lists. `scripts/build-word-lists` runs it, with the folder into which
//! it has unpacked them. `index/src/indexer/word_lists.rs` and `related/readers.rs` describe the results.

mod common_words;

use anyhow::{Context, Result};
use findling_core::bundle::real_words::{ROW_BYTES, WordList};
use findling_core::text::{Language, is_stop_word, stem};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// SCOWL's sizes up to this one are what a spelling checker uses. The larger ones have many words that look like typos.
const MAX_SCOWL_SIZE: u32 = 60;
const VOWELS: &str = "аеиоуыэюя";
const NOUN_ENDINGS: &str = "а у ом е ы и ов ам ами ах я ю ем ей ям ями ях ь ью ьми ья ьев ьям ьями ьях о";
const VERB_ENDINGS: &str = "у ю ешь ет ем ете ут ют ишь ит им ите ат ят и й йте ь ьте я а о ла ло ли м ст шь";

/// Each lemma with its forms, itself among them.
type Paradigms = BTreeMap<String, BTreeSet<String>>;

fn main() -> Result<()> {
    let from =
        PathBuf::from(std::env::args_os().nth(1).context("name the folder with Debian's packages")?).join("usr/share");
    let to = Path::new(env!("CARGO_MANIFEST_DIR")).join("word-lists");
    let spelled = scowl(&from.join("dict/scowl"), &["-words", "-upper"])?;
    let english: BTreeSet<String> = spelled.iter().map(|word| word.to_lowercase()).collect();
    let (mut russian, names) = hunspell(&from.join("hunspell"))?;
    let russian_words: BTreeSet<String> = russian.values().flatten().cloned().collect();
    fs::write(to.join("english.bloom"), bloom_filter(WordList::English, english.iter()))?;
    fs::write(
        to.join("russian.bloom"),
        bloom_filter(WordList::Russian, russian_words.iter().chain(names.values().flatten())),
    )?;

    join_fleeting_vowels(&mut russian, &russian_words);
    join_roots(&mut russian, &fs::read_to_string(to.join("russian-roots.txt"))?);
    let with_names = scowl(&from.join("dict/scowl"), &["-words", "-upper", "-proper-names", "-abbreviations"])?;
    common_words::write(&with_names, &russian, &names, &from.join("jieba/dict.txt"), &to)?;

    let mut entries = irregular_forms(&russian);
    entries.extend(irregular_forms(&wordnet(&from.join("wordnet"), &english)?));
    println!("{} entries for irregular forms", entries.len());
    Ok(fs::write(to.join("irregular.fst"), fst::Set::from_iter(entries)?.into_fst().into_inner())?)
}

fn stem_of(word: &str) -> String {
    stem(word, word, Language::DEFAULT)
}

fn bloom_filter<'a>(list: WordList, words: impl Iterator<Item = &'a String>) -> Vec<u8> {
    let stems: BTreeSet<String> = words.map(|word| stem_of(word)).collect();
    let mut filter = vec![0; list.rows() * ROW_BYTES];
    println!("{} stems, {:.1} bits each", stems.len(), 8.0 * filter.len() as f32 / stems.len() as f32);
    for stem in &stems {
        let (row, bits) = list.locate(stem);
        bits.for_each(|bit| filter[row * ROW_BYTES + bit / 8] |= 1 << (bit % 8));
    }
    filter
}

/// The entries that `word_lists.rs` reads.
fn irregular_forms(paradigms: &Paradigms) -> BTreeSet<Vec<u8>> {
    let mut lemma_stems: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for (lemma, forms) in paradigms {
        forms.iter().for_each(|form| _ = lemma_stems.entry(form).or_default().insert(stem_of(lemma)));
    }
    let entry = |from: &str, kind: u8, to: &str| {
        let shared = from.bytes().zip(to.bytes()).take_while(|(a, b)| a == b).count();
        [from.as_bytes(), &[kind, (from.len() - shared) as u8], &to.as_bytes()[shared..]].concat()
    };
    let mut entries = BTreeSet::new();
    for (form, stems) in lemma_stems.iter().filter(|(form, _)| !is_stop_word(form)) {
        let own = stem_of(form);
        for lemma_stem in stems.iter().filter(|&stem| *stem != own && !is_stop_word(stem)) {
            entries.insert(entry(form, if stems.len() == 1 { b'=' } else { b'?' }, lemma_stem));
            entries.insert(entry(lemma_stem, b'<', form));
        }
    }
    entries
}

/// The words of the lists whose names end in one of `kinds`.
fn scowl(folder: &Path, kinds: &[&str]) -> Result<BTreeSet<String>> {
    let mut words = BTreeSet::new();
    for file in fs::read_dir(folder)? {
        let path = file?.path();
        let (name, size) =
            path.file_name().and_then(|name| name.to_str()?.rsplit_once('.')).context("a file has no size")?;
        let is_wanted = ["english-", "american-", "british-"].iter().any(|start| name.starts_with(start))
            && kinds.iter().any(|kind| name.ends_with(kind));
        if is_wanted && size.parse::<u32>()? <= MAX_SCOWL_SIZE {
            let text = fs::read_to_string(&path)?;
            words.extend(
                text.lines().filter(|word| word.bytes().all(|byte| byte.is_ascii_alphabetic())).map(String::from),
            );
        }
    }
    Ok(words)
}

/// WordNet's irregular forms, among the `common` words. A form that is also a word of its own gets a paradigm as that too.
fn wordnet(folder: &Path, common: &BTreeSet<String>) -> Result<Paradigms> {
    let read = |name: &str| fs::read_to_string(folder.join(name));
    let first_word = |line: &str| line.split(' ').next().map(String::from);
    let lemmas: BTreeSet<String> =
        (read("index.noun")? + &read("index.verb")?).lines().filter_map(first_word).collect();
    // WordNet leaves `-men` to a rule, and counts `people` as a word of its own.
    let men = common.iter().filter_map(|word| Some(format!("{word} {}man\n", word.strip_suffix("men")?)));
    let lines =
        read("noun.exc")? + &read("verb.exc")? + &read("adj.exc")? + "people person\n" + &men.collect::<String>();
    let mut paradigms = Paradigms::new();
    for (form, bases) in
        lines.lines().filter_map(|line| line.split_once(' ')).filter(|(form, _)| common.contains(*form))
    {
        let own = [Some(form), form.strip_suffix('s')].into_iter().flatten().filter(|word| lemmas.contains(*word));
        for lemma in bases.split(' ').filter(|base| common.contains(*base)).chain(own) {
            paradigms.entry(lemma.into()).or_default().insert(form.into());
        }
    }
    Ok(paradigms)
}

/// Expands the Russian dictionary, whose affix file has only suffixes. Its proper names come apart, under lemmas with their capitals.
fn hunspell(folder: &Path) -> Result<(Paradigms, Paradigms)> {
    struct Suffix {
        strip: String,
        add: String,
        condition: Regex,
    }
    let mut rules: BTreeMap<char, Vec<Suffix>> = BTreeMap::new();
    for line in fs::read_to_string(folder.join("ru_RU.aff"))?.lines() {
        if let ["SFX", flag, strip, add, condition] = line.split_whitespace().collect::<Vec<_>>()[..] {
            let [strip, add] = [strip, add].map(|text| text.replace('0', ""));
            rules.entry(flag.parse()?).or_default().push(Suffix {
                strip,
                add,
                condition: Regex::new(&format!("{condition}$"))?,
            });
        }
    }
    let (mut paradigms, mut names) = (Paradigms::new(), Paradigms::new());
    for line in fs::read_to_string(folder.join("ru_RU.dic"))?.lines().skip(1) {
        let (word, flags) = line.split_once('/').unwrap_or((line, ""));
        let suffixes = flags.chars().filter_map(|flag| rules.get(&flag)).flatten();
        let inflect = |suffix: &Suffix| {
            word.strip_suffix(&suffix.strip)
                .filter(|_| suffix.condition.is_match(word))
                .map(|start| [start, &suffix.add].concat())
        };
        let folded = |form: &str| form.to_lowercase().replace('ё', "е");
        let forms = suffixes.filter_map(inflect).chain([word.into()]).map(|form| folded(&form));
        if word.starts_with(char::is_uppercase) {
            names.entry(word.into()).or_default().extend(forms)
        } else {
            paradigms.entry(folded(word)).or_default().extend(forms)
        }
    }
    Ok((paradigms, names))
}

/// Moves the entries `others` into the paradigm of `lemma`. An entry with many forms is another word that is only spelled like a
/// form of this one, and keeps its own paradigm too.
fn join(paradigms: &mut Paradigms, lemma: &str, others: Vec<String>) {
    const MAX_FORMS_OF_A_PART: usize = 6;
    for other in others.into_iter().filter(|other| other != lemma) {
        let is_part = paradigms.get(&other).is_some_and(|forms| forms.len() <= MAX_FORMS_OF_A_PART);
        let forms = if is_part { paradigms.remove(&other).unwrap_or_default() } else { [other].into() };
        paradigms.entry(lemma.into()).or_default().extend(forms);
    }
}

fn with_endings<'a>(root: &'a str, endings: &'a str) -> impl Iterator<Item = String> {
    endings.split(' ').map(move |ending| [root, ending].concat())
}

/// The last о or е of a root may drop out before an ending: лёд and льда, окон and окно, боец and бойца.
fn join_fleeting_vowels(paradigms: &mut Paradigms, all_forms: &BTreeSet<String>) {
    let pattern = Regex::new(&format!("^(.+)[ое]([^{VOWELS}ьй])(ь?)$")).expect("the pattern is valid");
    let is_bare = |paradigms: &Paradigms, word: &String| paradigms.get(word).is_some_and(|forms| forms.len() == 1);
    // Of two words with the same consonants, such as сон and сен, the one that has fewer forms with the vowel goes first.
    let mut words: Vec<String> = paradigms.keys().filter(|word| pattern.is_match(word)).cloned().collect();
    words.sort_by_cached_key(|word| {
        with_endings(word.trim_end_matches('ь'), NOUN_ENDINGS)
            .filter(|form| form != word && all_forms.contains(form))
            .count()
    });
    for word in words {
        let Some(parts) = pattern.captures(&word).filter(|_| paradigms.contains_key(&word)) else { continue };
        let endings = if parts[3].is_empty() {
            "а у ом ем е ы и ов ев ам ами ах"
        } else {
            "я ю ем е и ью ей ям ями ях"
        };
        for root in ["", "ь", "й"].map(|glide| [&parts[1], glide, &parts[2]].concat()) {
            let forms: Vec<String> = with_endings(&root, endings).filter(|form| paradigms.contains_key(form)).collect();
            let noun = with_endings(&root, "а я о е и ы")
                .find(|lemma| paradigms.get(lemma).is_some_and(|forms| forms.len() > 3));
            // Either the word is the lemma, and the dictionary lists the other forms one by one. Or it is a genitive plural.
            if forms.iter().filter(|form| is_bare(paradigms, form)).count() >= 2 {
                join(paradigms, &word, forms);
            } else if let Some(lemma) = noun.filter(|_| is_bare(paradigms, &word)) {
                join(paradigms, &lemma, vec![word.clone()]);
            }
        }
    }
}

fn join_roots(paradigms: &mut Paradigms, table: &str) {
    let words: Vec<String> = paradigms.keys().cloned().collect();
    for line in table.lines().filter(|line| !line.starts_with('#')) {
        let (pattern, roots) = line.split_once(' ').expect("a line has a lemma and a root");
        let end = pattern.trim_start_matches('-');
        let is_verb = end.ends_with("ть") && !matches!(end, "мать")
            || end.ends_with("ти")
            || end.ends_with("чь") && end != "дочь";
        let endings = if is_verb { VERB_ENDINGS } else { NOUN_ENDINGS };
        for lemma in &words {
            let (active, is_reflexive) = lemma
                .strip_suffix("ся")
                .or(lemma.strip_suffix("сь"))
                .map_or((lemma.as_str(), false), |active| (active, true));
            let Some(prefix) = active.strip_suffix(end).filter(|prefix| prefix.is_empty() || pattern != end) else {
                continue;
            };
            // A prefix may gain or lose an о: разобрать and разберу, разбить and разобью.
            let prefixes = [
                prefix.into(),
                format!("{prefix}о"),
                prefix.strip_suffix('о').filter(|start| start.chars().count() > 1).unwrap_or(prefix).into(),
            ];
            let starts = prefixes
                .iter()
                .filter(|start| !prefix.is_empty() || start.is_empty())
                .flat_map(|prefix| roots.split(' ').map(move |root| [prefix, root].concat()));
            let forms = starts
                .flat_map(|start| with_endings(&start, &format!("{endings} ий ")).collect::<Vec<_>>())
                .map(|form| match is_reflexive {
                    true if form.ends_with(|c| VOWELS.contains(c)) => form + "сь",
                    true => form + "ся",
                    false => form,
                });
            // The forms of a verb are listed one by one, but for the past tense. Anything larger is another word.
            let is_listed = |form: &String| paradigms.get(form).is_some_and(|forms| !is_verb || forms.len() <= 4);
            let forms = forms.filter(is_listed).collect();
            join(paradigms, lemma, forms);
        }
    }
}
