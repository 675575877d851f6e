&[include_bytes!("late-advanced.wasm.gz"), include_bytes!("late-corrections.wasm.gz"), include_bytes!("late-chinese.wasm.gz"), include_bytes!("late-otherscripts.wasm.gz")]
