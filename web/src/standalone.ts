// The script of a standalone file: the search page, on a bundle whose files lie in the page itself.
import { decode, startEngine } from "./engine.js";
import { Loader, type Storage } from "./loader.js";
import { start } from "./page/start.js";
import { searcher } from "./searcher.js";
import type { Index } from "./types.js";

/** The way from the file's folder to the site's root. The builder puts it in front of this script. */
declare const ROOT: string;

/** Each file is base64 in an element named after it. Four characters hold three bytes. */
const storage: Storage = {
  async read(file, from, to) {
    const text = document.getElementById(file)?.firstChild as Text | undefined;
    const [first, last] = [Math.floor(from / 3), Math.ceil(to / 3)];
    const bytes = decode(text?.substringData(first * 4, (last - first) * 4) ?? "");
    return bytes.subarray(from - first * 3, to - first * 3);
  },
};

async function openInPage(): Promise<Index> {
  const engine = await startEngine();
  const root = new URL(ROOT, location.href).href;
  // The search page, which is all that uses this index, asks for none of these.
  const unused = { similar: async () => [], download: async () => {}, onUpdate: () => () => {} };
  return { ...searcher(engine, new Loader(engine, storage), root), ...unused };
}

start({ open: openInPage });
