//! The top-level modules of a crate import one another in one direction only. Cargo sees to the same between crates.

use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;
use walkdir::WalkDir;

/// The items that `lib.rs` defines count as one more module. What it only re-exports counts for the module that has it.
const ROOT: &str = "lib.rs";

/// For each top-level module, the others that it imports from.
type Imports = BTreeMap<String, BTreeSet<String>>;

#[test]
fn no_crate_has_an_import_cycle() {
    let folders = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap();
    let crates: Vec<_> =
        folders.map(|folder| folder.unwrap().path().join("src")).filter(|src| src.join(ROOT).exists()).collect();
    assert!(crates.len() >= 6);
    for src in crates {
        let paths = WalkDir::new(&src).into_iter().map(|entry| entry.unwrap().into_path());
        let files: Vec<(String, String)> = paths
            .filter(|path| path.extension().is_some_and(|ending| ending == "rs") && *path != src.join("main.rs"))
            .map(|path| {
                let relative = path.strip_prefix(&src).unwrap().to_str().unwrap().replace('\\', "/");
                (relative, std::fs::read_to_string(&path).unwrap())
            })
            .collect();
        if let Some(cycle) = find_cycle(&imports(&files)) {
            panic!("{} has an import cycle: {cycle}", src.display());
        }
    }
}

#[test]
fn a_cycle_is_found_however_its_imports_are_written() {
    let lib = "mod a; mod b; pub use a::{deep::Deep, A as Renamed}; pub use other::Foreign; pub fn run() { a::go() }";
    let cycle = |path: &str, text: &str| {
        let files = [("lib.rs", lib), ("a/mod.rs", "use crate::b::B;"), (path, text)];
        find_cycle(&imports(&files.map(|(path, text)| (path.into(), text.into()))))
    };
    for (path, text) in [
        ("b.rs", "use crate::a::A;"),
        ("b.rs", "use crate::{Foreign, a::{self, A}};"),
        ("b.rs", "use super::a;"),
        ("b/inner.rs", "fn f() { println!(\"{}\", super::super::a::A) }"),
        ("b/mod.rs", "mod tests { use super::super::Deep; }"),
        ("b.rs", "use crate::Renamed;"),
    ] {
        assert_eq!(cycle(path, text).as_deref(), Some("a → b → a"), "{text}");
    }
    assert_eq!(cycle("b.rs", "use crate::run;").as_deref(), Some("a → b → lib.rs → a"));
    for (path, text) in [
        ("b/inner.rs", "use super::a; use crate::b::B;"),
        ("b.rs", "mod tests { use super::*; }"),
        ("b.rs", "/// [`crate::a`]\npub(crate) const TEXT: &str = \"crate::a\"; use crate::Foreign;"),
    ] {
        assert_eq!(cycle(path, text), None, "{text}");
    }
}

/// `files` are the paths below `src/` of a crate's files, each with its text.
fn imports(files: &[(String, String)]) -> Imports {
    let (mut used, mut root) = (Imports::new(), Vec::new());
    for (path, text) in files {
        let module: Vec<&str> = path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
        if path == ROOT {
            root = tokens(text);
        } else {
            used.entry(module[0].into()).or_default().extend(names_from_root(&tokens(text), module.len()));
        }
    }
    // Where each name at the crate's root comes from. That may be another crate.
    let mut homes: BTreeMap<String, String> = used.keys().map(|module| (module.clone(), module.clone())).collect();
    let mut used_by_root = BTreeSet::new();
    for statement in root.split(|&token| token == ";") {
        let start = statement.iter().position(|&token| token == "use" || token == "mod").unwrap_or(statement.len());
        let (items, declaration) = statement.split_at(start);
        used_by_root.extend(items.iter().map(|&token| token.to_owned()));
        if let ["use", "crate", "::", home, path @ ..] | ["use", home, path @ ..] = declaration {
            let names = path.iter().filter(|token| token.starts_with(char::is_alphabetic) && **token != "as");
            names.for_each(|&name| _ = homes.entry(name.into()).or_insert(home.to_string()));
        }
    }
    used_by_root.retain(|name| homes.contains_key(name));
    used.insert(ROOT.into(), used_by_root);
    let home = |name: &String| homes.get(name).map_or(ROOT, String::as_str).to_owned();
    let others = |module: &String, names: &BTreeSet<String>| names.iter().map(home).filter(|it| it != module).collect();
    used.iter().map(|(module, names)| (module.clone(), others(module, names))).collect()
}

/// The words and signs of Rust code, without its comments and literals.
fn tokens(code: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let literal = r##"b?r#".*?"#|b?r"[^"]*"|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.[^']*)'"##;
        Regex::new(&format!(r"(?s)//[^\n]*|/\*.*?\*/|{literal}|(?<token>\w+|::|\S)")).unwrap()
    });
    TOKEN.captures_iter(code).filter_map(|found| Some(found.name("token")?.as_str())).collect()
}

/// Finds the paths that lead to the crate's root, by `crate::` or by enough of `super::`, and gives the names that they
/// go on with. `file_depth` is how many modules below the root the file is.
fn names_from_root(tokens: &[&str], file_depth: usize) -> Vec<String> {
    /// What an open `{` belongs to.
    #[derive(PartialEq)]
    enum Brace {
        Module,
        /// As in `crate::{a, b::C}`.
        ListAtRoot,
        Other,
    }
    let (mut names, mut open) = (Vec::new(), Vec::new());
    for (at, &token) in tokens.iter().enumerate() {
        let before = &tokens[..at];
        let depth = file_depth + open.iter().filter(|&brace| *brace == Brace::Module).count();
        let supers = before.rchunks(2).take_while(|&step| step == ["super", "::"]).count();
        let is_at_root = before.ends_with(&["crate", "::"])
            || supers == depth
            || (open.last() == Some(&Brace::ListAtRoot) && matches!(before, [.., "{" | ","]));
        match token {
            "{" if is_at_root => open.push(Brace::ListAtRoot),
            "{" if matches!(before, [.., "mod", _]) => open.push(Brace::Module),
            "{" => open.push(Brace::Other),
            "}" => _ = open.pop().expect("the braces are balanced"),
            name if is_at_root => names.push(name.into()),
            _ => {}
        }
    }
    names
}

/// A depth-first search from each module.
fn find_cycle(imports: &Imports) -> Option<String> {
    fn visit<'a>(module: &'a str, imports: &'a Imports, path: &mut Vec<&'a str>) -> Option<String> {
        if let Some(start) = path.iter().position(|&earlier| earlier == module) {
            return Some(format!("{} → {module}", path[start..].join(" → ")));
        }
        path.push(module);
        let cycle = imports.get(module).into_iter().flatten().find_map(|next| visit(next, imports, path));
        path.pop();
        cycle
    }
    imports.keys().find_map(|module| visit(module, imports, &mut Vec::new()))
}
