//! The frontier of a crawl on one machine, which is the queue in its store.

use super::Frontier;
use super::sites::Sites;
use crate::store::Queue;
use crate::urls::link::Link;
use anyhow::Result;
use url::Url;

impl Frontier for Queue<'_> {
    fn add<'l>(&mut self, links: &'l [Link], referrer: Option<&Url>) -> Result<Vec<&'l Link>> {
        Queue::add(self, links, referrer)
    }

    fn take(&mut self, origin: &str) -> Result<Option<Link>> {
        Queue::take(self, origin)
    }

    fn finish(&mut self, url: &Url, is_passed_over: bool) -> Result<()> {
        Queue::finish(self, url, is_passed_over)
    }

    fn recheck(&mut self, urls: &[Url]) -> Result<()> {
        Queue::recheck(self, urls)
    }

    fn reconsider(&mut self, origin: &str) -> Result<()> {
        Queue::reconsider(self, origin)
    }

    fn close(&mut self, _: &Sites) -> Result<u64> {
        self.waiting_count()
    }
}
