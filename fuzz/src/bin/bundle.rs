//! A bundle with any bytes changed gives an answer or an error. Under `cfg(fuzzing)` checksums always
//! pass, so the changes reach the decoders behind them.
#![no_main]

use findling::Bundle;
use findling_core::Request;
use findling_core::search::Sort;
use findling_fuzz::{check_excerpts, example_bundle};
use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

const QUERIES: [&str; 10] =
    ["tea", "\"green tea\" -oolong", "t", "samovr", "绿茶", "lvcha", "чай вода", "xfq", "title:kettle", "set_temp"];

/// The bundle's folder, and its data file with the right bytes.
static SOUND: LazyLock<(PathBuf, PathBuf, Vec<u8>)> = LazyLock::new(|| {
    let folder = example_bundle("bundle");
    let file = folder.join(Bundle::open(&folder).unwrap().data_files().unwrap().first().unwrap());
    let bytes = fs::read(&file).unwrap();
    (folder, file, bytes)
});

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&SOUND), |input: (u8, Vec<(u32, u8)>)| {
    let ((choice, changes), (folder, file, sound)) = (input, &*SOUND);
    let mut bytes = sound.clone();
    changes.iter().for_each(|&(at, byte)| bytes[at as usize % sound.len()] = byte);
    fs::write(file, bytes).unwrap();
    let Ok(mut bundle) = Bundle::open(folder) else { return };
    let request = match QUERIES.get(usize::from(choice) % (QUERIES.len() + 2)) {
        Some(query) => Request { sections: 2, explain: true, ..Request::new(query) },
        None if choice % 2 == 0 => Request {
            filters: vec![vec!["kind".into(), "cup".into()]],
            sort: Some(Sort { field: "price".into(), descending: true }),
            ..Request::new("")
        },
        None => return drop((bundle.data_files(), bundle.pages())),
    };
    bundle.search(&request).iter().for_each(check_excerpts);
});
