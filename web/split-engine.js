// Optimises the engine's wasm, and splits off the late modules that core/src/bundle/late.rs lists.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const FEATURES = [
  "bulk-memory",
  "nontrapping-float-to-int",
  "reference-types",
  "multivalue",
  "sign-ext",
  "mutable-globals",
];
/** Zeros in the data cost gzip nothing, and a browser compiles a function only when it first runs. */
const SHRINK = [
  "--low-memory-unused",
  "--skip-pass=memory-packing",
  "--one-caller-inline-max-function-size=100",
  "-Oz",
  "--converge",
];
/** The names of the late modules, in their order. The `run` of the type that has such a name is the only way into it. */
const LATE_MODULES = [
  ...readFileSync(new URL("../core/src/bundle/late.rs", import.meta.url), "utf8")
    .split("\nlate_modules! {")[1]
    .matchAll(/^ {4}(\w+),$/gm),
].map((match) => match[1]);
const NAME = /\$"[^"]*"|\$[^\s()]+/g;

function binaryen(tool, ...options) {
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  return execFileSync(tool, [...features, ...options], { encoding: "utf8", maxBuffer: 1e8 });
}

/** The names of the functions that exports and the table lead to only through the `run` of `type`. */
function reachedOnlyThrough(text, type) {
  const calls = new Map();
  for (const body of text.split(/^ \(func /m).slice(1)) {
    const uses = body.split("\n").filter((line, number) => number === 0 || /\((call|ref\.func) /.test(line));
    const [name, ...named] = uses.map((line) => line.match(NAME)[0]);
    calls.set(name, named);
  }
  const entry = new RegExp(`^[^:]*::bundle::late::${type}[^:]*::run`);
  const reached = new Set(
    text
      .match(/^ \((export|elem|start) .*/gm)
      .join()
      .match(NAME),
  );
  for (const caller of reached)
    for (const callee of calls.get(caller) ?? []) if (!entry.test(callee)) reached.add(callee);
  return [...calls.keys()].filter((name) => !reached.has(name));
}

/** Gives the functions short names that a list can hold. Similar ones get neighbours, which gzip likes. */
function renamed(text) {
  const names = [...text.matchAll(/^ \(func (\S+)/gm)].map((match) => match[1]).sort();
  const short = new Map(names.map((name, number) => [name, (number + 36 * 10).toString(36)]));
  return [text.replace(NAME, (name) => (short.has(name) ? `$${short.get(name)}` : name)), short];
}

/**
 * js-sys leaves in the table a function for each kind of closure that JavaScript could be given, and the engine gives it none.
 * Another function takes their places, so that they are optimised away.
 */
function withoutClosures(text) {
  return text.replace(/^ \(elem .*/m, (table) => {
    const isUnused = (name) => name.includes("::convert::closures::_::invoke");
    const filler = table.match(NAME).findLast((name) => !isUnused(name));
    return table.replace(NAME, (name) => (isUnused(name) ? filler : name));
  });
}

/** The names of wasm-bindgen's imports and exports are long, and both the wasm and its glue would spell them out. */
function withShortNames(text, glue) {
  const inGlue = /(?<=^ {8})__wb\w+(?=: function)|(?<=\bwasm\.)\w*_\w+/gm;
  const names = [...new Set(glue.match(inGlue))];
  const shorten = (name) => (names.includes(name) ? `_${names.indexOf(name)}` : name);
  return [text.replace(/(?<=^ \((?:import "[^"]*"|export) ")\w+/gm, shorten), glue.replace(inGlue, shorten)];
}

/**
 * The late modules call hundreds of the engine's functions, whose names as exports would take a kilobyte. So the engine exports
 * a table of them, and a module imports each by its place there. Returns the engine, and a function that changes a module.
 */
function withSharedTable(engine) {
  const exported = /^ \(export "([a-z\d]+)" \(func (\S+)\)\)\n/gm;
  const functions = [...engine.matchAll(exported)];
  const names = functions.map((match) => match[1]);
  const table = `(table $shared ${names.length} funcref) (export "shared" (table $shared))
    (elem (table $shared) (i32.const 0) func ${functions.map((match) => match[2]).join(" ")}))`;
  const place = (name) => (names.includes(name) ? names.indexOf(name) : name);
  return [
    engine.replace(exported, "").replace(/\)\s*$/, () => table),
    (module) => module.replace(/(?<=^ \(import "primary" ")\w+/gm, place),
  ];
}

/** Returns the engine, its late modules with their names, and the glue. `wasm` is a file that still has the names of its functions. */
export function splitEngine(wasm, longGlue) {
  const folder = mkdtempSync(join(tmpdir(), "findling-"));
  const [engine, list, part] = ["engine", "list", "part"].map((name) => join(folder, name));
  const entries = LATE_MODULES.map((type) => `--no-inline=*late::${type}*::run*`);
  const optimised = binaryen(
    "wasm-opt",
    wasm,
    ...entries,
    ...SHRINK,
    "--strip-producers",
    "--emit-text",
    "--output",
    "-",
  );
  const [text, glue] = withShortNames(withoutClosures(optimised), longGlue);
  const [plain, short] = renamed(text);
  writeFileSync(list, plain);
  binaryen("wasm-opt", list, "--debuginfo", "--reorder-functions-by-name", "--output", engine);

  const finish = (text) => {
    writeFileSync(list, text);
    binaryen(
      "wasm-opt",
      list,
      "--flatten",
      "--rereloop",
      "-Oz",
      ...SHRINK,
      "--strip-target-features",
      "--output",
      part,
    );
    return readFileSync(part);
  };
  const moved = new Set();
  // The last first, as a module that is called from another is reached only through that one too.
  const parts = LATE_MODULES.toReversed().map((name) => {
    const functions = reachedOnlyThrough(text, name).filter((name) => !moved.has(name));
    for (const name of functions) moved.add(name);
    // As when a new compiler names or inlines functions in another way. Every reader would then download all the code.
    if (!functions.length) throw new Error(`the late module ${name} came out empty: no call of its \`run\` was found`);
    writeFileSync(list, functions.map((name) => short.get(name)).join("\n"));
    const options = ["--debuginfo", "--no-placeholders", `--split-funcs=@${list}`];
    binaryen("wasm-split", engine, ...options, "-o1", engine, "-o2", part);
    return { name, text: binaryen("wasm-dis", part) };
  });
  const [rest, importByPlace] = withSharedTable(binaryen("wasm-dis", engine));
  const primary = finish(rest);
  const late = parts.toReversed().map(({ name, text }) => ({ name, wasm: finish(importByPlace(text)) }));
  rmSync(folder, { recursive: true });
  return { engine: primary, late, glue };
}
