//! What a search takes. The list of options here is their only definition: the JS API, the CLI's flags and the
//! parameters of `/api/search` all hand their values to [`Request::set`] by name.

use crate::error::Error;

macro_rules! search_options {
    ($(#[doc = $help:literal] $name:ident $(or $singular:literal)?: $type:ty = $default:expr;)*) => {
        #[derive(Clone)]
        pub struct Request {
            pub query: String,
            /// The URL of the site's root, ending in `/`, for a bundle that was built without one.
            pub root_url: String,
            $(#[doc = $help] pub $name: $type,)*
        }

        impl Request {
            pub fn new(query: &str) -> Self {
                Self { query: query.into(), root_url: "/".into(), $($name: $default,)* }
            }

            /// Sets the option `name`, or adds to it if it takes several values. `value` is the keys that lead to one
            /// value in the JS API, and then that value: `filters: { topic: "Tea" }` gives `["topic", "Tea"]`.
            /// A name that is no option's is passed over.
            pub fn set(&mut self, name: &str, value: &[&str]) -> Result<(), Error> {
                match name {
                    $(stringify!($name) => set(&mut self.$name, stringify!($name), value),)*
                    _ => Ok(()),
                }
            }

            #[cfg(not(target_arch = "wasm32"))]
            pub const OPTIONS: &[OptionInfo] = &[$(OptionInfo {
                name: stringify!($name),
                parameter: [$($singular,)? stringify!($name)][0],
                help: $help.trim_ascii(),
                placeholder: <$type>::PLACEHOLDER,
                split: <$type>::split,
            },)*];
        }
    };
}

// A new option also gets its type in `web/src/types.ts` and a row in `docs/api.md`. Its comment is its help in the CLI.
search_options! {
    /// How many hits to give. The default is 10
    limit: usize = 10;
    /// How many hits to pass over first
    offset: usize = 0;
    /// Keep only pages with this value of a filter, or within a bound such as 'price<=20'. Of several values for one name, a page needs one. 'NAME[all]:VALUE' needs each, and 'NAME[not]:VALUE' none
    filters or "filter": Filters = Vec::new();
    /// Order by a sort field instead of by score
    sort: Option<Sort> = None;
    /// Keep only pages in this category of the directory, or below it
    category: Option<String> = None;
    /// Keep only pages in the language that has this tag, such as ru or en-US
    language: Option<String> = None;
    /// Put the pages in this language before the others
    prefer: Option<String> = None;
    /// How many further matching sections of its page each hit may have
    sections: usize = 0;
    /// Give the factors of each score
    explain: bool = false;
}

/// The option `filters` as the paths to its values: `{ tag: { not: "old" } }` is `[["tag", "not", "old"]]`. An object in a list
/// has a key of its own, which starts with a zero byte.
pub type Filters = Vec<Vec<String>>;

pub(super) const ALL: &str = "all";
pub(super) const ANY: &str = "any";
pub(super) const NONE: &str = "none";
pub(super) const NOT: &str = "not";
const MAX_FILTER_DEPTH: usize = 16;

#[derive(Clone)]
pub struct Sort {
    pub field: String,
    pub descending: bool,
}

/// How an option is written as text, on a command line or in a URL.
#[cfg(not(target_arch = "wasm32"))]
pub struct OptionInfo {
    /// In the JS API.
    pub name: &'static str,
    /// As a flag or a URL's parameter, which gives one value at a time.
    pub parameter: &'static str,
    pub help: &'static str,
    /// What stands for its value in a help text. `None` for a switch.
    pub placeholder: Option<&'static str>,
    split: fn(&str) -> Vec<&str>,
}

#[cfg(not(target_arch = "wasm32"))]
impl OptionInfo {
    pub fn set(&self, request: &mut Request, text: &str) -> Result<(), Error> {
        request.set(self.name, &(self.split)(text))
    }
}

/// A type that an option can have.
#[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "the browser gives no option as text"))]
trait OptionValue {
    /// Ends the sentence "It must be …".
    const EXPECTED: &str;
    const PLACEHOLDER: Option<&str>;

    /// `None` if the value is not as expected.
    fn set(&mut self, value: &[&str]) -> Option<()>;

    /// Turns the option's text into what [`Self::set`] takes.
    fn split(text: &str) -> Vec<&str> {
        vec![text]
    }
}

fn set<T: OptionValue>(option: &mut T, name: &'static str, value: &[&str]) -> Result<(), Error> {
    option.set(value).ok_or_else(|| Error::BadOption { name, expected: T::EXPECTED, actual: value.join(":") })
}

impl OptionValue for usize {
    const EXPECTED: &str = "a whole number, 0 or more";
    const PLACEHOLDER: Option<&str> = Some("N");

    /// A number that is too large to matter counts as the largest.
    fn set(&mut self, value: &[&str]) -> Option<()> {
        let push =
            |number: usize, digit: char| Some(number.saturating_mul(10).saturating_add(digit.to_digit(10)? as usize));
        *self = match value {
            ["Infinity"] => usize::MAX,
            [digits] if !digits.is_empty() => digits.chars().try_fold(0, push)?,
            _ => return None,
        };
        Some(())
    }
}

impl OptionValue for bool {
    const EXPECTED: &str = "true or false";
    const PLACEHOLDER: Option<&str> = None;

    fn set(&mut self, value: &[&str]) -> Option<()> {
        *self = match value {
            ["true" | "1" | ""] => true,
            ["false" | "0"] => false,
            _ => return None,
        };
        Some(())
    }
}

impl OptionValue for Option<String> {
    const EXPECTED: &str = "a string";
    const PLACEHOLDER: Option<&str> = Some("NAME");

    /// An empty string is no choice, as a form's empty field sends one.
    fn set(&mut self, value: &[&str]) -> Option<()> {
        let &[text] = value else { return None };
        *self = (!text.is_empty()).then(|| text.into());
        Some(())
    }
}

impl OptionValue for Filters {
    const EXPECTED: &str = "given as name:value";
    const PLACEHOLDER: Option<&str> = Some("NAME:VALUE");

    fn set(&mut self, value: &[&str]) -> Option<()> {
        (2..=MAX_FILTER_DEPTH).contains(&value.len()).then(|| self.push(value.iter().map(|&key| key.into()).collect()))
    }

    fn split(text: &str) -> Vec<&str> {
        let (name, rest) = text.split_at(text.find([':', '=', '<', '>']).unwrap_or(0));
        // The name before such brackets may have any sign in it.
        if let Some((name, operator, value)) = text.split_once("]:").and_then(|(key, value)| {
            let (name, operator) = key.rsplit_once('[')?;
            [ALL, ANY, NONE, NOT, "gt", "gte", "lt", "lte"].contains(&operator).then_some((name, operator, value))
        }) {
            return vec![name, operator, value];
        }
        let bound = |(sign, operator)| Some(vec![name, operator, rest.strip_prefix(sign)?]);
        let bound = [(">=", "gte"), (">", "gt"), ("<=", "lte"), ("<", "lt")].into_iter().find_map(bound);
        // `age>18:yes` has a value, so the sign is a part of its name.
        let has_time = |bound: &str| bound.split(':').next().is_some_and(|start| start.contains('T'));
        let is_bound = |parts: &Vec<&str>| !parts[2].contains([':', '=']) || has_time(parts[2]);
        bound.filter(is_bound).unwrap_or_else(|| text.splitn(2, [':', '=']).collect())
    }
}

impl OptionValue for Option<Sort> {
    const EXPECTED: &str = "given once, as field:asc or field:desc";
    const PLACEHOLDER: Option<&str> = Some("FIELD[:desc]");

    fn set(&mut self, value: &[&str]) -> Option<()> {
        let (None, &[field, order @ ("asc" | "desc")]) = (&self, value) else { return None };
        *self = Some(Sort { field: field.into(), descending: order == "desc" });
        Some(())
    }

    fn split(text: &str) -> Vec<&str> {
        let (field, order) = text.rsplit_once(':').unwrap_or((text, "asc"));
        vec![field, order]
    }
}
