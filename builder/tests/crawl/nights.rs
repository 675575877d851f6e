//! Two months of the manual's cron line, with seeded faults, against a plain model of what is public.

use crate::Work;
use crate::outages::{FAULTS, PAGES, Site, article, home, word};
use crate::server::status;
use std::collections::BTreeSet;

const NIGHTS: usize = 60;

struct Model {
    site: Site,
    name: usize,
    /// Outages end before this night.
    healthy_from: usize,
    closed_on: Option<usize>,
    withdrawn: BTreeSet<String>,
    /// The withdrawn pages that the crawler has asked for on a good night since.
    seen_withdrawn: BTreeSet<String>,
}

impl Model {
    fn new(name: usize) -> Self {
        let (site, (withdrawn, seen_withdrawn)) = (Site::new(), Default::default());
        // Else the build would merge the sites' pages as copies.
        (0..PAGES).for_each(|number| site.set(&format!("/p{number}"), article(number, name * NIGHTS)));
        site.set("/", home(&word(name)));
        Self { site, name, healthy_from: 0, closed_on: None, withdrawn, seen_withdrawn }
    }

    fn live_through(&mut self, night: usize, random: &mut fastrand::Rng) {
        if self.closed_on.is_some() || night < self.healthy_from {
            return;
        }
        self.site.suffer(None);
        let (number, is_rested) = (random.usize(..PAGES), night > self.healthy_from);
        let path = format!("/p{number}");
        match random.u8(..8) {
            0 | 1 if is_rested => {
                self.site.suffer(Some(FAULTS[random.usize(..FAULTS.len())].1));
                self.healthy_from = night + random.usize(1..=5);
            }
            2 if self.withdrawn.len() < PAGES / 3 => {
                self.site.set(&path, status([401, 403, 404, 410, 451][random.usize(..5)]));
                self.withdrawn.insert(path);
            }
            3 if !self.withdrawn.contains(&path) => self.site.set(&path, article(number, self.name * NIGHTS + night)),
            _ => {}
        }
    }

    fn check(&mut self, night: usize, published: &[String]) {
        let (asked, is_healthy) =
            (self.site.server.take_paths(), night >= self.healthy_from && self.closed_on.is_none());
        self.seen_withdrawn.extend(asked.into_iter().filter(|path| is_healthy && self.withdrawn.contains(path)));
        for path in (0..PAGES).map(|number| format!("/p{number}")).chain(["/".into()]) {
            let is_given_up = self.closed_on.is_some_and(|closed_on| night >= closed_on + 7);
            let is_published = published.contains(&self.site.server.url(&path));
            if is_given_up || self.seen_withdrawn.contains(&path) {
                assert!(!is_published, "night {night}: {path} is still there");
            } else if !self.withdrawn.contains(&path) {
                assert!(is_published, "night {night}: {path} is lost");
            }
        }
    }
}

#[test]
fn the_bundle_holds_what_is_public_after_each_night() {
    let seed = std::env::var("FINDLING_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut random, work) = (fastrand::Rng::with_seed(seed), Work::new());
    let mut models = [0, 1, 2].map(Model::new);
    work.write("seeds", models.iter().map(|model| model.site.server.url("/\n")).collect::<String>());
    for night in 0..NIGHTS {
        if night > 0 {
            work.let_hours_pass(24);
            models.iter_mut().for_each(|model| model.live_through(night, &mut random));
        }
        if night >= 40 && night > models[0].healthy_from && models[0].closed_on.is_none() {
            models[0].site.suffer(Some(FAULTS[random.usize(..FAULTS.len())].1));
            models[0].closed_on = Some(night);
        }
        work.night(&["--seeds", "seeds"]);
        work.expect(0, &["build", "store"]);
        let published = work.hits("tea");
        models.iter_mut().for_each(|model| model.check(night, &published));
    }
    assert!(models[0].closed_on.is_some_and(|night| night + 7 < NIGHTS));
    assert!(models.iter().any(|model| !model.seen_withdrawn.is_empty()));
}
