#!/usr/bin/env node
// Hold large sites against their goals: scale.mjs rust|million...
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import * as findling from "./engines/findling.mjs";
import * as pagefind from "./engines/pagefind.mjs";
import { launchBrowser, serve } from "./host.mjs";
import { BENCH_DIR, check, loadSite, measureBuild } from "./measure.mjs";
import { tabMemoryAfter } from "./tab-memory.mjs";
import { measureCold, measureTyping, visit } from "./visits.mjs";

const QUERIES_FOR_MEMORY = 1000;

function build(engine, name, site) {
  const out = join(BENCH_DIR, "out", name, engine === findling ? "findling" : "pagefind");
  return { out, ...measureBuild(engine.buildCommand(site, out), out, 1) };
}

function rust() {
  const sysroot = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();
  const site = { pages: join(sysroot, "share/doc/rust/html"), lang: "en" };
  const [theirs, ours] = [pagefind, findling].map((engine) => build(engine, "rust", site));
  const both = (figure) => `${ours[figure]} against Pagefind's ${theirs[figure]}`;
  check(ours.buildS * 3 <= theirs.buildS, `Rust's documentation, seconds: ${both("buildS")} (goal a third)`);
  check(ours.buildMB < 1000, `peak MB: ${both("buildMB")} (goal 1,000)`);
  check(ours.files < 5000, `files: ${both("files")} (goal 5,000); MB: ${both("diskMB")}`);
}

async function million() {
  const site = loadSite("zipf-1000000");
  const [tenth, whole] = ["zipf-100000", "zipf-1000000"].map((name) => build(findling, name, loadSite(name)));
  check(whole.buildMB < 1000, `a million pages, peak MB: ${whole.buildMB} (goal 1,000); ${whole.diskMB} MB in ${whole.files} files`);
  check(whole.buildS <= 12 * tenth.buildS, `seconds: ${whole.buildS}, against ${tenth.buildS} for a tenth (goal 12 times)`);

  const [browser, host] = [await launchBrowser(), await serve(whole.out, site.lang)];
  const opened = (action) => visit(browser, host, (page) => page.evaluate(findling.openInPage).then(() => action(page)));
  try {
    // Queries first, as in run.mjs, so that typing does not wait for the host to read its files.
    const unfinished = (text) => [0, 1, 2, 3, 4].map((letters) => text.slice(0, text.length - letters));
    const texts = site.plain.flatMap(unfinished).slice(0, QUERIES_FOR_MEMORY);
    const megabytes = await tabMemoryAfter(host, whole.out, texts);
    check(megabytes < 200, `the tab after ${texts.length} queries, MB: ${megabytes} (goal 200)`);
    const { keyP50, keyP95 } = await opened((page) => measureTyping(page, host, site.plain));
    check(keyP95 < 100, `keyP95: ${keyP95} (goal 100); keyP50: ${keyP50}`);
    const { coldKB, coldMs } = await measureCold(browser, host, findling, site.plain);
    check(coldKB <= 500, `coldKB: ${coldKB} (goal 500); coldMs: ${coldMs}`);
  } finally {
    host.close();
    await browser.close();
  }
}

for (const name of process.argv.slice(2)) await { rust, million }[name]();
