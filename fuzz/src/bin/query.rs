//! Any query gets an answer from a sound bundle.
#![no_main]

use findling::Bundle;
use findling_core::{Error, Request};
use findling_fuzz::{check_excerpts, example_bundle};
use std::sync::{LazyLock, Mutex};

static BUNDLE: LazyLock<Mutex<Bundle>> = LazyLock::new(|| Bundle::open(&example_bundle("query")).unwrap().into());

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&BUNDLE), |bytes: &[u8]| {
    let request = Request { limit: 3, sections: 1, explain: true, ..Request::new(&String::from_utf8_lossy(bytes)) };
    match BUNDLE.lock().unwrap().search(&request) {
        Ok(results) => {
            check_excerpts(&results);
            assert_eq!(results.hits.len(), request.limit.min(results.total as usize));
            assert!(results.hits.iter().all(|hit| hit.score.is_finite()));
        }
        Err(error) => assert_eq!(error.downcast_ref(), Some(&Error::QueryTooLong)),
    }
});
