// Measures a tab's memory in a Chromium that no debugger is attached to. Under Playwright, the tab
// also holds a copy of up to 200 MB of responses for the developer tools.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { browserOptions } from "./host.mjs";

/** What the largest renderer with this profile holds beside the browser's code, in MB. */
function largestRenderer(profile) {
  const held = (pid) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, "utf8");
      if (!command.includes(profile) || !command.includes("--type=renderer")) return 0;
      const sizes = readFileSync(`/proc/${pid}/status`, "utf8").matchAll(/^Rss(?:Anon|Shmem):\s*(\d+)/gm);
      return [...sizes].reduce((sum, [, kb]) => sum + +kb, 0);
    } catch {
      return 0;
    }
  };
  return Math.round(Math.max(...readdirSync("/proc").map(held)) / 1e3);
}

/** `host` serves the folder `bundle`. */
export async function tabMemoryAfter(host, bundle, queries) {
  const page = join(bundle, "memory.html");
  writeFileSync(page, `<script type="module">
    const index = await (await import("/bundle/findling.js")).open();
    let hits = 0;
    for (const query of ${JSON.stringify(queries)}) hits += (await index.search(query)).hits.length;
    console.log("searched", hits);
  </script>`);
  const [profile, { executablePath, args }] = [mkdtempSync(join(tmpdir(), "findling-")), browserOptions()];
  const quiet = ["--disable-gpu", "--no-first-run", "--disable-component-update", "--disable-sync", ...(process.getuid() ? [] : ["--no-sandbox"])];
  const options = ["--headless", "--enable-logging=stderr", `--user-data-dir=${profile}`, ...quiet, ...args];
  const browser = spawn(executablePath, [...options, `${host.url}bundle/memory.html`], { stdio: ["ignore", "ignore", "pipe"] });
  try {
    for await (const line of createInterface(browser.stderr)) {
      if (line.includes("Uncaught")) throw new Error(line);
      if (/CONSOLE.*"searched [1-9]/.test(line)) return largestRenderer(profile);
    }
    throw new Error("Chromium ended before its searches did");
  } finally {
    browser.kill();
    await once(browser, "exit");
    rmSync(page);
    rmSync(profile, { recursive: true, maxRetries: 5 });
  }
}
