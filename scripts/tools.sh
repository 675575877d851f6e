# shellcheck shell=bash
# What the other scripts share. They source it from the project's root, and it installs what they lack into .tools/.

TOOLS=${FINDLING_TOOLS:-$PWD/.tools}
PATH=$TOOLS/bin:$TOOLS/binaryen/bin:$PATH:$TOOLS/python/bin:/usr/sbin
# conda-forge's Rust, for machines where rustup cannot add the wasm32 target.
WASM_RUST=1.96.0

has() { command -v "$1" >/dev/null; }

step() { printf '\n== %s\n' "$*"; }

fail() {
  echo "error: $*" >&2
  exit 1
}

# Installs conda-forge's packages into the environment named first.
conda_install() {
  local name=$1
  shift
  micromamba create --yes --quiet --prefix "$TOOLS/$name" --channel conda-forge "$@"
}

as_root() { if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi; }

apt_update() {
  has apt-get || fail "this needs Debian's apt-get${*:+, or install $* yourself}"
  [[ -n ${APT_IS_UPDATED:-} ]] || as_root apt-get update -qq
  APT_IS_UPDATED=1
}

apt_install() {
  apt_update "$@"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# For programs whose Debian package has their name.
need_from_debian() {
  local program
  for program in "$@"; do has "$program" || apt_install "$program"; done
}

pip_install() {
  [[ -x $TOOLS/python/bin/pip ]] || python3 -m venv "$TOOLS/python" || { apt_install python3-venv && python3 -m venv "$TOOLS/python"; }
  "$TOOLS/python/bin/pip" install --quiet "$@"
}

# need PROGRAM PACKAGE [FALLBACK...]: from conda-forge if micromamba is here, else by FALLBACK or from Debian.
need() {
  local program=$1 package=$2
  shift 2
  has "$program" && return
  if has micromamba; then
    conda_install "$package" "$package"
    mkdir -p "$TOOLS/bin"
    ln -sf "$TOOLS/$package/bin/$program" "$TOOLS/bin/"
  elif (($#)); then
    "$@"
  else
    apt_install "$package"
  fi
}

# Installs the locked npm packages of a folder, unless they are there.
need_packages() {
  has npm || fail "install Node.js 20.19 or later and run this again"
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || npm ci --prefix "$1" --no-audit --no-fund
}

# The engine is built with its own copy of the standard library, so that needs its source.
has_wasm_target() {
  local libraries
  libraries=$(rustc --print sysroot)/lib/rustlib
  [[ -d $libraries/wasm32-unknown-unknown && -d $libraries/src/rust/library ]]
}

# Runs a command with a Rust that can build for wasm32.
with_wasm_rust() {
  if ! has_wasm_target && [[ ! -x $TOOLS/wasm-rust/bin/cargo ]] && ! { rustup target add wasm32-unknown-unknown && rustup component add rust-src; } 2>/dev/null; then
    has micromamba || fail "cannot add the wasm32 target: install rustup or micromamba"
    conda_install wasm-rust "rust=$WASM_RUST" "rust-src=$WASM_RUST" "rust-std-wasm32-unknown-unknown=$WASM_RUST"
  fi
  if has_wasm_target; then
    "$@"
  else
    PATH=$TOOLS/wasm-rust/bin:$PATH "$@"
  fi
}

need_wasm_tools() {
  local version
  version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
  [[ $(wasm-bindgen --version 2>/dev/null) == *" $version" ]] ||
    cargo install --locked --force --root "$TOOLS" --bin wasm-bindgen "wasm-bindgen-cli@$version"
  need trunk trunk cargo install --locked --root "$TOOLS" trunk
  need wasm-split binaryen
  (($(wasm-split --version | awk '{ print $3 + 0 }') >= 117)) || fail "install binaryen 117 or later, or micromamba"
  need_packages web
}

# Runs a build for the browser. A panic is a bare trap, in the standard library too: that leaves out
# all formatting code, a sixth of the engine, and the paths of this machine. Cargo counts it as unstable.
for_wasm() {
  RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zunstable-options -Cpanic=immediate-abort" \
    CARGO_UNSTABLE_BUILD_STD=std,panic_abort CARGO_UNSTABLE_BUILD_STD_FEATURES=optimize_for_size \
    CARGO_TARGET_DIR=$PWD/target/wasm-build with_wasm_rust "$@"
}

# Builds the browser runtime into target/web.
build_runtime() {
  need_wasm_tools
  # trunk runs offline, so that it downloads no tools. It needs the crates of the whole workspace, and those that the
  # standard library itself has for wasm32.
  for_wasm cargo fetch --quiet --locked
  for_wasm cargo fetch --quiet --locked --target wasm32-unknown-unknown
  for_wasm trunk build --config web/Trunk.toml
}

# check_size BUDGET FILE...: of files in dist/runtime/, gzipped.
check_size() {
  local budget=$1 size=0 file
  shift
  for file in "$@"; do
    size=$((size + $(if [[ $file == *.gz ]]; then cat; else gzip -9; fi <"dist/runtime/$file" | wc -c)))
  done
  ((size <= budget)) || fail "$* have $size bytes gzipped, past their budget of $budget"
}

check_runtime_size() {
  # Every reader downloads these before the first result.
  check_size 66000 findling.js engine.wasm.gz hits.wasm.gz
  check_size 21000 extras.wasm.gz
}

# Prints the files that git would track under these paths, each after its name.
print_sources() {
  git ls-files --cached --others --exclude-standard -- "$@" | LC_ALL=C sort -u | while read -r file; do
    [[ ! -f $file ]] || { echo "$file" && cat "$file"; }
  done
}

stemmer_languages() { sed -n 's/^    "[a-z]*" \([a-z]*\),$/\1/p' dist/lib.rs; }

# Hashes of all that the parts of dist/ are built from.
runtime_hash() {
  { grep -E '^(frostem|wasm-bindgen) ' Cargo.toml && print_sources core/src engine-wasm web/src web/index.html web/*.js web/Trunk.toml; } |
    git hash-object --stdin
}

stemmers_hash() {
  { grep '^frostem ' Cargo.toml && stemmer_languages && print_sources stemmer-wasm; } | git hash-object --stdin
}

# Only crates of others have a checksum.
notices_hash() {
  { grep '^checksum ' Cargo.lock && print_sources scripts/notices; } | git hash-object --stdin
}
