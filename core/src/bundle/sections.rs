//! The one list of a bundle's sections. A section is a sorted run of blocks, with a
//! [block index](super::block_index) that finds them by key.
//!
//! The head, the writer, `download()` and `findling inspect` all go by this list. After a line is added, the compiler
//! points to the one `match` in the builder that must supply the new section's blocks.

use std::ops::Index;

/// How the builder writes a section.
pub struct Layout {
    /// What `findling inspect` calls it.
    pub label: &'static str,
    /// The most that the root of its block index may add to the head, which every reader downloads. Past that the index
    /// grows a level, which costs the searches that use the section one more round trip.
    pub root_bytes: usize,
    pub files: Files,
}

/// How a section's blocks are put into files. This matters on a host that ignores `Range`, and so sends a whole file
/// for each block.
#[derive(Clone, Copy, PartialEq)]
pub enum Files {
    /// Blocks share files of this many times the usual size. The less often searches read a section, the larger its
    /// files can be.
    Shared(f32),
    /// Each block is a file, as whoever needs it needs none of its neighbours.
    OnePerBlock,
}

macro_rules! sections {
    ($($(#[$doc:meta])* $name:ident { $($layout:tt)* },)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Section {
            $($(#[$doc])* $name,)*
        }

        impl Section {
            /// In the order in which they are written.
            pub const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];

            pub fn layout(self) -> Layout {
                match self {
                    $(Self::$name => Layout { $($layout)* },)*
                }
            }
        }
    };
}

sections! {
    /// The text of the pages. See [`super::passages`].
    Passages { label: "passages", root_bytes: 14_000, files: Files::Shared(1.0) },
    /// A table from each term to its postings. See [`super::lexicon`].
    Lexicon { label: "lexicon and postings", root_bytes: 12_000, files: Files::Shared(1.2) },
    /// The positions of the terms that have too many to keep them in the lexicon.
    Positions { label: "positions of frequent terms", root_bytes: 8_000, files: Files::Shared(1.7) },
    /// For each prefix that many terms start with, their postings merged into one list.
    Prefixes { label: "merged prefixes", root_bytes: 5_000, files: Files::Shared(1.2) },
    /// The postings and positions of very common terms, in pieces. See [`super::long_lists`].
    Chunks { label: "chunks of long lists", root_bytes: 8_000, files: Files::Shared(2.0) },
    /// A table of all that few searches need. See [`super::keys`].
    Appendix { label: "appendix", root_bytes: 150, files: Files::Shared(3.0) },
    /// Each page's similar pages, in a format of their own that needs no engine. The engine only lists their files.
    Similar { label: "similar pages", root_bytes: 100, files: Files::Shared(0.7) },
    /// With `--semantic`: each word's related terms, and those terms' postings. See [`super::related`].
    RelatedWords { label: "words with related terms", root_bytes: 9_000, files: Files::Shared(12.0) },
    RelatedTerms { label: "postings of related terms", root_bytes: 4_000, files: Files::Shared(3.0) },
    /// One block: the text that all passages are deflated against.
    Dictionary { label: "the passages' dictionary", root_bytes: usize::MAX, files: Files::OnePerBlock },
    /// The code that few searches need. See [`super::late`].
    LateModules { label: "the engine's late modules", root_bytes: usize::MAX, files: Files::OnePerBlock },
}

/// One value for each [`Section`].
pub struct PerSection<T>(Vec<T>);

impl<T> PerSection<T> {
    /// Calls `value` for each section, in their order.
    pub fn from_fn(value: impl FnMut(Section) -> T) -> Self {
        Self(Section::ALL.into_iter().map(value).collect())
    }

    /// The same, up to the first error.
    pub fn try_from_fn<E>(value: impl FnMut(Section) -> Result<T, E>) -> Result<Self, E> {
        Section::ALL.into_iter().map(value).collect::<Result<_, _>>().map(Self)
    }

    /// In the order of the sections.
    pub fn values(&self) -> &[T] {
        &self.0
    }

    pub fn into_values(self) -> Vec<T> {
        self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = (Section, &T)> {
        Section::ALL.into_iter().zip(&self.0)
    }
}

impl<T> Index<Section> for PerSection<T> {
    type Output = T;

    fn index(&self, section: Section) -> &T {
        &self.0[section as usize]
    }
}
