//! Reads each kind of source for the corpus.

use super::Source;
use anyhow::Result;
use findling_common::{Progress, some_of};
use findling_crawl::{PageReader, PublishedPage, warc};
use findling_document::PageSink;
use findling_document::records::{RecordFile, is_html_lines, read_html_lines};
use findling_index::Warning;
use findling_index::corpus::{CorpusOptions, PageSource, SourceNotes};
use std::fmt;
use std::path::Path;

const MAX_FIELDS_IN_WARNING: usize = 20;

/// What holds for all sources of one build.
#[derive(Clone, Copy)]
pub struct ReadOptions<'a> {
    pub corpus: &'a CorpusOptions,
    /// The pages of the bundle that the build replaces.
    pub published: &'a [PublishedPage],
    pub progress: Progress,
}

struct Reader<'a> {
    source: &'a Source,
    options: ReadOptions<'a>,
}

impl Source {
    pub(crate) fn reader<'a>(&'a self, options: ReadOptions<'a>) -> impl PageSource {
        Reader { source: self, options }
    }
}

impl PageSource for Reader<'_> {
    fn read(&self, visit: &PageSink) -> Result<SourceNotes<'_>> {
        let ReadOptions { corpus, published, progress } = self.options;
        let mut notes = SourceNotes::default();
        match *self.source {
            Source::Folder(ref folder) => notes = folder.read(corpus.base_url.as_deref(), progress, visit)?,
            Source::Records(ref path) if is_html_lines(path) => read_html_lines(path, visit)?,
            Source::Records(ref path) => notes = read_records(path, self.options, visit)?,
            Source::Archives { ref paths, publishes_private } => warc::read(paths, publishes_private, progress, visit)?,
            Source::Store { ref path, ref peers, publishes_private } => {
                PageReader { publishes_private, progress, visit }.read_store(path, peers)?
            }
            Source::Sites { ref crawl, publishes_private } => {
                let crawled = crawl.run_once(published, progress)?;
                PageReader { publishes_private, progress, visit }.read(&crawled.store, &[])?;
                notes.warnings.extend(crawled.warnings.into_iter().map(|message| Warning::new("crawl", message)));
            }
        }
        Ok(notes)
    }

    fn is_folder(&self) -> bool {
        self.source.folder().is_some()
    }

    fn place_of(&self, url: &str) -> String {
        match self.source {
            Source::Folder(folder) => folder.file_at(url).display().to_string(),
            source => source.to_string(),
        }
    }
}

impl fmt::Display for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(f)
    }
}

fn read_records(path: &Path, options: ReadOptions, visit: &PageSink) -> Result<SourceNotes<'static>> {
    let file = RecordFile::open(path, &options.corpus.records, &options.corpus.rules.fields)?;
    let bar = options.progress.bar("Reading", file.count);
    file.for_each_page(&|name, page| {
        bar.inc(1);
        visit(name, page)
    })?;
    let mut notes =
        SourceNotes { fields: file.fields, excluded_fields: file.excluded_fields, ..SourceNotes::default() };
    for column in file.unnamed_columns {
        let message = format!("column {column} has no heading, and is left out");
        notes.warnings.push(Warning::new(path.display().to_string(), message));
    }
    if !file.private_fields.is_empty() {
        let names = some_of(&file.private_fields, MAX_FIELDS_IN_WARNING);
        let message = format!("held back the fields {names}: name one under [fields] to publish it");
        notes.warnings.push(Warning::new(path.display().to_string(), message));
    }
    Ok(notes)
}
