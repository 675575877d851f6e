// What the plugins share: indexing a site that has been built, and one that a development server is serving.
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { build, type Settings } from "./index.js";

interface Logger {
  info(message: string): void;
  warn(message: string): void;
}

/** The part of Vite's server that is used here. Astro may have another version of Vite than the project. */
interface DevServer {
  config: { root: string; logger: Logger };
  httpServer: { once(event: "close", listener: () => void): unknown } | null;
  resolvedUrls: { local: string[]; network: string[] } | null;
  watcher: { on(event: "all", listener: () => void): unknown };
  middlewares: { use(handle: (request: Request, response: ServerResponse, next: () => void) => void): unknown };
}
type Request = IncomingMessage & { originalUrl?: string };

const BUNDLE_FILE = /^findling\/((?:data\/)?[\w-]+\.\w+)?$/;
const MEDIA_TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript" };

export const asFolder = (path: string): string => path.replace(/\/?$/, "/");

export async function indexFolder(folder: string, cwd: string, settings: Settings, logger: Logger): Promise<void> {
  const { pages, warnings } = await build({ ...settings, sources: [folder], out: join(folder, "findling"), cwd });
  for (const warning of warnings) logger.warn(`Findling: ${warning}`);
  logger.info(`Findling indexed ${pages} pages`);
}

/**
 * A development server makes each page on demand, so there is no folder to read. It is crawled instead: at the first request
 * for the bundle, and after a change at the next one. `base` is the path of the site.
 */
export function serveBundle(server: DevServer, base: string, settings: Settings): void {
  const { root: cwd, logger } = server.config;
  const out = mkdtempSync(join(tmpdir(), "findling-"));
  server.httpServer?.once("close", () => rmSync(out, { recursive: true, force: true }));
  let [isStale, hasBundle, crawling] = [true, false, Promise.resolve()];
  server.watcher.on("all", () => {
    isStale = true;
  });

  async function crawl(): Promise<void> {
    const { local = [], network = [] } = server.resolvedUrls ?? {};
    const flags = [...(settings.flags ?? []), "--delay=0", "--accept-changes"];
    await build({ ...settings, sources: [new URL(base, local[0] ?? network[0]).href], flags, out, cwd });
    hasBundle = true;
  }

  server.middlewares.use(async (request, response, next) => {
    const path = request.originalUrl?.split("?")[0] ?? "";
    const found = path.startsWith(base) && BUNDLE_FILE.exec(path.slice(base.length));
    if (!found) return next();
    const name = found[1] ?? "index.html";
    if (isStale) crawling = crawling.then(crawl).catch((error) => logger.warn(`Findling: ${error.message}`));
    isStale = false;
    // The box can show while a later crawl goes on. Its searches wait.
    if (!hasBundle || name === "findling.js") await crawling;
    const bytes = await readFile(join(out, name)).catch(() => undefined);
    const type = MEDIA_TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(bytes ? 200 : 404, { "Content-Type": type, "Cache-Control": "no-store" }).end(bytes);
  });
}
