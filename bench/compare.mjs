// The command line of the benchmarks that compare engines: [--engines findling,pagefind] [--json FILE] SITE...
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { launchBrowser } from "./host.mjs";

/** Prints the row of `measure(browser, site, engine, flags)` for each site and engine. `options` declares further flags. */
export async function compareEngines(options, measure) {
  const { values: flags, positionals: sites } = parseArgs({ allowPositionals: true, options: {
    engines: { type: "string", default: "findling,pagefind" }, json: { type: "string" }, ...options } });
  const browser = await launchBrowser();
  const rows = [];
  try {
    for (const site of sites) {
      for (const engine of flags.engines.split(",")) {
        rows.push(await measure(browser, site, engine, flags));
        console.error(JSON.stringify(rows.at(-1)));
      }
    }
  } finally {
    await browser.close();
  }
  console.table(rows);
  if (flags.json) writeFileSync(flags.json, JSON.stringify(rows, null, 1));
}
