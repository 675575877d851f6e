// Starts the wasm engine from the constants that the builder put in front of this script.
import initialise, { Engine } from "../generated/engine.js";
import type { Index } from "./types.js";

type Names = Pick<Index, "languages" | "sorts" | "numbers" | "dates"> & { hasSimilar?: true };

/** Where the head block lies; the names; and in base64 the head and the gzipped wasm of the engine and of further stemmers. */
declare const BUNDLE: {
  file: string;
  offset: number;
  names: Names;
  head: string;
  engine: string;
  stemmers: Record<string, string>;
};

/** See stemmer-wasm/src/lib.rs. */
type Stemmer = { push(code: number): void; stem(): void; shift(): number };

export function decode(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function gunzip(bytes: Uint8Array<ArrayBuffer>): Promise<ArrayBuffer> {
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

function stemWith(stemmer: Stemmer | undefined, word: string): string {
  if (!stemmer) return word;
  for (const letter of word) stemmer.push(letter.codePointAt(0) ?? 0);
  stemmer.stem();
  let stem = "";
  for (let code = stemmer.shift(); code; code = stemmer.shift()) stem += String.fromCodePoint(code);
  return stem;
}

/** The file that holds the head. Its name changes with any change to the site. */
export const headFile = (): string => BUNDLE.file;

export const names = (): Names => BUNDLE.names;

/** By the end of each module's gzip stream, which is its checksum and length. */
const linked = new Map<string, Promise<void>>();

async function instantiate(module: Uint8Array<ArrayBuffer>): Promise<void> {
  // A module names the engine's functions by their places in a table. See split-engine.js.
  const primary = new Proxy((await initialise()) as unknown as WebAssembly.ModuleImports, {
    get: (exports, name: string) => exports[name] ?? (exports.shared as WebAssembly.Table).get(+name),
  });
  await WebAssembly.instantiate(await gunzip(module), { primary });
}

/**
 * A late module shares the engine's memory, and puts its functions in the engine's table. That happens once, though
 * overlapping searches each ask for it: a second instance would replace functions that are already in use.
 */
export function link(module: Uint8Array<ArrayBuffer>): Promise<void> {
  const key = module.subarray(-8).join();
  const linking = linked.get(key) ?? instantiate(module);
  linked.set(key, linking);
  return linking;
}

export async function startEngine(): Promise<Engine> {
  await initialise({ module_or_path: await gunzip(decode(BUNDLE.engine)) });
  const stemmers = new Map<string, Stemmer>();
  for (const [language, wasm] of Object.entries(BUNDLE.stemmers)) {
    stemmers.set(language, (await WebAssembly.instantiate(await gunzip(decode(wasm)))).instance.exports as Stemmer);
  }
  const stem = (language: string, word: string): string => stemWith(stemmers.get(language), word);
  return new Engine(BUNDLE.file, BUNDLE.offset, decode(BUNDLE.head), stem);
}
