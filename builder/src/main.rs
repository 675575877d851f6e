// Parsing HTML is mostly small allocations, which this allocator makes much cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // `--semantic` runs a batch of words on each core. candle would split each batch again, among threads that spin while they
    // wait, which doubles the time on a busy machine. Only this variable turns that off.
    #[expect(unsafe_code, reason = "no other thread runs yet, so none can be reading the environment")]
    unsafe {
        std::env::set_var("CANDLE_NUM_THREADS", "1")
    };
    findling_document::use_workers();
    findling::cli::run()
}
