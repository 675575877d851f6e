// nginx and Apache on loopback, set up as hosts that compress the data files.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { findProgram, tempFolder } from "./support.js";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function stop(child) {
  if (child.kill()) await once(child, "exit");
}

/** `configure(port, scratchFolder)` gives the text of the configuration, and `flags(file)` the arguments. */
async function start(program, site, configure, flags) {
  const [port, scratch] = [await freePort(), tempFolder()];
  // Started by root, both servers read the site as another user.
  for (const folder of [dirname(site), site]) chmodSync(folder, 0o755);
  const file = join(scratch, "server.conf");
  writeFileSync(file, configure(port, scratch));
  // In its own process group, as Apache signals the whole of that when it stops.
  const child = spawn(program, flags(file), { stdio: ["ignore", "ignore", "inherit"], detached: true });
  const url = `http://127.0.0.1:${port}/`;
  while (!(await fetch(url, { method: "HEAD" }).catch(() => undefined))) {
    if (child.exitCode !== null) throw new Error(`${program} did not start`);
    await delay(25);
  }
  return { url, close: () => stop(child) };
}

/** With `gzip_static always`, it applies ranges to the `.gz` file beside each data file. */
export function nginx(site) {
  const data = join(site, "findling/data");
  for (const name of readdirSync(data).filter((name) => name.endsWith(".bin"))) {
    writeFileSync(join(data, `${name}.gz`), gzipSync(readFileSync(join(data, name))));
  }
  const paths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const configure = (port, scratch) => `daemon off; pid ${scratch}/pid; error_log ${scratch}/log; events {}
    http {
      ${paths.map((name) => `${name}_temp_path ${scratch}/${name};`).join(" ")}
      access_log off; types { text/html html; text/javascript js; } default_type application/octet-stream;
      server { listen 127.0.0.1:${port}; root ${site}; gzip_static always; add_header Access-Control-Allow-Origin * always; }
    }`;
  return start(findProgram("NGINX", "nginx"), site, configure, (file) => ["-e", "stderr", "-c", file]);
}

/** `force-gzip` makes it compress for a request that asks for no coding, as browsers do for a range. */
export function apache(site) {
  const modules = ["mpm_event", "authz_core", "mime", "dir", "filter", "deflate", "headers", "env"];
  const configure = (port, scratch) => `ServerName 127.0.0.1
    ${modules.map((name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so`).join("\n")}
    Listen 127.0.0.1:${port}
    DefaultRuntimeDir ${scratch}
    PidFile ${scratch}/pid
    ErrorLog ${scratch}/log
    ${process.getuid() === 0 ? "User nobody\nGroup nogroup" : ""}
    DocumentRoot ${site}
    TypesConfig /dev/null
    AddType text/html .html
    AddType text/javascript .js
    SetOutputFilter DEFLATE
    SetEnv force-gzip 1
    Header always set Access-Control-Allow-Origin *`;
  return start(findProgram("APACHE", "apache2"), site, configure, (file) => ["-D", "FOREGROUND", "-f", file]);
}
