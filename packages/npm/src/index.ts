// The Node.js API. It only hands its input to the `findling` program.
import { execFile } from "node:child_process";
import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import type { Index, OpenOptions } from "findling/browser";
import { programPath } from "./program.js";

export type { Hit, Index, Results, SearchOptions } from "findling/browser";

/** A page that is in no file. */
export interface HtmlPage {
  /** A path from the site's root, or an http(s) address. */
  url: string;
  html: string;
}

/** It needs a title or a text. Every other key is a field, and is published. */
export interface SearchRecord {
  url: string;
  title?: string;
  text?: string;
  lang?: string;
  [field: string]: unknown;
}

export interface Settings {
  /** The settings file. By default `findling.toml`, in `cwd` or in a source folder. */
  config?: string;
  /** Any further flags of `findling build`, such as `["--exclude", "/tags/"]`. */
  flags?: string[];
}

export interface BuildOptions extends Settings {
  /** As on the command line: folders, files and URLs. */
  sources?: string[];
  pages?: Iterable<HtmlPage> | AsyncIterable<HtmlPage>;
  records?: Iterable<SearchRecord> | AsyncIterable<SearchRecord>;
  /** The folder to write. By default `findling` in the first source folder, or else in `cwd`. */
  out?: string;
  /** What relative paths count from. */
  cwd?: string;
}

export interface Report {
  /** The bundle's folder, as a whole path. */
  out: string;
  pages: number;
  bytes: number;
  files: number;
  skipped: { name: string; reason: string }[];
  warnings: string[];
}

async function* jsonLines(items: Iterable<unknown> | AsyncIterable<unknown>): AsyncGenerator<string> {
  for await (const item of items) yield `${JSON.stringify(item)}\n`;
}

/** Indexes all that it is given into one bundle. If it rejects, the bundle that was there is as it was. */
export async function build(options: BuildOptions): Promise<Report> {
  const { pages, records, cwd, flags = [] } = options;
  const sources = [...(options.sources ?? [])];
  const folder = await mkdtemp(join(tmpdir(), "findling-"));
  try {
    for (const [name, items] of [
      ["pages.html.jsonl", pages],
      ["records.jsonl", records],
    ] as const) {
      const file = join(folder, name);
      await writeFile(file, jsonLines(items ?? []));
      if ((await stat(file)).size) sources.push(file);
    }
    if (!sources.length) throw new Error("nothing to index: give sources, pages or records");
    const named = (["out", "config"] as const).flatMap((name) => (options[name] ? `--${name}=${options[name]}` : []));
    const command = ["build", "--json", ...named, ...flags, "--", ...sources];
    const { stdout } = await promisify(execFile)(programPath(), command, { cwd, maxBuffer: Infinity }).catch(
      (cause) => {
        throw new Error(cause.stderr?.trim().replace(/^error: /, "") || cause.message, { cause });
      },
    );
    return JSON.parse(stdout);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Opens the bundle in a folder, to search it with the API that browsers have. */
export async function open(folder: string, options?: Pick<OpenOptions, "root">): Promise<Index> {
  const script = resolve(folder, "findling.js");
  // Node.js imports a URL once, and the bundle may have been built again since.
  const api = await import(`${pathToFileURL(script)}?built=${(await stat(script)).mtimeMs}`);
  return api.open(options);
}
