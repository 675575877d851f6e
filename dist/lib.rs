//! The browser runtime, as `scripts/build-dist` built it, and the licence notices.

/// The JS API. The builder puts the bundle's own constants in front of it.
pub const API: &str = include_str!("runtime/findling.js");

/// The engine, gzipped.
pub const ENGINE: &[u8] = include_bytes!("runtime/engine.wasm.gz");
/// Its late modules, gzipped, in the order in which `findling-core` lists them.
pub const LATE_MODULES: &[&[u8]] = include!("runtime/late.rs");
/// What every bundle has beside its entry script, by name.
pub const SCRIPTS: [(&str, &str); 7] = [
    (NOTICES_NAME, RUNTIME_NOTICES),
    ("findling.d.ts", include_str!("runtime/findling.d.ts")),
    ("findling-ui.js", include_str!("runtime/findling-ui.js")),
    ("findling-results.js", include_str!("runtime/findling-results.js")),
    ("findling-offline.js", include_str!("runtime/findling-offline.js")),
    ("findling-sw.js", include_str!("runtime/findling-sw.js")),
    ("findling-page.js", include_str!("runtime/findling-page.js")),
];
/// The script of similar pages, which only a bundle with that setting has.
pub const RELATED: &str = include_str!("runtime/findling-related.js");
/// The JS API as a client of `/api/search`. The server puts a constant in front of it.
pub const CLIENT: &str = include_str!("runtime/client.js");
pub const SEARCH_PAGE: &str = include_str!("runtime/index.html");
/// The search page and the API as one classic script.
pub const STANDALONE: &str = include_str!("runtime/standalone.js");
/// The script of the owner's page, which only `serve --inspect` gives out.
pub const INSPECTOR: &str = include_str!("runtime/inspector.js");

/// The licences of what a bundle carries to readers, as `scripts/build-notices` wrote them.
pub const RUNTIME_NOTICES: &str = include_str!("notices/runtime.txt");
/// Their file in a bundle.
pub const NOTICES_NAME: &str = "findling-licenses.txt";
/// The licences of the `findling` binary, which holds the runtime too.
pub const BINARY_NOTICES: &str = include_str!("notices/binary.txt");

macro_rules! stemmers {
    ($($code:literal $feature:ident,)*) => {
        /// The gzipped stemmers that are not part of the engine, by language code.
        pub const STEMMERS: &[(&str, &[u8])] = &[$(($code, include_bytes!(concat!("stemmers/", stringify!($feature), ".wasm.gz")))),*];
    };
}

// `scripts/build-dist` builds what this list names.
stemmers! {
    "ar" arabic,
    "az" azerbaijani,
    "ca" catalan,
    "cs" czech,
    "da" danish,
    "de" german,
    "el" greek,
    "eo" esperanto,
    "es" spanish,
    "et" estonian,
    "eu" basque,
    "fa" persian,
    "fi" finnish,
    "fr" french,
    "ga" irish,
    "hi" hindi,
    "hu" hungarian,
    "hy" armenian,
    "id" indonesian,
    "it" italian,
    "lt" lithuanian,
    "ne" nepali,
    "nl" dutch,
    "no" norwegian,
    "pl" polish,
    "pt" portuguese,
    "ro" romanian,
    "ru" russian,
    "sr" serbian,
    "st" sesotho,
    "sv" swedish,
    "ta" tamil,
    "tr" turkish,
    "uk" ukrainian,
    "yi" yiddish,
}
