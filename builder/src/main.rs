// Parsing HTML is mostly small allocations, which this allocator makes much cheaper.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    findling_document::use_workers();
    findling::cli::run()
}
