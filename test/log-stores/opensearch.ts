import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";

const VERSION = "3.5.0";
const NOBODY_ID = 65_534;
/** OpenSearch refuses to run as root, and another user cannot read root's cache. */
const IS_ROOT = process.getuid?.() === 0;
const CACHE_DIRECTORY = IS_ROOT ? "/var/cache" : (process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"));
/** A conda environment with OpenSearch. */
const PREFIX =
  process.env.KUBEHUSH_TEST_OPENSEARCH ?? join(CACHE_DIRECTORY, "kubehush", `opensearch-${VERSION}`);
const OPENSEARCH_HOME = join(PREFIX, "libexec/opensearch");

/** True if OpenSearch is installed or installable. Otherwise false, or an error when `CI` is set. */
export const HAS_OPENSEARCH = (() => {
  if (existsSync(OPENSEARCH_HOME) || which.sync("micromamba", { nothrow: true })) return true;
  const reason = `OpenSearch is not in ${PREFIX}, and there is no micromamba to install it.`;
  if (process.env.CI) throw new Error(reason);
  console.warn(`\nOPENSEARCH TESTS DID NOT RUN: ${reason}\n`);
  return false;
})();

export const OPENSEARCH_START_TIMEOUT_MS = 600_000;

export type OpenSearchServer = Awaited<ReturnType<typeof startOpenSearch>>;

/** Starts a temporary one-node OpenSearch on loopback, without TLS or authentication. Installs it on first use. */
export async function startOpenSearch() {
  if (!existsSync(OPENSEARCH_HOME))
    execFileSync("micromamba", [
      "create",
      "-y",
      "-q",
      "-p",
      PREFIX,
      "-c",
      "conda-forge",
      `opensearch=${VERSION}`,
    ]);
  mkdirSync(join(OPENSEARCH_HOME, "plugins"), { recursive: true });
  const directory = mkdtempSync(join(tmpdir(), "kubehush-opensearch-"));
  writeConfig(directory);
  if (IS_ROOT) execFileSync("chown", ["-R", `${NOBODY_ID}`, directory]);
  const server = spawn(join(OPENSEARCH_HOME, "bin/opensearch"), {
    cwd: directory,
    env: {
      ...process.env,
      OPENSEARCH_JAVA_HOME: join(PREFIX, "lib/jvm"),
      OPENSEARCH_JAVA_OPTS: "-Xms512m -Xmx512m",
      OPENSEARCH_PATH_CONF: join(directory, "config"),
      OPENSEARCH_TMPDIR: directory,
    },
    ...(IS_ROOT && { uid: NOBODY_ID, gid: NOBODY_ID }),
  });
  const url = await new Promise<string>((resolve, reject) => {
    let log = "";
    for (const stream of [server.stdout, server.stderr])
      stream.on("data", (text) => {
        const address = /HttpServerTransport.*publish_address \{(.+?)\}/.exec((log += text))?.[1];
        if (address && log.includes("indices into cluster_state")) resolve(`http://${address}`);
      });
    server.on("exit", () => reject(new Error(log)));
  });
  return {
    ...createOpenSearchApi(url),
    async stop() {
      server.kill("SIGKILL");
      await once(server, "exit");
      rmSync(directory, { recursive: true });
    },
  };
}

function writeConfig(directory: string) {
  cpSync(join(OPENSEARCH_HOME, "config"), join(directory, "config"), { recursive: true });
  const jvmOptions = join(directory, "config/jvm.options");
  // The garbage collector's log would go to the installation directory.
  writeFileSync(jvmOptions, readFileSync(jvmOptions, "utf8").replace(/^.*-Xlog:gc.*$/m, ""));
  appendFileSync(
    join(directory, "config/opensearch.yml"),
    `
discovery.type: single-node
network.host: 127.0.0.1
http.port: 0
transport.port: 0
path.data: ${directory}/data
path.logs: ${directory}/logs
cluster.routing.allocation.disk.threshold_enabled: false
`,
  );
}

function createOpenSearchApi(url: string) {
  async function call(method: string, path: string, body?: object | string) {
    const response = await fetch(url + path, {
      method,
      headers: { "Content-Type": "application/json" },
      body: typeof body === "object" ? JSON.stringify(body) : body,
    });
    const result = await response.json();
    if (!response.ok || result.errors)
      throw new Error(`${method} ${path}: ${JSON.stringify(result).slice(0, 1000)}`);
    return result;
  }
  const addDocuments = (index: string, documents: object[]) =>
    call(
      "POST",
      `/${index}/_bulk?refresh`,
      documents.map((document) => `{"index":{}}\n${JSON.stringify(document)}\n`).join(""),
    );
  return {
    url,
    call,
    addDocuments,
    async createIndex(index: string, documents: object[], { settings = {}, mappings = {} } = {}) {
      await call("PUT", `/${index}`, {
        settings: { number_of_shards: 2, number_of_replicas: 0, ...settings },
        mappings,
      });
      await addDocuments(index, documents);
    },
    async countOpenScrolls() {
      const { nodes } = await call("GET", "/_nodes/stats/indices/search");
      return Object.values<{ indices: { search: { scroll_current: number } } }>(nodes)[0]!.indices.search
        .scroll_current;
    },
  };
}
