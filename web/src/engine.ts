// Starts the wasm engine from the constants that the builder put in front of this script.
import initialise, { Engine } from "../generated/engine.js";

/** Where the head block lies, and the head and the gzipped wasm in base64. */
declare const BUNDLE: { file: string; offset: number; head: string; engine: string };

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

function gunzip(base64: string): Promise<ArrayBuffer> {
  return new Response(new Response(decode(base64)).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

export async function startEngine(): Promise<Engine> {
  await initialise({ module_or_path: await gunzip(BUNDLE.engine) });
  return new Engine(BUNDLE.file, BUNDLE.offset, decode(BUNDLE.head));
}
