//! Finds TeX in a text, by the delimiters that MathJax and KaTeX look for.

/// Each opener with its closer. `$$` is tried before `$`.
const DELIMITERS: [[&str; 2]; 5] = [["\\(", "\\)"], ["\\[", "\\]"], ["$$", "$$"], ["$", "$"], ["\\begin{", "\\end{"]];
/// A closer is looked for no further than this, and for no more openers than this in a row.
const MAX_FORMULA_BYTES: usize = 4000;
const MAX_FALSE_OPENERS: usize = 20;

/// A text, cut around its first formula.
pub struct Split<'a> {
    pub before: &'a str,
    /// Without its delimiters.
    pub formula: &'a str,
    pub after: &'a str,
}

/// `is_marked` says that the markup calls the text a formula, which then needs no delimiters.
pub fn split(text: &str, is_marked: bool) -> Option<Split<'_>> {
    let mut openers = memchr::memchr2_iter(b'\\', b'$', text.as_bytes()).take(MAX_FALSE_OPENERS);
    let delimited = openers.find_map(|at| split_at(text, at).filter(|split| is_marked || has_markup(split.formula)));
    delimited.or_else(|| (is_marked && has_markup(text)).then_some(Split { before: "", formula: text, after: "" }))
}

fn split_at(text: &str, at: usize) -> Option<Split<'_>> {
    let (before, rest) = text.split_at(at);
    let [opener, closer] = DELIMITERS.into_iter().find(|[opener, _]| rest.starts_with(opener))?;
    let inside = &rest[opener.len()..];
    let end = inside[..inside.floor_char_boundary(MAX_FORMULA_BYTES)].find(closer)?;
    let (formula, after) = (&inside[..end], &inside[end + closer.len()..]);
    match opener {
        // Pandoc's rule, by which prices and shell variables are no formulas.
        "$" if formula.trim() != formula || after.starts_with(|c: char| c.is_ascii_alphanumeric()) => None,
        "\\begin{" => {
            let after = after.split_once('}')?.1;
            Some(Split { before, formula: &rest[..rest.len() - after.len()], after })
        }
        _ => Some(Split { before, formula, after }),
    }
}

/// Whether a formula looks other than its source. `n + 1` does not.
pub fn has_markup(formula: &str) -> bool {
    formula.contains(['\\', '^', '{'])
}

/// The words of a formula, as in `\text{speed}`, and on request the names of its commands.
pub fn words(formula: &str, with_commands: bool) -> impl Iterator<Item = &str> {
    formula.split('\\').enumerate().flat_map(move |(number, piece)| {
        let has_command = number > 0 && !with_commands;
        let piece = if has_command { piece.trim_start_matches(|c: char| c.is_ascii_alphabetic()) } else { piece };
        piece.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1)
    })
}
