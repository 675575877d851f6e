// Optimises the engine's wasm, and splits it into the modules that core/src/code.rs describes.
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
/** By the name of its file, the type whose `run` is the door to each module. */
const DOORS = { hits: "HitCode", extras: "Extras" };
const NAME = /\$"[^"]*"|\$[^\s()]+/g;

function binaryen(tool, ...options) {
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  return execFileSync(tool, [...features, ...options], { encoding: "utf8", maxBuffer: 1e8 });
}

/** The names of the functions that exports and the table lead to only through the `run` of `type`. */
function behindDoor(text, type) {
  const calls = new Map();
  for (const body of text.split(/^ \(func /m).slice(1)) {
    const uses = body.split("\n").filter((line, number) => number === 0 || /\((call|ref\.func) /.test(line));
    const [name, ...named] = uses.map((line) => line.match(NAME)[0]);
    calls.set(name, named);
  }
  const door = new RegExp(`^[^:]*::code::${type}[^:]*::run`);
  const reached = new Set(
    text
      .match(/^ \((export|elem|start) .*/gm)
      .join()
      .match(NAME),
  );
  for (const caller of reached)
    for (const callee of calls.get(caller) ?? []) if (!door.test(callee)) reached.add(callee);
  return [...calls.keys()].filter((name) => !reached.has(name));
}

/** Gives the functions short names that a list can hold. Similar ones get neighbours, which gzip likes. */
function renamed(text) {
  const names = [...text.matchAll(/^ \(func (\S+)/gm)].map((match) => match[1]).sort();
  const short = new Map(names.map((name, number) => [name, (number + 36 * 10).toString(36)]));
  return [text.replace(NAME, (name) => (short.has(name) ? `$${short.get(name)}` : name)), short];
}

/** The names of wasm-bindgen's imports hold hashes, which both the wasm and its glue would spell out. */
function withShortImports(text, glue) {
  const names = [...glue.matchAll(/^ {8}(__wb\w+): function/gm)].map((match) => match[1]);
  const shorten = (name) => (names.includes(name) ? `i${names.indexOf(name)}` : name);
  return [
    text.replace(/(?<=^ \(import "[^"]*" ")\w+/gm, shorten),
    glue.replace(/(?<=^ {8})__wb\w+(?=: function)/gm, shorten),
  ];
}

/** Returns the modules by name, and the glue. `wasm` is a file that still has the names of its functions. */
export function splitEngine(wasm, longGlue) {
  const folder = mkdtempSync(join(tmpdir(), "findling-"));
  const [engine, list, part] = ["engine", "list", "part"].map((name) => join(folder, name));
  const doors = Object.values(DOORS).map((type) => `--no-inline=*code::${type}*::run*`);
  const optimised = binaryen(
    "wasm-opt",
    wasm,
    ...doors,
    ...SHRINK,
    "--strip-producers",
    "--emit-text",
    "--output",
    "-",
  );
  const [text, glue] = withShortImports(optimised, longGlue);
  const [plain, short] = renamed(text);
  writeFileSync(list, plain);
  binaryen("wasm-opt", list, "--debuginfo", "--reorder-functions-by-name", "--output", engine);

  const finish = (file) => {
    binaryen(
      "wasm-opt",
      file,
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
  const modules = {};
  for (const [name, type] of Object.entries(DOORS)) {
    writeFileSync(
      list,
      behindDoor(text, type)
        .map((name) => short.get(name))
        .join("\n"),
    );
    const options = ["--debuginfo", "--no-placeholders", `--split-funcs=@${list}`];
    binaryen("wasm-split", engine, ...options, "-o1", engine, "-o2", part);
    modules[name] = finish(part);
  }
  modules.engine = finish(engine);
  rmSync(folder, { recursive: true });
  return { modules, glue };
}
