// Which pages are versions of one page, from the list that the site's own version selector reads.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Gives each page a `name`, which its versions share, and an `age`, which is 0 for the newest. */
export function withVersions(pages, site) {
  const list = join(site, "versions.json");
  const newestFirst = existsSync(list) ? JSON.parse(readFileSync(list)).map(({ version }) => version) : [];
  function placeOf(path) {
    const [folder, ...rest] = path.split("/");
    const age = newestFirst.indexOf(folder);
    return age < 0 ? { name: path, age: 0 } : { name: ["*", ...rest].join("/"), age };
  }

  // A page that a later version moved, leaving a redirect, is still the same page.
  const moved = new Map(pages.filter((page) => page.movedTo).map((page) => [placeOf(page.path).name, placeOf(page.movedTo).name]));
  return pages.map((page) => {
    const { name, age } = placeOf(page.path);
    return { ...page, name: page.absent ? name : moved.get(name) ?? name, age };
  });
}
