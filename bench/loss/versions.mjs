// Which pages are versions of one page, from the list that the site's own version selector reads.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Gives each page a `name`, which its versions share, and an `age`, which is 0 for the newest. */
export function withVersions(pages, site) {
  const list = join(site, "versions.json");
  const newestFirst = existsSync(list) ? JSON.parse(readFileSync(list)).map(({ version }) => version) : [];
  return pages.map((page) => {
    const [folder, ...rest] = page.path.split("/");
    const age = newestFirst.indexOf(folder);
    return age < 0 ? { ...page, name: page.path, age: 0 } : { ...page, name: ["*", ...rest].join("/"), age };
  });
}
