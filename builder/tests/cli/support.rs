//! A site in a temporary folder, and the binary to run on it.

pub use crate::shared::files;
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

pub const FILLER: &str = "Further remarks deal with invoices, parcels and holidays. ";

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// A run that a signal ended has the code -1.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Asserts that the run failed with one line that holds `cause`.
    #[track_caller]
    pub fn assert_fails(&self, code: i32, cause: &str) {
        assert_eq!(self.code, code, "{}", self.stderr);
        assert!(self.stderr.contains(cause) && self.stderr.lines().count() == 1, "{}", self.stderr);
    }
}

/// The pages are in `site/` of the folder that commands run in, and the bundle in `site/findling/`.
pub struct Site(tempfile::TempDir);

pub fn titled(title: &str, body: &str) -> String {
    format!("<title>{title}</title><h1>{title}</h1>{body}")
}

impl Site {
    pub fn empty() -> Self {
        let site = Self(tempfile::Builder::new().prefix("test").tempdir().unwrap());
        fs::create_dir(site.path("site")).unwrap();
        site
    }

    /// A name without a dot gets `.html`.
    pub fn unbuilt<N: AsRef<str>, P: AsRef<[u8]>>(pages: impl IntoIterator<Item = (N, P)>) -> Self {
        let site = Self::empty();
        for (name, page) in pages {
            let name = name.as_ref();
            site.write(&format!("site/{name}{}", if name.contains('.') { "" } else { ".html" }), page);
        }
        site
    }

    pub fn of<N: AsRef<str>, P: AsRef<[u8]>>(pages: impl IntoIterator<Item = (N, P)>) -> Self {
        let site = Self::unbuilt(pages);
        site.build(&[]);
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_findling"));
        command.args(arguments).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        Output::of(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &[&str]) -> Output {
        let output = self.run(arguments);
        assert_eq!(output.code, 0, "{}", output.stderr);
        output
    }

    #[track_caller]
    pub fn build(&self, flags: &[&str]) -> Output {
        self.succeed(&[&["build", "site"], flags].concat())
    }

    #[track_caller]
    pub fn search_with(&self, query: &str, flags: &[&str]) -> Value {
        serde_json::from_str(
            &self.succeed(&[&["search", "--json"], flags, &["--", "site/findling", query]].concat()).stdout,
        )
        .unwrap()
    }

    #[track_caller]
    pub fn search(&self, query: &str) -> Value {
        self.search_with(query, &[])
    }

    /// The names of the pages found, in order, with spaces between.
    #[track_caller]
    pub fn find(&self, query: &str) -> String {
        names(&self.search(query))
    }

    /// The same in alphabetical order.
    #[track_caller]
    pub fn find_set(&self, query: &str) -> String {
        let found = names(&self.search_with(query, &["--limit", "1000"]));
        let mut names: Vec<_> = found.split(' ').collect();
        names.sort_unstable();
        names.join(" ")
    }

    #[track_caller]
    pub fn first(&self, query: &str) -> String {
        self.find(query).split(' ').next().unwrap().into()
    }

    /// The first hit's `meta`, without the title that every hit has there.
    #[track_caller]
    pub fn meta(&self, query: &str) -> Value {
        let mut meta = self.search(query)["hits"][0]["meta"].take();
        meta.as_object_mut().expect("there is a hit").remove("title");
        meta
    }

    #[track_caller]
    pub fn excerpt(&self, query: &str) -> String {
        self.search(query)["hits"][0]["excerpt"].as_str().expect("there is a hit").into()
    }
}

pub fn names(results: &Value) -> String {
    let name = |hit: &Value| {
        hit["url"]
            .as_str()
            .unwrap()
            .split('#')
            .next()
            .unwrap()
            .trim_start_matches('/')
            .trim_end_matches(".html")
            .to_owned()
    };
    results["hits"].as_array().unwrap().iter().map(name).collect::<Vec<_>>().join(" ")
}

/// A made-up word for each number. The stemmer leaves it alone, and none starts another.
pub fn word(number: usize) -> String {
    let syllable = |n: usize| format!("{}{}", char::from(b"bdfgkmprvz"[n % 10]), char::from(b"aou"[n / 10 % 3]));
    format!("{}{}{}x", syllable(number), syllable(number / 30), syllable(number / 900))
}

/// A title and a text of made-up words. Pages on one `subject` share many, and all pages share a few.
pub fn on_subject(subject: usize, seed: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    let mut any_word =
        |at| if at % 3 == 0 { word(random.usize(..60)) } else { word(100 * (subject + 1) + random.usize(..40)) };
    let text = (0..60).map(&mut any_word).collect::<Vec<_>>().join(" ");
    titled(&format!("{} {seed}", word(100 * (subject + 1))), &format!("<p>{text}</p>"))
}

/// A number below `limit`, the lower the likelier, as words and links are.
pub fn zipf(random: &mut fastrand::Rng, limit: usize) -> usize {
    ((limit as f64 + 1.0).powf(random.f64()) as usize - 1).min(limit - 1)
}

/// Linked pages of made-up words, in a few folders.
pub fn generated(seed: u64, pages: usize, words: usize) -> Site {
    let mut random = fastrand::Rng::with_seed(seed);
    let name = |page: usize| format!("f{}/p{page}", page % 3);
    Site::unbuilt((0..pages).map(|page| {
        let mut text = |count| (0..count).map(|_| word(zipf(&mut random, 5000))).collect::<Vec<_>>().join(" ");
        let (title, heading, first, second) = (text(3), text(2), text(words / 2), text(words / 2));
        let link = name(zipf(&mut random, pages));
        (
            name(page),
            titled(&title, &format!("<p>{first}<h2 id=more>{heading}</h2><p>{second} <a href=/{link}.html>→</a>")),
        )
    }))
}
