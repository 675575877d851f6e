//! What the builder knows of English and Russian words. `scripts/build-word-lists` compiles it from SCOWL, WordNet and Alexander
//! Lebedev's Russian dictionary.

use findling_core::bundle::real_words::{ROW_BYTES, WordList};
use findling_core::bundle::table::Row;
use fst::raw::{Fst, Node};
use std::sync::LazyLock;

/// The forms whose stem is not that of their lemma. Each entry is a word, a [`Relation`], how many bytes to drop from the word's
/// end, and the bytes to add then. Written so, most entries end alike, and the automaton shares those ends.
static IRREGULAR: LazyLock<Fst<&[u8]>> = LazyLock::new(|| {
    Fst::new(&include_bytes!("../../word-lists/irregular.fst")[..]).expect("the file is an automaton")
});

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Relation {
    /// From a form to the stem of its only lemma: `mice` to `mous`.
    Lemma = b'=',
    /// The same for a form that has other meanings too: `left` to `leav`.
    PossibleLemma = b'?',
    /// From a lemma's stem to its irregular forms.
    Form = b'<',
}

pub fn related(word: &str, relation: Relation) -> Vec<String> {
    fn collect(node: Node, path: &mut Vec<u8>, visit: &mut impl FnMut(&[u8])) {
        if node.is_final() {
            visit(path);
        }
        for transition in node.transitions() {
            path.push(transition.inp);
            collect(IRREGULAR.node(transition.addr), path, visit);
            path.pop();
        }
    }
    let step = |node: Node<'static>, byte| Some(IRREGULAR.node(node.transition_addr(node.find_input(byte)?)));
    let mut words = Vec::new();
    if let Some(node) = word.bytes().chain([relation as u8]).try_fold(IRREGULAR.root(), step) {
        collect(node, &mut Vec::new(), &mut |edit| {
            words.extend(String::from_utf8(
                [&word.as_bytes()[..word.len() - usize::from(edit[0])], &edit[1..]].concat(),
            ));
        });
    }
    words
}

/// The rows of the Bloom filters that tell real words from typos.
pub fn real_word_rows(with_russian: bool) -> Vec<Row> {
    let english: (_, &[u8]) = (WordList::English, include_bytes!("../../word-lists/english.bloom"));
    let russian: (_, &[u8]) = (WordList::Russian, include_bytes!("../../word-lists/russian.bloom"));
    let rows = |(list, filter): (WordList, &'static [u8])| {
        filter.chunks(ROW_BYTES).enumerate().map(move |(row, bits)| Row {
            key: list.key(row).into(),
            bits: bits.into(),
            ..Row::default()
        })
    };
    [english].into_iter().chain(with_russian.then_some(russian)).flat_map(rows).collect()
}
