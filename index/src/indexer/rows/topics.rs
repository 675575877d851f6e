//! The topics that the pages were sorted into. They become a facet, and the directory of a site that has no folders.

use crate::corpus::{Corpus, Page};
use crate::report::{Report, Warning};

/// Every search of a site fetches the pages of all its topics, to count them.
pub const MAX_TOPICS: usize = 200;

/// The setting `topics`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TopicCount {
    #[default]
    Off,
    /// As many as suit the site.
    Chosen,
    Given(usize),
}

#[derive(Default)]
pub struct Topics {
    /// The name of their facet.
    pub filter: String,
    /// By language, and then the largest first.
    pub names: Vec<String>,
    /// For each page, an index into `names`. It is empty if pages were not compared.
    pub of_pages: Vec<Option<u32>>,
}

impl Topics {
    /// None yet. Their facet is `topic`, or `auto_topic` if the owner has a field of that name.
    pub fn new(corpus: &Corpus) -> Self {
        let has_field = |page: &Page, name: &str| {
            let fields = page.fields();
            let all = [&fields.facets, &fields.uncounted, &fields.sorts, &fields.unlisted_sorts];
            all.into_iter().flatten().any(|(own, _)| own.eq_ignore_ascii_case(name))
        };
        let mut filter = String::from("topic");
        while corpus.pages.iter().any(|page| has_field(page, &filter)) {
            filter.insert_str(0, "auto_");
        }
        Self { filter, names: Vec::new(), of_pages: vec![None; corpus.pages.len()] }
    }

    pub fn of_page(&self, page: usize) -> Option<&str> {
        Some(&self.names[(*self.of_pages.get(page)?)? as usize])
    }

    pub fn report(&self, setting: TopicCount, report: &mut Report) {
        let found = self.names.len();
        let fault = match setting {
            TopicCount::Off => return,
            TopicCount::Given(count) if found < count => {
                Some(format!("found {found} and not {count}, as too few pages share words"))
            }
            _ => (found == 0).then(|| "found none, as too few pages share words".into()),
        };
        report.warnings.extend(fault.map(|fault| Warning::new("topics", fault)));
        report.topics = (found > 0).then(|| (self.filter.clone(), self.names.clone()));
    }
}
