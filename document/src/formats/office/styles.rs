//! The formatting that bears on search, and how named styles inherit it.

use foldhash::HashMap;

/// A longer chain of styles is a loop.
const MAX_ANCESTORS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Text,
    Title,
    /// The top level is 1.
    Heading(u8),
    /// An entry in a table of contents.
    Contents,
}

/// `None` is inherited.
#[derive(Clone, Copy, Default)]
pub struct Formatting<'a> {
    pub is_hidden: Option<bool>,
    pub is_bold: Option<bool>,
    pub is_italic: Option<bool>,
    pub role: Option<Role>,
    /// Both formats have one for Western scripts, one for East Asian ones, and one for the rest.
    pub languages: [Option<Language<'a>>; 3],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Language<'a> {
    pub tag: &'a str,
    /// If the format has it apart from the tag.
    pub country: Option<&'a str>,
}

impl Formatting<'_> {
    /// This, and `outer` for all that this leaves open.
    pub fn over(self, outer: Self) -> Self {
        Self {
            is_hidden: self.is_hidden.or(outer.is_hidden),
            is_bold: self.is_bold.or(outer.is_bold),
            is_italic: self.is_italic.or(outer.is_italic),
            role: self.role.or(outer.role),
            languages: std::array::from_fn(|index| self.languages[index].or(outer.languages[index])),
        }
    }

    pub fn hides(self) -> bool {
        self.is_hidden == Some(true)
    }
}

pub struct Style<'a> {
    pub parent: Option<&'a str>,
    pub formatting: Formatting<'a>,
}

/// By their names.
#[derive(Default)]
pub struct Styles<'a>(pub HashMap<&'a str, Style<'a>>);

impl<'a> Styles<'a> {
    /// The formatting of a style, with what it inherits.
    pub fn get(&self, name: Option<&str>) -> Formatting<'a> {
        let chain = std::iter::successors(name.and_then(|name| self.0.get(name)), |style| self.0.get(style.parent?));
        chain.take(MAX_ANCESTORS).fold(Formatting::default(), |inner, style| inner.over(style.formatting))
    }
}
