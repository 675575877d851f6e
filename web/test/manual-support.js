// Reads the manual's examples, and gives its commands a place to run: a folder, and sites on loopback.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, cpSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { FINDLING, html, tempFolder, writeFiles } from "./support.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));
export const readPage = (page) => readFileSync(join(ROOT, page), "utf8");

/** The fenced blocks that name a language, but for those under a line `<!-- untested: why -->`. */
export function examplesOf(page) {
  const blocks = readPage(page).matchAll(/(<!-- untested: .+ -->\s*\n)?^( *)```(\w*)\n([\s\S]*?)^\2```$/gm);
  return [...blocks]
    .filter(([, mark, , language]) => language && language !== "text" && !mark)
    .map(([, , indent, language, text]) => ({ language, text: text.replace(new RegExp(`^${indent}`, "gm"), "") }));
}

/** These install, build Findling itself, or reach other machines, so they are passed over. */
const NOT_RUN = /^(apt-get|brew|cargo|micromamba|rustup|npm|pip) /;
/** These are not installed for the tests. The example site, or an archive of a crawl, stands in for what they write. */
const GENERATORS = {
  docusaurus: "build",
  hexo: "public",
  hugo: "public",
  jekyll: "_site",
  mdbook: "book",
  vitepress: ".vitepress/dist",
  zola: "public",
};

const listening = async (server) => (await once(server.listen(0, "127.0.0.1"), "listening")) && server.address().port;

/** A folder in which commands run as a reader would type them. Everything in it ends with `test`. */
export class Terminal {
  folder = tempFolder();
  #test;
  #ports = new Map();

  constructor(test) {
    this.#test = test;
    cpSync(join(ROOT, "examples"), join(this.folder, "examples"), { recursive: true });
    for (const name of ["public", "site"]) this.#copyExample(name);
    const homes = [".local/share/bash-completion/completions", ".zfunc", ".config/fish/completions"];
    this.write(Object.fromEntries(homes.map((name) => [`${name}/.keep`, ""])));
  }

  write(files) {
    writeFiles(this.folder, files);
  }

  /** Only its English pages, which are quick to index. */
  #copyExample(name) {
    cpSync(join(ROOT, "examples/site/en"), join(this.folder, name), { recursive: true });
  }

  /** `text` with a site on loopback for each example host, and this folder for the server's. */
  async localise(text) {
    const site = /https:\/\/([^\s/@]+@)?((?:[\w-]+\.)*example\.(?:org|com))/g;
    for (const [, , host] of text.matchAll(site)) {
      if (!this.#ports.has(host)) this.#ports.set(host, await this.#startSite(host));
    }
    if (text.includes("10.0.0.5") && !this.#ports.has("redis")) {
      const probe = createServer();
      this.#ports.set("redis", await listening(probe));
      probe.close();
    }
    const local = text
      .replace(site, (_, login = "", host) => `http://${login}127.0.0.1:${this.#ports.get(host)}`)
      .replaceAll("10.0.0.5", "127.0.0.1")
      .replace(/(?<=--port |127\.0\.0\.1:)6379/g, this.#ports.get("redis"))
      .replace(/--port 8\d{3}\b/g, "--port 0")
      .replaceAll("=…", "=1")
      .replaceAll("/var/www/html", "www")
      .replaceAll("/srv/search", ".");
    assert.doesNotMatch(
      local,
      /\w:\/\/(?!([^\s/@]*@)?127\.0\.0\.1:)/,
      "examples name only example.org and example.com",
    );
    return local;
  }

  #startSite(host) {
    const server = createServer(({ url }, response) => {
      if (/\.(txt|xml)$/.test(url)) return response.writeHead(404).end();
      response.writeHead(200, { "Content-Type": "text/html" }).end(html(host + url, "<p>Green tea.</p>"));
    });
    this.#test.after(() => server.close().closeAllConnections());
    return listening(server);
  }

  async run(script) {
    const commands = script.replaceAll("\\\n", "").split(/\n| && /);
    for (const command of commands.map((line) => line.replace(/(^|\s+)# .*/, "").trim()).filter(Boolean)) {
      const direct = command.replace(/^npx /, "");
      await this.#runOne(direct.replace(/^(cargo run( --release)? --|~\/.cargo\/bin\/findling) /, "findling "));
    }
  }

  async #runOne(command) {
    const [program] = command.split(" ");
    if (NOT_RUN.test(command)) return;
    if (/^(scripts|bench)\//.test(program)) return accessSync(join(ROOT, program), constants.X_OK);
    if (program in GENERATORS) return this.#copyExample(GENERATORS[program]);
    if (program === "wget") {
      const [, name, url] = /--warc-file=(\S+) (\S+)/.exec(command);
      this.write({ "older/.keep": "" });
      const exports = [`${name}.warc.gz`, "older/1.warc"].map((file) => `findling export --store wget ${file}`);
      return this.run([`findling crawl ${url} --store wget`, ...exports].join("\n"));
    }
    if (/^for machine in .* rsync /.test(command)) {
      return this.#spawn(command.replace(/rsync .*?;/, "cp -r crawl $machine;"));
    }
    assert.match(program, /^(findling|cd|redis-server)$/, `cannot run "${command}": mark it <!-- untested: why -->`);
    const [, isServer] = /^(findling serve|redis-server)?/.exec(command);
    await this.#spawn(await this.localise(command), isServer && /Ctrl-C|Ready to accept/);
  }

  /** Waits for the command to succeed, or for a server to say that it is `ready`. */
  async #spawn(command, ready) {
    const env = {
      ...process.env,
      HOME: this.folder,
      TMPDIR: tempFolder(),
      PATH: `${dirname(FINDLING)}:${process.env.PATH}`,
    };
    const child = spawn("bash", ["-ec", ready ? `exec ${command}` : command], { cwd: this.folder, env });
    const ended = once(child, "close");
    this.#test.after(() => child.kill() && ended);
    let said = "";
    const started = new Promise((resolve) => {
      const hear = (text) => {
        said += text;
        if (ready?.test(said)) resolve([0]);
      };
      for (const stream of [child.stdout, child.stderr]) stream.on("data", hear);
    });
    const [status] = await Promise.race([ended, started]);
    assert.equal(status, 0, `${command}\n${said}`);
    assert.doesNotMatch(said, /^warning: (?!.*credentials)/m, command);
  }
}
