#!/usr/bin/env node
// What --semantic costs a new reader, against the site's own queries in a bundle without it: meaning-cost.mjs SITE-from-LANG...
import { join } from "node:path";
import { buildCommand as plainBuild } from "./engines/findling.mjs";
import { buildCommand as semanticBuild } from "./engines/findling-semantic.mjs";
import { launchBrowser, serve } from "./host.mjs";
import { BENCH_DIR, check, loadSite, mean, measureBuild, quantile, round } from "./measure.mjs";
import { SLOW_4G, visit } from "./visits.mjs";

const QUERIES = 15;
const MAX_MORE_KB = 60;

/** A request belongs to the round trip after that of the last one to finish before it. */
async function searchInPage(query) {
  const { fetch } = window;
  let trips = 0;
  window.fetch = (...parts) => {
    const trip = trips + 1;
    return fetch(...parts).finally(() => { trips = Math.max(trips, trip); });
  };
  const start = performance.now();
  await (await (await import("/bundle/findling.js")).open()).search(query);
  return { trips, ms: performance.now() - start };
}

async function measure(browser, bundle, site) {
  const [host, visits] = [await serve(bundle, site.lang), []];
  for (const query of site.plain.slice(0, QUERIES)) {
    visits.push(await visit(browser, host, async (page) => {
      host.link = SLOW_4G;
      return { ...await page.evaluate(searchInPage, query), KB: host.bytes / 1e3 };
    }));
  }
  host.close();
  const all = (name) => visits.map((it) => it[name]);
  return { trips: quantile(all("trips"), 0.5), meanTrips: round(mean(all("trips")), 1), KB: mean(all("KB")), ms: mean(all("ms")) };
}

const show = ({ trips, meanTrips, KB, ms }) => `${trips} round trips (median; mean ${meanTrips}), ${round(KB)} KB, ${round(ms)} ms`;
const browser = await launchBrowser();
try {
  for (const name of process.argv.slice(2)) {
    const [asked, own] = [name, name.split("-from-")[0]].map(loadSite);
    const [plain, semantic] = Object.entries({ findling: plainBuild, "findling-semantic": semanticBuild }).map(([engine, command]) => {
      const out = join(BENCH_DIR, "out", name, engine);
      measureBuild(command(own, out), out, 1);
      return out;
    });
    const ordinary = await measure(browser, plain, own);
    console.log(`      ${name}, the site's own queries without --semantic: ${show(ordinary)}`);
    console.log(`      ${name}, the same with it: ${show(await measure(browser, semantic, own))}`);
    const across = await measure(browser, semantic, asked);
    check(across.trips <= ordinary.trips + 1 && across.KB <= ordinary.KB + MAX_MORE_KB, `${name}, in the other language: ${show(across)}`);
  }
} finally {
  await browser.close();
}
