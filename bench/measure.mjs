// What the benchmarks share: the sites, timing a build, and a little statistics.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const BENCH_DIR = process.env.BENCH_DIR ?? join(homedir(), ".cache/findling-bench");

export const quantile = (values, q) => values.toSorted((a, b) => a - b)[Math.floor(q * (values.length - 1))];
export const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
export const round = (value, digits = 0) => +value.toFixed(digits);

export function loadSite(name) {
  const dir = join(BENCH_DIR, "sites", name);
  if (!existsSync(join(dir, "about.json"))) throw new Error(`no site '${name}': run sites.py ${name} first`);
  const queries = readFileSync(join(dir, "queries.jsonl"), "utf8").trim().split("\n").map((line) => JSON.parse(line));
  const { lang } = JSON.parse(readFileSync(join(dir, "about.json")));
  const plain = queries.filter(({ kind }) => kind === queries[0].kind).map(({ text }) => text);
  return { lang, queries, plain, pages: join(dir, "site"), text: join(dir, "text.jsonl") };
}

export function measureBuild(command, out, times) {
  const runs = Array.from({ length: times }, () => {
    rmSync(out, { recursive: true, force: true });
    const run = spawnSync("/usr/bin/time", ["-f", "%e %M", ...command], { encoding: "utf8" });
    if (run.status !== 0) throw new Error(`${command.join(" ")} failed:\n${run.stderr}`);
    return run.stderr.trim().split("\n").at(-1).split(" ").map(Number);
  });
  const files = readdirSync(out, { recursive: true }).map((file) => statSync(join(out, file))).filter((file) => file.isFile());
  return { buildS: quantile(runs.map(([s]) => s), 0.5), buildMB: round(quantile(runs.map(([, kb]) => kb), 0.5) / 1e3),
    diskMB: round(files.reduce((sum, file) => sum + file.size, 0) / 1e6, 2), files: files.length };
}

/** Prints a figure against its goal. The process exits with 1 if any was missed. */
export function check(isMet, line) {
  console.log(isMet ? "ok   " : "SHORT", line);
  if (!isMet) process.exitCode = 1;
}

export function ndcg(urls, relevant) {
  const gain = (grades) => grades.reduce((sum, grade, rank) => sum + grade / Math.log2(rank + 2), 0);
  const pages = urls.map((url) => decodeURIComponent(new URL(url, "https://host").pathname).replace(/\/$/, "/index.html").slice(1));
  return gain(pages.map((page, rank) => (pages.indexOf(page) === rank && relevant[page]) || 0))
    / gain(Object.values(relevant).sort((a, b) => b - a).slice(0, 10));
}
