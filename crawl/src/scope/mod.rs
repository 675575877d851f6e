//! Which URLs belong to a crawl.

pub mod seed;
pub mod seed_file;

use crate::options::CrawlSettings;
use crate::urls::origin;
use findling_document::Format;
use findling_document::web::UrlPattern;
use foldhash::HashMap;
use seed::Seed;
use url::Url;

/// Files with these endings are not worth a request, unless a [`Format`] reads them.
const NOT_PAGES: &str = "7z apk avi avif bin bmp bz2 css deb dmg doc eot exe flac gif ico iso jar jpeg jpg \
    m4a mkv mov mp3 mp4 mpeg msi odp ods ogg otf png ppt pptx rar rpm svg tar tgz tif tiff ttf wasm wav webm \
    webp woff woff2 xls xlsx xz zip";

/// The default has no seeds, so no URL belongs to it.
#[derive(Default)]
pub struct Scope {
    /// By origin.
    seeds: HashMap<String, Vec<Seed>>,
    include: Vec<UrlPattern>,
    exclude: Vec<UrlPattern>,
    follow: Vec<UrlPattern>,
}

impl Scope {
    pub fn new(all_seeds: Vec<Seed>, settings: CrawlSettings) -> Self {
        let mut seeds: HashMap<String, Vec<Seed>> = HashMap::default();
        all_seeds.into_iter().for_each(|seed| seeds.entry(seed.origin().into()).or_default().push(seed));
        let [include, exclude, follow] =
            [settings.include, settings.exclude, settings.follow].map(|texts| UrlPattern::all(&texts));
        Self { seeds, include, exclude, follow }
    }

    /// Whether the owner says that a URL is no trap.
    pub fn is_followed(&self, url: &Url) -> bool {
        self.follow.iter().any(|filter| filter.matches(url.as_str()))
    }

    pub fn seeds_at(&self, origin: &str) -> &[Seed] {
        self.seeds.get(origin).map_or(&[], Vec::as_slice)
    }

    pub fn seed(&self, url: &Url) -> Option<&Seed> {
        self.seeds_at(origin(url)).iter().find(|seed| seed.url == *url)
    }

    /// The seed that a page belongs to: itself, or else the one with the narrowest folder around it.
    fn owning_seed(&self, url: &Url) -> Option<&Seed> {
        let around = self.seeds_at(origin(url)).iter().rev().filter(|seed| seed.covers(url.path()));
        self.seed(url).or_else(|| around.max_by_key(|seed| seed.folder.len()))
    }

    pub fn category(&self, url: &Url) -> Option<String> {
        self.owning_seed(url)?.category.clone()
    }

    /// Why a page does not belong to the crawl. A seed always does.
    pub fn reason_to_skip(&self, url: &Url) -> Option<String> {
        let ending = url.path().rsplit_once('.').map_or("", |(_, ending)| ending);
        match self.owning_seed(url) {
            None => Some("outside the folders of the seeds".into()),
            Some(seed) if seed.given == *url => None,
            Some(seed) if seed.url == *url => self.exclusion(url),
            _ if !self.include.is_empty() && !self.include.iter().any(|filter| filter.matches(url.as_str())) => {
                Some("matches no --include pattern".into())
            }
            _ if NOT_PAGES.split(' ').any(|other| ending.eq_ignore_ascii_case(other))
                && Format::of_name(url.path()).is_none() =>
            {
                Some("not a web page, by its name".into())
            }
            _ => self.exclusion(url),
        }
    }

    /// Sitemaps and feeds may lie anywhere on a seed's site, so this is all that holds for them.
    pub fn exclusion(&self, url: &Url) -> Option<String> {
        self.exclude
            .iter()
            .find(|filter| filter.matches(url.as_str()))
            .map(|filter| format!("matches --exclude {}", filter.text))
    }
}
