use crate::bundle::FileName;

/// Why a search failed.
#[derive(Debug, PartialEq)]
pub enum Error {
    /// A block of this file is not what the builder wrote.
    Damaged(FileName),
    QueryTooLong,
    UnknownFilter(String),
    UnknownSort(String),
    /// The value of a search option is not of the kind that the option takes.
    BadOption {
        name: &'static str,
        expected: &'static str,
        actual: String,
    },
}

impl Error {
    /// The kind of the error, as the JS API gives it in `error.code`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Damaged(_) => "damaged",
            Self::QueryTooLong => "queryTooLong",
            Self::UnknownFilter(_) => "unknownFilter",
            Self::UnknownSort(_) => "unknownSort",
            Self::BadOption { .. } => "badOption",
        }
    }

    /// The text of the error, put together without `fmt`, which is large in wasm.
    pub fn message(&self) -> String {
        match self {
            Self::Damaged(file) => [&file.path(), " is damaged: rebuild the bundle or upload it again"].concat(),
            Self::QueryTooLong => "the query is longer than the limit of 2,000 characters".into(),
            Self::UnknownFilter(name) => ["no page has a filter named \"", name, "\""].concat(),
            Self::UnknownSort(name) => ["no page has a sort field named \"", name, "\""].concat(),
            Self::BadOption { name, expected, actual } => {
                [name, " must be ", expected, ", not \"", actual, "\""].concat()
            }
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message())
    }
}

impl std::error::Error for Error {}
