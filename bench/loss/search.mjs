// Builds a site with Findling's defaults, and searches its bundle from disk.
import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildCommand } from "../engines/findling.mjs";

const ROOT = "https://site.example/";
const FIRST_HITS = 10;

/** Gives `find(word, isWanted)`: the first hit, as {page, anchor}, whose page is wanted. Its rank does not matter. */
export async function buildAndOpen(site, out, pages) {
  rmSync(out, { recursive: true, force: true });
  const [program, ...args] = buildCommand({ pages: site }, out);
  execFileSync(program, args, { stdio: "pipe" });
  // Node.js must read the script as a module, whatever a folder above says.
  writeFileSync(join(out, "package.json"), '{ "type": "module" }');
  const { open } = await import(pathToFileURL(join(out, "findling.js")));
  const index = await open({ root: ROOT });
  const byPath = new Map(pages.map((page) => [page.path, page]));

  function placeOf(hit) {
    const url = new URL(hit.url, ROOT);
    const path = decodeURIComponent(url.pathname).slice(1);
    const page = [path, `${path}index.html`, `${path}.html`, `${path}/index.html`].map((form) => byPath.get(form)).find(Boolean);
    return { page, anchor: decodeURIComponent(url.hash.slice(1)) };
  }

  return async (word, isWanted) => {
    // Excerpts take time, so all hits are asked for only when the first will not do.
    for (const limit of [FIRST_HITS, pages.length]) {
      const { hits } = await index.search(word, { limit });
      const place = hits.map(placeOf).find(({ page }) => page && isWanted(page));
      if (place || hits.length < limit) return place;
    }
  };
}
