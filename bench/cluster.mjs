#!/usr/bin/env node
// Measures search on OpenSearch: its quality, the rate of an export, and the loss of a node.
//   cluster.mjs SITE|zipf-N|failover...
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { startOpenSearch, startServer, succeed } from "../web/test/opensearch-support.js";
import { freePort } from "../web/test/real-hosts.js";
import { FINDLING, tempFolder } from "../web/test/support.js";
import { check, loadSite, mean, ndcg, quantile, round } from "./measure.mjs";

const JAVA = "-Xms2g -Xmx2g";
const ANALYSERS = { en: "english", ru: "russian", zh: "cjk" };
const endings = [];
const run = { after: (end) => endings.push(end) };

async function start(settings) {
  const node = await startOpenSearch(settings, JAVA);
  run.after(node.close);
  return node;
}

/** By kind of query, and the median time. `search` gives URLs. */
async function score(queries, search) {
  const [scores, times] = [{}, []];
  for (const { kind, text, relevant } of queries) {
    const start = performance.now();
    scores[kind] = [...(scores[kind] ?? []), ndcg(await search(text), relevant)];
    times.push(performance.now() - start);
  }
  const means = Object.entries(scores).map(([kind, values]) => [kind, round(mean(values), 3)]);
  return { ...Object.fromEntries(means), ms: round(quantile(times, 0.5), 1) };
}

async function stock(node, name, analyzer, queries) {
  const [index, text] = [`/${name}-${analyzer}`, { type: "text", analyzer }];
  await node.ask("PUT", index, { mappings: { properties: { title: text, text } } });
  const { hits } = await node.ask("POST", `/${name}/_search`, { size: 10_000 });
  const document = ({ _source: { url, title, passages } }) =>
    `{"index":{}}\n${JSON.stringify({ url: `/${url.replace(" ", "")}`, title, text: passages.map((it) => it.text) })}\n`;
  await node.ask("POST", `${index}/_bulk?refresh`, Buffer.from(hits.hits.map(document).join("")));
  return score(queries, async (query) => {
    const body = { query: { multi_match: { query, fields: ["title^2", "text"], type: "most_fields" } }, _source: ["url"] };
    return (await node.ask("POST", `${index}/_search`, body)).hits.hits.map((hit) => hit._source.url);
  });
}

async function quality(node, name) {
  const { pages, queries, lang } = loadSite(name);
  await succeed(["export", pages, `--opensearch=${node.url}/${name}`]);
  const rows = {};
  for (const [label, argument] of Object.entries({ bundle: pages, cluster: `--opensearch=${node.url}/${name}` })) {
    const server = await startServer(run, [argument]);
    rows[label] = await score(queries, async (query) => (await server.search(query)).results.map(({ url }) => url));
  }
  const analysers = ["standard", ANALYSERS[lang.slice(0, 2)]];
  for (const analyser of analysers) rows[analyser] = await stock(node, name, analyser, queries);
  console.table(rows);
  const { kind } = queries[0];
  const [own, bundle, best] = [rows.cluster[kind], rows.bundle[kind], Math.max(...analysers.map((it) => rows[it][kind]))];
  check(own >= bundle - 0.05 && own > best, `${name}: ${own} on the cluster, ${bundle} in a bundle, ${best} with stock analysers`);
}

async function seconds(work) {
  const start = performance.now();
  await work();
  return round((performance.now() - start) / 1000, 3);
}

async function rate(node, name) {
  const [{ pages, plain }, folder] = [loadSite(name), join(tempFolder(), "bulk")];
  const writing = await seconds(() => succeed(["export", pages, "--bulk-files", folder, "--replicas=0"]));
  async function withCurl() {
    const definition = JSON.parse(readFileSync(join(folder, "pages.json")));
    await node.ask("PUT", "/curl", { ...definition, settings: { ...definition.settings, refresh_interval: "-1" } });
    const files = readdirSync(folder).filter((file) => file.startsWith("pages-"));
    const curl = `curl -sSf -o /dev/null -H Content-Type:application/x-ndjson --data-binary @{} ${node.url}/curl/_bulk`;
    const taken = await seconds(async () => {
      execFileSync("xargs", ["-P4", "-I{}", ...curl.split(" ")], { cwd: folder, input: files.join("\n") });
      await node.ask("POST", "/curl/_refresh");
    });
    await node.ask("DELETE", "/curl");
    return taken;
  }
  const [first, usage] = [await withCurl(), join(folder, "usage")];
  execFileSync("/usr/bin/time", ["-f", "%e %U %S %M", "-o", usage, FINDLING, "export", pages, "-q", `--opensearch=${node.url}/${name}`]);
  const [whole, user, system, kilobytes] = readFileSync(usage, "utf8").split(" ").map(Number);
  const curl = [first, await withCurl()];
  for (const step of ["_forcemerge?max_num_segments=1", "_flush", "_refresh"]) await node.ask("POST", `/${name}/${step}`);
  const megabytes = async (index) => round((await node.ask("GET", `/${index}/_stats/store`))._all.total.store.size_in_bytes / 1e6);
  const server = await startServer(run, [`--opensearch=${node.url}/${name}`]);
  const times = [];
  for (const query of plain) times.push(1000 * (await seconds(() => server.search(query))));
  console.table({ [name]: { curl: curl.join(", "), export: whole, cpu: round(user + system, 1), peakMB: round(kilobytes / 1e3), writing,
    pagesMB: await megabytes(name), lexiconMB: await megabytes(`${name}-lexicon`), searchMs: quantile(times, 0.5) } });
  const share = Math.min(...curl) / whole;
  check(share >= 0.8, `${name}: the export runs at ${round(100 * share)}% of curl's rate`);
}

/** The second node also holds half of the primary shards. It has no vote, as of two voters neither could go on alone. */
async function failover() {
  const port = await freePort();
  const shared = { "discovery.seed_hosts": [`127.0.0.1:${port}`], "cluster.initial_cluster_manager_nodes": ["first"] };
  const nodes = await Promise.all([start({ ...shared, "node.name": "first", "transport.port": port }), start({ ...shared, "node.roles": ["data"] })]);
  await nodes[0].ask("GET", "/_cluster/health?wait_for_nodes=2&timeout=120s");
  const [{ pages, plain }, addresses] = [loadSite("postgres"), nodes.map(({ url }) => `--opensearch=${url}/failover`)];
  await succeed(["export", pages, ...addresses, "--shards=2", "--replicas=1"]);
  const { status } = await nodes[0].ask("GET", "/_cluster/health");
  const [server, queries] = [await startServer(run, addresses), plain.slice(0, 50)];
  const answer = async (query) => JSON.stringify(await server.search(query));
  const expected = await Promise.all(queries.map(answer));
  let [asked, wrong] = [0, 0];
  const reader = async () => {
    while (asked < 800) {
      const at = asked++ % queries.length;
      if (asked === 200) nodes[1].close();
      if ((await answer(queries[at])) !== expected[at]) wrong++;
    }
  };
  await Promise.all(Array.from({ length: 4 }, reader));
  check(status === "green" && wrong === 0, `failover: ${wrong} of ${asked} searches failed or changed. The cluster had been ${status}`);
}

try {
  let node;
  for (const name of process.argv.slice(2)) {
    if (name !== "failover") node ??= await start();
    await (name === "failover" ? failover() : (name.startsWith("zipf-") ? rate : quality)(node, name));
  }
} finally {
  await Promise.all(endings.map((end) => end()));
}
