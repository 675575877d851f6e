# shellcheck shell=bash
# What the other scripts share. They source it from the project's root, and it installs what they lack into .tools/.

TOOLS=${FINDLING_TOOLS:-$PWD/.tools}
PATH=$TOOLS/bin:$TOOLS/binaryen/bin:$PATH:$TOOLS/python/bin:/usr/sbin
# The compiler of dist/. Its size and the splitting of the engine depend on the version, so all machines use this one.
WASM_RUST=1.96.0
# In the browser a panic is a bare trap, in the standard library too. That leaves out all formatting code, a sixth of the
# engine, and the paths of this machine. Cargo counts it as unstable.
WASM_FLAGS=(
  RUSTC_BOOTSTRAP=1
  "RUSTFLAGS=-Zunstable-options -Cpanic=immediate-abort"
  "CARGO_UNSTABLE_BUILD_STD=std,panic_abort"
  CARGO_UNSTABLE_BUILD_STD_FEATURES=optimize_for_size
)

has() { command -v "$1" >/dev/null; }

step() { printf '\n== %s\n' "$*"; }

fail() {
  echo "error: $*" >&2
  exit 1
}

project_version() { sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml; }

# As Node.js names it, such as linux-x64.
this_platform() { node --print 'process.platform + "-" + process.arch'; }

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

# Tests and benchmarks find it here, unless OPENSEARCH_HOME names another.
need_opensearch() {
  [[ -n ${OPENSEARCH_HOME:-} || -d $TOOLS/opensearch/libexec/opensearch/plugins ]] && return
  has micromamba || fail "install micromamba, or unpack OpenSearch 3 and set OPENSEARCH_HOME"
  conda_install opensearch "opensearch=3.5"
  # It needs this folder, and may not run as the user who could make it.
  mkdir -p "$TOOLS/opensearch/libexec/opensearch/plugins"
}

# Installs the locked npm packages of a folder, unless they are there.
need_packages() {
  has npm || fail "install Node.js 20.19 or later and run this again"
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || npm ci --prefix "$1" --no-audit --no-fund
}

# Runs a command with the pinned Rust, its wasm32 target, and the standard library's source, which is compiled anew.
with_wasm_rust() {
  if [[ ! -x $TOOLS/rust-$WASM_RUST/bin/cargo ]] && has micromamba; then
    conda_install "rust-$WASM_RUST" "rust=$WASM_RUST" "rust-src=$WASM_RUST" "rust-std-wasm32-unknown-unknown=$WASM_RUST"
  fi
  if [[ -x $TOOLS/rust-$WASM_RUST/bin/cargo ]]; then
    PATH=$TOOLS/rust-$WASM_RUST/bin:$PATH "$@"
  else
    rustup toolchain install "$WASM_RUST" --no-self-update --profile minimal --component clippy,rust-src \
      --target wasm32-unknown-unknown >&2 || fail "cannot get Rust $WASM_RUST: install rustup or micromamba"
    rustup run "$WASM_RUST" "$@"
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

# Runs a build for the browser.
for_wasm() { with_wasm_rust env "${WASM_FLAGS[@]}" "CARGO_TARGET_DIR=$PWD/target/wasm-build" "$@"; }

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
  check_size 70000 findling.js engine.wasm.gz
  local module
  for module in dist/runtime/late-*; do check_size 24000 "${module##*/}"; done
}

# Prints the files that git would track under these paths, each after its name.
print_sources() {
  git ls-files --cached --others --exclude-standard -- "$@" | LC_ALL=C sort -u | while read -r file; do
    [[ ! -f $file ]] || { echo "$file" && cat "$file"; }
  done
}

stemmer_languages() { sed -n 's/^    "[a-z]*" \([a-z]*\),$/\1/p' dist/lib.rs; }

# What all wasm is built with: the compiler, its flags, and the workspace's dependencies and profiles.
wasm_settings() {
  printf '%s\n' "$WASM_RUST" "${WASM_FLAGS[@]}"
  grep -E '^(frostem|js-sys|postcard|serde|wasm-bindgen) ' Cargo.toml
  sed -n -E '/^\[profile\.(release|wasm)\]/,/^$/p' Cargo.toml
}

# Hashes of all that the parts of dist/ are built from.
runtime_hash() {
  { wasm_settings && print_sources Cargo.lock core/Cargo.toml core/src engine-wasm web/src web/index.html web/*.{js,json,toml}; } |
    git hash-object --stdin
}

# The stemmers take minutes to build, so of the lock file they count only the one crate that they use.
stemmers_hash() {
  { wasm_settings && grep -A 3 '^name = "frostem"' Cargo.lock && stemmer_languages && print_sources scripts/build-dist stemmer-wasm; } |
    git hash-object --stdin
}

# Only crates of others have a checksum.
notices_hash() {
  { grep '^checksum ' Cargo.lock && print_sources scripts/notices index/word-lists/NOTICES.txt; } | git hash-object --stdin
}
