//! The crawl loop. It alone uses the store, and keeps as many visits under way as politeness allows.

use super::record::{Job, Recorder};
use super::{RunInputs, inbox};
use crate::clock::now;
use crate::frontier::sites::{Sites, State};
use crate::frontier::{Announcement, Frontier};
use crate::http::fetch::Failure;
use crate::http::guard::AddressSpace;
use crate::store::{Outcome, Store};
use crate::urls::link::LinkKind;
use crate::visit::render::Browser;
use crate::visit::{Answer, Visitor};
use anyhow::Result;
use findling_common::Progress;
use findling_document::web::robots::RobotsTxt;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::task::JoinSet;
use tokio::time::sleep;
use url::Url;

/// The wait before each attempt.
const BACKOFF: [Duration; 3] = [Duration::ZERO, Duration::from_millis(500), Duration::from_millis(1500)];
/// After so many failures, robots.txt is read again to see whether the whole site is down.
const MAX_FAILURES_IN_A_ROW: u32 = 5;
const ROBOTS_LIFETIME: Duration = Duration::from_secs(24 * 3600);
const MAX_CRAWL_DELAY: Duration = Duration::from_secs(600);
/// A killed crawl repeats at most this many finished visits, and at most those of one tick.
const MAX_UNSAVED: usize = 8;
const TICK: Duration = Duration::from_millis(200);

/// What a run did.
#[derive(Default)]
pub struct Summary {
    pub fetched: u64,
    pub unchanged: u64,
    pub removed: u64,
    pub failed: u64,
    /// The pages in the store.
    pub stored: u64,
    pub waiting: u64,
    /// What kept URLs waiting.
    pub limit: Option<Limit>,
    /// Of seeds that could not be crawled, outages, traps, and pages that were refused or past a limit.
    pub warnings: Vec<String>,
}

/// A setting that cuts a run short. It displays as its flag.
#[derive(Clone, Copy, PartialEq)]
pub enum Limit {
    Pages,
    Disk,
    Time,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pages => "--max-pages",
            Self::Disk => "--max-disk",
            Self::Time => "--max-time",
        })
    }
}

enum Finished {
    RobotsTxt { site: usize, visitor: Visitor, robots: Result<RobotsTxt, Failure> },
    Visit { job: Box<Job>, answer: Result<Answer, Failure> },
}

struct Scheduler<'a, F> {
    recorder: Recorder<'a, F>,
    /// Each with the number of its attempt.
    tasks: JoinSet<(Finished, usize)>,
    /// Visits under way that may add a page.
    new_pages: u64,
    is_disk_limit_reached: bool,
    unsaved: usize,
}

/// Takes a store with a transaction begun, and commits it.
pub fn run(store: &Store, frontier: impl Frontier, inputs: RunInputs, progress: Progress) -> Result<Summary> {
    let settings = store.settings()?;
    let runtime = tokio::runtime::Runtime::new()?;
    let (browser, _browser_guard) =
        (settings.render == Some(true)).then(|| Browser::start(&runtime)).transpose()?.unzip();
    let recorder = Recorder {
        store,
        frontier,
        sites: Sites::new(&inputs.credentials, &inputs.network, &settings, browser)?,
        scope: store.scope()?,
        summary: Summary { stored: store.page_count()?, ..Summary::default() },
        settings,
        acceptance: inputs.acceptance,
        traps: Default::default(),
    };
    let scheduler =
        Scheduler { recorder, tasks: JoinSet::new(), new_pages: 0, is_disk_limit_reached: false, unsaved: 0 };
    let summary = runtime.block_on(scheduler.run(progress));
    // A name server that does not answer must not hold up the end.
    runtime.shutdown_background();
    summary
}

impl<F: Frontier> Scheduler<'_, F> {
    async fn run(mut self, progress: Progress) -> Result<Summary> {
        let (store, start) = (self.recorder.store, Instant::now());
        let counter = progress.counter("Crawling");
        let mut ticks = tokio::time::interval(TICK);
        ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        self.recorder.enqueue_seeds(&store.seeds()?)?;
        // A run that was killed has left its findings.
        self.recorder.judge_sites()?;
        self.tick()?;
        loop {
            self.start_tasks()?;
            if self.recorder.settings.max_time().is_some_and(|limit| start.elapsed() >= limit) {
                self.recorder.summary.limit = Some(Limit::Time);
                break;
            }
            tokio::select! {
                biased;
                _ = ticks.tick() => self.tick()?,
                done = self.tasks.join_next(), if !(self.tasks.is_empty() && self.recorder.frontier.expects_more()) => match done.transpose()? {
                    Some((Finished::RobotsTxt { site, visitor, robots }, attempt)) => self.robots_done(site, visitor, robots, attempt)?,
                    Some((Finished::Visit { job, answer }, attempt)) => self.visit_done(job, answer, attempt)?,
                    None => break store.end_round()?,
                },
            }
            if self.unsaved >= MAX_UNSAVED {
                self.save()?;
            }
            counter.set_position(self.recorder.summary.fetched + self.recorder.summary.unchanged);
        }
        self.recorder.judge_sites()?;
        self.recorder.warn_of_traps();
        store.commit()?;
        Ok(Summary { waiting: self.recorder.frontier.close(&self.recorder.sites)?, ..self.recorder.summary })
    }

    fn save(&mut self) -> Result<()> {
        let Recorder { store, settings, frontier, .. } = &mut self.recorder;
        store.commit()?;
        frontier.saved()?;
        self.unsaved = 0;
        if let Some(limit) = settings.max_bytes() {
            self.is_disk_limit_reached = store.bytes()? >= limit;
        }
        store.begin()
    }

    /// Takes new seeds, saves, and synchronises with the other workers.
    fn tick(&mut self) -> Result<()> {
        let store = self.recorder.store;
        for (file, seeds) in store.folder.as_deref().map(inbox::read).transpose()?.unwrap_or_default() {
            store.add_seeds(&seeds)?;
            self.recorder.enqueue_seeds(&seeds)?;
            self.save()?;
            std::fs::remove_file(file)?;
        }
        self.save()?;
        let room = self.recorder.settings.connections().saturating_sub(self.tasks.len());
        let announcements = self.recorder.frontier.synchronise(&mut self.recorder.sites, room)?;
        announcements.into_iter().try_for_each(|announcement| self.recorder.apply_announcement(announcement))
    }

    fn start_tasks(&mut self) -> Result<()> {
        while self.tasks.len() < self.recorder.settings.connections()
            // Whether the store is full shows only when the visits under way have ended.
            && !(self.new_pages > 0 && self.limit().is_some())
            && let Some(&site) = self.recorder.sites.awake.first()
        {
            if !self.advance(site)? {
                self.recorder.sites.awake.remove(&site);
            }
        }
        Ok(())
    }

    /// The limit that leaves no room for another page.
    fn limit(&self) -> Option<Limit> {
        let pages = self.recorder.summary.stored + self.new_pages;
        let is_full = self.recorder.settings.max_pages().is_some_and(|limit| pages >= limit);
        is_full.then_some(Limit::Pages).or(self.is_disk_limit_reached.then_some(Limit::Disk))
    }

    /// Takes one step on a site. Returns false if there is none to take for now.
    fn advance(&mut self, number: usize) -> Result<bool> {
        let site = &mut self.recorder.sites.all[number];
        match site.state {
            _ if !self.recorder.frontier.holds(&site.origin) => return Ok(false),
            State::NeedsRobots => self.read_robots(number, 0)?,
            State::Open(since) if since.elapsed() > ROBOTS_LIFETIME => site.state = State::NeedsRobots,
            State::Open(_) if site.busy < self.recorder.settings.per_host() => {
                let Some(link) = self.recorder.frontier.take(&site.origin)? else {
                    return if site.busy == 0 { self.recorder.probe(number) } else { Ok(false) };
                };
                let Some(job) = self.recorder.admit(number, link)? else { return Ok(true) };
                match self.limit().filter(|_| !job.is_stored && job.last.outcome != Outcome::List) {
                    Some(limit) => self.recorder.summary.limit = Some(limit),
                    None => self.visit(Box::new(job), 0),
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn spawn(&mut self, attempt: usize, task: impl Future<Output = Finished> + Send + 'static) {
        self.tasks.spawn(async move {
            if attempt > 0 {
                sleep(BACKOFF[attempt]).await;
            }
            (task.await, attempt)
        });
    }

    fn read_robots(&mut self, number: usize, attempt: usize) -> Result<()> {
        let site = &mut self.recorder.sites.all[number];
        site.state = State::ReadingRobots;
        let (mut visitor, url) = (site.visitor.clone(), Url::parse(&site.origin)?.join("/robots.txt")?);
        self.spawn(
            attempt,
            async move { Finished::RobotsTxt { robots: visitor.robots(url).await, site: number, visitor } },
        );
        Ok(())
    }

    fn visit(&mut self, job: Box<Job>, attempt: usize) {
        let site = &mut self.recorder.sites.all[job.site];
        site.busy += 1;
        self.new_pages += u64::from(!job.is_stored);
        let visitor = site.visitor.clone();
        self.spawn(attempt, async move { Finished::Visit { answer: visitor.visit(&job.link, &job.known).await, job } });
    }

    fn robots_done(
        &mut self,
        number: usize,
        visitor: Visitor,
        robots: Result<RobotsTxt, Failure>,
        attempt: usize,
    ) -> Result<()> {
        let site = &mut self.recorder.sites.all[number];
        // Behind a proxy the address space is only a guess, and a sitemap's host has that of the site that named it.
        if site.is_seeded && !visitor.fetcher.has_proxy {
            self.recorder.store.change_site(&site.origin, |record| record.address_space = visitor.address_space)?;
            if visitor.address_space == Some(AddressSpace::Public) {
                self.recorder.frontier.announce(Announcement::Public { origin: site.origin.clone() })?;
            }
        }
        site.visitor = visitor;
        let problem = match robots {
            Ok(robots) if robots.delay() > MAX_CRAWL_DELAY => {
                format!("its Crawl-delay is longer than the limit of {} s", MAX_CRAWL_DELAY.as_secs())
            }
            Ok(robots) => {
                site.visitor.limiter.slow_to(robots.delay());
                (site.visitor.robots, site.state, site.failures_in_a_row) =
                    (Arc::new(robots), State::Open(Instant::now()), 0);
                self.recorder.sites.awake.insert(number);
                return self.recorder.apply_robots(number);
            }
            Err(_) if self.record_pause(number)? => return Ok(()),
            Err(failure) if failure.is_transient && attempt + 1 < BACKOFF.len() => {
                return self.read_robots(number, attempt + 1);
            }
            Err(failure) => {
                let monitor = &mut self.recorder.sites.all[number].monitor;
                monitor.is_unreachable = !monitor.has_answered;
                format!("cannot read robots.txt: {}", failure.reason)
            }
        };
        let site = &mut self.recorder.sites.all[number];
        site.state = State::Closed;
        if !site.is_seeded {
            self.recorder.summary.warnings.push(format!("{}, which has a site's sitemap: {problem}", site.origin));
            return Ok(());
        }
        self.recorder.store.change_site(&site.origin, |record| record.problem = Some(problem))
    }

    fn visit_done(&mut self, job: Box<Job>, answer: Result<Answer, Failure>, attempt: usize) -> Result<()> {
        self.recorder.sites.all[job.site].busy -= 1;
        self.recorder.sites.awake.insert(job.site);
        self.new_pages -= u64::from(!job.is_stored);
        self.unsaved += 1;
        if self.record_pause(job.site)? && answer.is_err() {
            return Ok(());
        }
        let site = &mut self.recorder.sites.all[job.site];
        let is_open = matches!(site.state, State::Open(_));
        match &answer {
            Err(failure) if failure.is_transient && attempt + 1 < BACKOFF.len() && job.link.kind != LinkKind::Guess => {
                self.visit(job, attempt + 1);
                return Ok(());
            }
            Err(_) if is_open && site.failures_in_a_row + 1 >= MAX_FAILURES_IN_A_ROW => site.state = State::NeedsRobots,
            Err(_) => site.failures_in_a_row += 1,
            Ok(_) => site.failures_in_a_row = 0,
        }
        self.recorder.record(&job, answer)
    }

    /// Stores a pause that the host asked for. Returns whether it is so long that the site is closed.
    fn record_pause(&mut self, number: usize) -> Result<bool> {
        let site = &self.recorder.sites.all[number];
        let (until, is_long) = (site.visitor.limiter.paused_until(), site.visitor.limiter.is_paused_for_long());
        if until > now() {
            self.recorder.store.change_site(&site.origin, |record| record.paused_until = until)?;
            self.recorder.frontier.announce(Announcement::Paused { origin: site.origin.clone(), until })?;
            self.save()?;
        }
        if is_long {
            self.recorder.sites.all[number].state = State::Closed;
        }
        Ok(is_long)
    }
}
