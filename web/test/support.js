// What the browser tests share: the binary, small sites, a static host and Chromium.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));

export const FINDLING = process.env.FINDLING ?? fromHere("../../target/debug/findling");
export const STRICT_POLICY = { "Content-Security-Policy": "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'" };
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Runs the binary and gives what it printed. */
export function findling(...args) {
  return execFileSync(FINDLING, args, { encoding: "utf8", stdio: "pipe" });
}

const scratch = mkdtempSync(join(tmpdir(), "findling-"));
process.once("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that is removed when the process ends. */
export function tempFolder() {
  return mkdtempSync(join(scratch, "site-"));
}

export function writeFiles(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** A whole page. `title` and `body` are HTML. */
export function html(title, body, { lang = "en", dir = "ltr", head = "", header = "" } = {}) {
  return `<!doctype html><html lang="${lang}" dir="${dir}"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1"><title>${title}</title>${head}</head>
    <body><header>${header}</header><main><h1>${title}</h1>${body}</main></body></html>`;
}

/** Writes `{ path: text }` to a new folder, builds its bundle and gives the folder. */
export function buildSite(files, ...flags) {
  const folder = tempFolder();
  writeFiles(folder, files);
  findling("build", folder, "--quiet", ...flags);
  return folder;
}

/** The same for a copy of the example site. */
export function buildExample(...flags) {
  const folder = tempFolder();
  cpSync(fromHere("../../examples/site"), folder, { recursive: true });
  findling("build", folder, "--quiet", ...flags);
  return folder;
}

/**
 * Serves `folder` on loopback. These switches are also properties of the host, to be changed at any time:
 * - `prefix`: the path that the folder lies under
 * - `ranges`: whether `Range` is obeyed
 * - `headers`: added to every response, over the usual ones
 * - `delay(path)`: a promise to wait for before answering
 * - `fail(path)`: a status to answer with, or "drop" to cut the connection
 * - `answer(path, range)`: `[status, body]` to answer with instead of the file
 *
 * The host also has `origin`, `url` (with the prefix), `requests` (`{ path, range }`) and `close()`.
 */
export async function serve(folder, switches = {}) {
  const host = { folder, prefix: "/", ranges: true, headers: {}, requests: [], ...switches };
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, host.origin).pathname);
    host.requests.push({ path, range: request.headers.range });
    await host.delay?.(path);
    const failure = host.fail?.(path);
    if (failure === "drop") return request.socket.destroy();
    const send = (status, body, headers) => response.writeHead(status, { ...headers, ...host.headers }).end(body);
    if (failure) return send(failure);
    const answer = host.answer?.(path, request.headers.range);
    if (answer) return send(...answer);

    const file = join(host.folder, path.slice(host.prefix.length), path.endsWith("/") ? "index.html" : "");
    const bytes = path.startsWith(host.prefix) && (await readFile(file).catch(() => undefined));
    if (!bytes) return send(404);
    const type = { "Content-Type": TYPES[extname(file)] ?? "application/octet-stream" };
    const range = host.ranges && /^bytes=(\d+)-(\d+)$/.exec(request.headers.range ?? "");
    if (!range) return send(200, bytes, type);
    const [first, last] = [Number(range[1]), Math.min(Number(range[2]), bytes.length - 1)];
    send(206, bytes.subarray(first, last + 1), { ...type, "Content-Range": `bytes ${first}-${last}/${bytes.length}` });
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  host.origin = `http://127.0.0.1:${server.address().port}`;
  host.url = host.origin + host.prefix;
  host.close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  return host;
}

/** The program that the environment variable names, or the first of `names` on the PATH. */
export function findProgram(variable, ...names) {
  const folders = [...process.env.PATH.split(delimiter), "/usr/sbin"];
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const program = process.env[variable] ?? paths.find(existsSync);
  if (!program) throw new Error(`install ${names[0]}, or set ${variable} to its path`);
  return program;
}

export function launchChromium() {
  return chromium.launch({
    executablePath: findProgram("CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
    args: ["--disable-background-networking", "--disable-quic"],
  });
}
