// Optimises the engine's wasm, and splits off its extras: see core/src/extras.rs.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const FEATURES = ["bulk-memory", "nontrapping-float-to-int", "reference-types", "multivalue", "sign-ext", "mutable-globals"];
const SHRINK = ["--low-memory-unused", "--zero-filled-memory", "-Oz", "--converge"];
/** How binaryen spells the name of each instance of `Extras::run`. */
const DOOR = "*Extras*run*";
const isDoor = (name) => /extras::Extras.*::run/.test(name);

function binaryen(tool, ...options) {
  const features = FEATURES.map((feature) => `--enable-${feature}`);
  return execFileSync(tool, [...features, ...options], { encoding: "utf8", maxBuffer: 1e8 });
}

/** The functions that exports and the table lead to without passing a door. */
function reachedWithoutExtras(text) {
  const names = (part, pattern) => [...part.matchAll(pattern)].map((match) => match[1]);
  const NAME = String.raw`(\$"[^"]*"|\$[^\s()]+)`;
  const calls = new Map();
  for (const body of text.split(/^ \(func /m).slice(1)) {
    calls.set(names(body, new RegExp(`^${NAME}`, "g"))[0], names(body, new RegExp(`\\((?:call|ref\\.func) ${NAME}`, "g")));
  }
  const roots = text.split("\n").filter((line) => /^ \((export|elem|start) /.test(line));
  const reached = new Set(names(roots.join("\n"), new RegExp(NAME, "g")));
  for (const caller of reached) for (const callee of calls.get(caller) ?? []) if (!isDoor(callee)) reached.add(callee);
  return [...calls.keys()].map((name) => reached.has(name));
}

/** Returns the engine and its extras. `wasm` is a file that still has the names of its functions. */
export function splitEngine(wasm) {
  const folder = mkdtempSync(join(tmpdir(), "findling-"));
  const [whole, plain, list, ...parts] = ["whole", "plain", "list", "engine", "extras"].map((name) => join(folder, name));
  binaryen("wasm-opt", wasm, "--debuginfo", `--no-inline=${DOOR}`, ...SHRINK, "--output", whole);
  const stays = reachedWithoutExtras(binaryen("wasm-dis", whole));
  // Without names, functions go by their numbers, which need no quoting.
  binaryen("wasm-opt", whole, "--strip-debug", "--strip-producers", "--strip-target-features", "--output", plain);
  writeFileSync(list, stays.flatMap((isKept, number) => (isKept ? [] : [number])).join("\n"));
  binaryen("wasm-split", plain, `--split-funcs=@${list}`, "--no-placeholders", "--export-prefix=_", "-o1", parts[0], "-o2", parts[1]);
  for (const part of parts) binaryen("wasm-opt", part, "--flatten", "--rereloop", "-Oz", ...SHRINK, "--output", part);
  const modules = parts.map((part) => readFileSync(part));
  rmSync(folder, { recursive: true });
  return modules;
}
