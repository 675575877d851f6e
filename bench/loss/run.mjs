#!/usr/bin/env node
// How much of the text that Chromium shows cannot be found after a default build.
//   run.mjs SITE...
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BENCH_DIR, check } from "../measure.mjs";
import { checkAnchors } from "./anchors.mjs";
import { buildAndOpen } from "./search.mjs";
import { shownPages } from "./shown.mjs";
import { withVersions } from "./versions.mjs";
import { contextOf, sampleRareWords } from "./words.mjs";

const TARGET = 0.999;
const PRINTED_MISSES = 10;
/** Sites with each section's anchor inside its heading, which is what `checkAnchors` knows. */
const ANCHORED = ["debian-reference"];

const standsFor = (hit, page) => (hit.name === page.name && hit.age <= page.age) || hit.text === page.text;
const share = (part, whole) => `${part} of ${whole} (${(100 * part / whole).toFixed(2)}%)`;

/** Writes all rows to `file`, and prints a few from all over the site. */
function report(rows, file) {
  const lines = rows.map((row) => row.join("\t"));
  writeFileSync(file, lines.map((line) => `${line}\n`).join(""));
  const stride = Math.ceil(lines.length / PRINTED_MISSES);
  for (const line of lines.filter((_, i) => i % stride === 0)) console.log(`      ${line}`);
  if (stride > 1) console.log(`      all ${lines.length} are in ${file}`);
}

async function measure(name) {
  const dir = join(BENCH_DIR, "loss", name);
  const site = join(dir, "site");
  const all = withVersions(await shownPages(dir), site);
  const pages = all.filter((page) => !page.absent);
  const find = await buildAndOpen(site, join(dir, "bundle"), all);

  const sample = sampleRareWords(pages);
  const misses = [];
  for (const { word, page } of sample) {
    if (!await find(word, (hit) => standsFor(hit, page))) misses.push([word, page.path, contextOf(word, page.text)]);
  }
  const found = sample.length - misses.length;
  const absent = ["noindex", "redirect", "notFound"].map((reason) => `${all.filter((page) => page.absent === reason).length} ${reason}`);
  check(found / sample.length >= TARGET,
    `${name}: found ${share(found, sample.length)} words of ${pages.length} pages; rightly absent: ${absent.join(", ")}`);
  report(misses, join(dir, "misses.tsv"));

  if (ANCHORED.includes(name)) {
    const sections = await checkAnchors(pages, find);
    const wrong = sections.filter(({ isRight }) => !isRight);
    console.log(`      ${name}: the right anchor for ${share(sections.length - wrong.length, sections.length)} sections`);
    report(wrong.map(({ word, page, anchors, linked }) => [word, `${page.path}#${anchors[0]}`, linked === undefined ? "no hit" : `got #${linked}`]),
      join(dir, "wrong-anchors.tsv"));
  }
}

for (const name of process.argv.slice(2)) await measure(name);
