// A real OpenSearch on loopback, a proxy that makes it misbehave, and `findling serve`.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { FINDLING } from "./support.js";

const TOOLS = process.env.FINDLING_TOOLS ?? fileURLToPath(new URL("../../.tools", import.meta.url));
const NOBODY = 65534;
/** OpenSearch refuses to run as root. */
const USER = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

/** Its folder, and that of its Java. A checkout in root's home is closed to other users, so they get a copy in `scratch`. */
function installation(scratch) {
  if (process.env.OPENSEARCH_HOME) return [process.env.OPENSEARCH_HOME, process.env.JAVA_HOME];
  let prefix = join(TOOLS, "opensearch");
  assert.ok(existsSync(prefix), "run scripts/test, or set OPENSEARCH_HOME");
  if (spawnSync("test", ["-x", join(prefix, "bin/java")], { ...USER, cwd: "/" }).status !== 0) {
    execFileSync("cp", ["-a", prefix, scratch]);
    prefix = join(scratch, "opensearch");
  }
  return [join(prefix, "libexec/opensearch"), join(prefix, "lib/jvm")];
}

const listen = async (server) => (await once(server.listen(0, "127.0.0.1"), "listening")) && server.address().port;

/** A node with `url`, `ask(method, path, body)` and `close()`. By default it is a cluster by itself. */
export async function startOpenSearch(
  settings = { "discovery.type": "single-node" },
  java = "-Xmx512m -XX:TieredStopAtLevel=1",
) {
  const folder = mkdtempSync(join(tmpdir(), "findling-opensearch-"));
  const [home, OPENSEARCH_JAVA_HOME] = installation(folder);
  const all = {
    "network.host": "127.0.0.1",
    // The node picks its ports. One that is free now may be another test's by the time it has started.
    "http.port": 0,
    "transport.port": 0,
    "node.portsfile": true,
    "path.data": join(folder, "data"),
    "path.logs": join(folder, "logs"),
    "cluster.routing.allocation.disk.threshold_enabled": false,
    ...settings,
  };
  cpSync(join(home, "config"), folder, { recursive: true });
  writeFileSync(join(folder, "opensearch.yml"), JSON.stringify(all));
  writeFileSync(join(folder, "jvm.options"), `-javaagent:${home}/agent/opensearch-agent.jar\n-XX:+UseSerialGC\n`);
  if (USER.uid) execFileSync("chown", ["-R", `${NOBODY}`, folder]);
  const env = {
    PATH: process.env.PATH,
    OPENSEARCH_JAVA_HOME,
    OPENSEARCH_PATH_CONF: folder,
    OPENSEARCH_TMPDIR: folder,
    OPENSEARCH_JAVA_OPTS: java,
  };
  const child = spawn(join(home, "bin/opensearch"), { cwd: folder, env, ...USER });
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said = (said + text).slice(-3000)));
  const ended = once(child, "close").then(() => rmSync(folder, { recursive: true, force: true }));
  process.once("exit", () => child.kill("SIGKILL"));

  const portsFile = join(folder, "logs/http.ports");
  while (!existsSync(portsFile)) {
    assert.equal(child.exitCode, null, said);
    await sleep(200);
  }
  const url = `http://${readFileSync(portsFile, "utf8").trim()}`;
  async function ask(method, path, body) {
    const isLines = body instanceof Buffer;
    const headers = { "Content-Type": isLines ? "application/x-ndjson" : "application/json" };
    return (await fetch(url + path, { method, headers, body: isLines ? body : JSON.stringify(body) })).json();
  }
  return { url, ask, close: () => child.kill("SIGKILL") && ended };
}

/** Passes requests on to `target`, unless `intercept({ path, headers, body }, pass)` gives a `[status, body]` of its own. */
export async function startProxy(t, target, intercept, tls) {
  const handle = async (request, response) => {
    const asked = { path: request.url, headers: request.headers, body: await buffer(request).catch(() => "") };
    const pass = async (path = asked.path, body = asked.body) => {
      const headers = { "Content-Type": request.headers["content-type"] ?? "text/plain" };
      const answer = await fetch(target + path, { method: request.method, headers, body: body.length ? body : null });
      return [answer.status, Buffer.from(await answer.arrayBuffer()), answer.headers.get("Content-Type")];
    };
    const [status, body, type] = (await intercept(asked, pass)) ?? (await pass());
    response.writeHead(status, { "Content-Type": type ?? "application/json" });
    response.end(body instanceof Buffer ? body : JSON.stringify(body));
  };
  const server = tls ? createTlsServer(tls, handle) : createServer(handle);
  t.after(() => server.close().closeAllConnections());
  return `${tls ? "https" : "http"}://127.0.0.1:${await listen(server)}`;
}

/** Runs the binary while this process goes on serving. The promise also has the `child`. */
export function run(args, variables) {
  let child;
  const ended = new Promise((resolve) => {
    child = execFile(FINDLING, args, { env: { ...process.env, ...variables } }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
  return Object.assign(ended, { child });
}

export async function succeed(args, variables) {
  const { code, stdout, stderr } = await run(args, variables);
  assert.equal(code, 0, stderr);
  return stdout + stderr;
}

/** `findling serve`, with its `url`, all that it has `said`, and `search(query, parameters)`. It ends with `t`. */
export async function startServer(t, args, variables) {
  const child = spawn(FINDLING, ["serve", "--port=0", ...args], { env: { ...process.env, ...variables } });
  const [server, ended] = [{ said: "" }, once(child, "close")];
  t.after(() => child.kill() && ended);
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (server.said += text));
  while (!server.said.includes("Ctrl-C")) {
    assert.equal(child.exitCode, null, server.said);
    await sleep(20);
  }
  server.url = /http:\/\/127\.0\.0\.1:\d+/.exec(server.said)[0];
  server.search = async (query, parameters = "") => {
    const response = await fetch(`${server.url}/api/search?${new URLSearchParams({ q: query })}&${parameters}`);
    return { status: response.status, ...(await response.json()) };
  };
  return server;
}
