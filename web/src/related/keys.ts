// The keys and hosts that pages are filed under. `index/src/similar.rs` does the same for the builder and the CLI.

/** Of the parts of an address after its path, no more than this many are looked at. */
const MAX_PARAMETERS = 12;

/** Unlike `decodeURIComponent`, it does not fail on bytes that are no UTF-8. */
function decoded(text: string): string {
  const bytesOf = (escapes: string) => Uint8Array.from(escapes.slice(1).split("%"), (hex) => Number.parseInt(hex, 16));
  return text.replace(/(%[\da-f]{2})+/gi, (escapes) => new TextDecoder().decode(bytesOf(escapes))).normalize();
}

export const hostOf = (url: URL): string => url.host.replace(/^www\./, "");

/**
 * The keys that `url` may mean, the likeliest first: with its parameters and then with ever fewer, from each of the
 * site's `roots` and from the host's, and with and without a last slash.
 */
export function keysFor(url: URL, roots: URL[]): Set<string> {
  const [path, rest] = [decoded(url.pathname), decoded(url.search + url.hash)];
  const paths = [...roots.map((root) => decoded(root.pathname)), "/"]
    .filter((root) => `${path}/`.startsWith(root))
    .map((root) => path.slice(root.length))
    .map((path) => path.replace(/\.html?$/, "").replace(/(^|\/)index$/, "$1"))
    .flatMap((key) => [key, key.endsWith("/") ? key.slice(0, -1) : `${key}/`]);
  const shorter = [...rest.matchAll(/[?&#]/g)].slice(0, MAX_PARAMETERS).map(({ index }) => rest.slice(0, index));
  return new Set([rest, ...shorter.reverse()].flatMap((end) => paths.map((path) => path + end)));
}
