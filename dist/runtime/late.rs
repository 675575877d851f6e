&[include_bytes!("late-advanced.wasm.gz")]
