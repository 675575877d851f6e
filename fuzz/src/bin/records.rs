//! Any file of records gives an error, or else a page or a reason for each record that it counts.
#![no_main]

use findling_document::records::RecordFile;
use std::sync::atomic::{AtomicUsize, Ordering};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.csv", "a.json", "a.jsonl"] {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        let Ok(file) = RecordFile::open(&path, &[], &[]) else { continue };
        let visits = AtomicUsize::new(0);
        let count = |_, _| {
            visits.fetch_add(1, Ordering::Relaxed);
            Ok(())
        };
        file.for_each_page(&count).unwrap();
        assert_eq!(visits.into_inner(), file.count);
    }
});
