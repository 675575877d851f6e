// Tells a bundle's files from what a host may send in their place: an error page, half a file, or another file.
import { xxh32 } from "./xxh32.js";

const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** A data file's name starts with its hash. */
export function isDataFile(path: string, bytes: Uint8Array): boolean {
  return path.startsWith(`data/${xxh32(bytes).toString(16).padStart(8, "0")}`);
}

/** The first line of a script says what it is, and ends with a checksum of the other lines. */
export function isScript(name: string, bytes: Uint8Array, head = ""): boolean {
  const [first = "", ...lines] = decode(bytes)
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  const encoder = new TextEncoder();
  const sum = lines.reduce((sum, line) => xxh32(encoder.encode(line), sum), 0);
  const start = `// Findling ${name === "findling.js" ? "bundle" : name} `;
  return first.startsWith(start) && first.includes(head) && first.endsWith(` ${sum}`);
}

/** It has no checksum, as some hosts add to the HTML that they serve. */
export function isSearchPage(bytes: Uint8Array): boolean {
  return /<meta name=["']?generator["']? content=["']?Findling.*findling-page\.js.*<\/noscript>/s.test(decode(bytes));
}
