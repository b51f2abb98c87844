import { resolve } from "node:path";
import { listAnalyses } from "../../db/analyses";
import { openAnalysisReader } from "../../db/open-reader";
import { describeLocation, isPostgresUrl, openStore } from "../../db/open-store";
import { saveAnalysis } from "../../db/save-analysis";
import type { Store } from "../../db/schema";
import { loadKnownIssues } from "../../lib/analysis/known-issues-file";
import { resolveInput } from "../../lib/collect/bundle/input";
import { InputError } from "../../lib/core/errors";
import { raiseGarbageLimit } from "../../lib/core/v8-tuning";
import type { FieldMapping } from "../../lib/parse/exports/field-mapping";
import { createAlertAccess } from "../../server/alerts/alert-access";
import { AlertService } from "../../server/alerts/alert-service";
import { setBackend } from "../../server/backend";
import { createClusterAccess } from "../../server/collection/cluster-access";
import { ConfiguredCollection } from "../../server/collection/configured-collection";
import { Supervisor } from "../../server/collection/supervisor";
import { AgentEndpoint } from "../../server/http/agent-endpoint";
import { type ListenOptions, startServer } from "../../server/http/listener";
import { Importer } from "../../server/import/importer";
import { QueryRunner } from "../../server/log-store/query-runner";
import { type AlertFlags, loadAlertFlags } from "../io/alert-flags";
import { analyzeInputs } from "../io/open-report";
import { printProblems } from "../io/print-report";
import { type RetentionFlags, convertRetentionFlags, parseScope } from "../io/scope-flags";

export interface ServeFlags extends ListenOptions, RetentionFlags, AlertFlags {
  collect?: boolean;
  agentToken?: string;
  dataDir: string;
  databaseUrl?: string;
  knownIssues?: string;
  mapField?: FieldMapping;
}

export async function runServeCommand(paths: string[], flags: ServeFlags): Promise<void> {
  const alertConfig = await loadAlertFlags(flags);
  if (flags.databaseUrl !== undefined && !isPostgresUrl(flags.databaseUrl))
    throw new InputError(
      "invalid-argument",
      "--database-url: expected a URL such as postgres://user@host/database.",
      { flag: "--database-url" },
    );
  if (flags.metricsToken && [flags.token, flags.agentToken].includes(flags.metricsToken))
    throw new InputError(
      "invalid-argument",
      "--metrics-token must differ from --token and --agent-token, or it grants their access too.",
      { flag: "--metrics-token" },
    );
  const location = flags.databaseUrl ?? resolve(flags.dataDir);
  raiseGarbageLimit();
  // A mistyped command name is parsed as a path. Resolving `paths` first fails before the store is created.
  const inputs = paths.map(resolveInput);
  const knownIssues = await loadKnownIssues(flags.knownIssues);
  const store = await openStore(location);
  const importer = new Importer(store, { location, knownIssues: flags.knownIssues });
  const supervisor = new Supervisor(store, {
    location,
    knownIssues: flags.knownIssues,
    alertRules: alertConfig?.rules,
  });
  const hasAgents = Boolean(flags.agentToken);
  const configuredCollection =
    flags.collect || hasAgents
      ? await ConfiguredCollection.open(store, {
          collect: flags.collect,
          hasAgents,
          scope: parseScope({ logs: !hasAgents, ...convertRetentionFlags(flags) }),
        })
      : undefined;
  const agentEndpoint = new AgentEndpoint(store, flags.agentToken, () => configuredCollection!.isRunning());
  setBackend({
    store,
    importArchive: (upload) => importer.importUpload(upload),
    logStores: new QueryRunner(store, { location, knownIssues: flags.knownIssues }),
    clusters: createClusterAccess(store, supervisor),
    alerts: createAlertAccess(store, alertConfig),
  });

  const guard = await startServer(flags, agentEndpoint);
  if (alertConfig) {
    // The port is known only now.
    alertConfig.externalUrl ??= guard.buildUrl("/");
    new AlertService(store, alertConfig).start();
  }
  void supervisor.runReconcileLoop(() => configuredCollection?.isRunning());
  // As PID 1, the process ignores SIGTERM unless it has a handler. Writes are atomic, so it can exit at any time.
  process.once("SIGTERM", () => process.exit());

  let pagePath = "/";
  for (const input of inputs) {
    const analysis = await analyzeInputs([input], { knownIssues, fieldMapping: flags.mapField });
    printProblems(analysis.report);
    const id = await saveAnalysis(store, analysis);
    if (paths.length === 1) pagePath = `/analyses/${id}`;
  }
  // Preloading only warms a cache. A request for the analysis reports the same error.
  preloadNewestAnalysis(store).catch(() => {});
  console.error(`Analyses are stored in ${describeLocation(location)}`);
  // A configured --token is already known to the user, and must not be written to a pod's log.
  console.log(
    `kubehush is at ${flags.token ? guard.buildUrl(pagePath).split("?")[0] : guard.buildUrl(pagePath)}`,
  );
}

/** Loads the newest analysis into the cache before the first page request. */
async function preloadNewestAnalysis(store: Store): Promise<void> {
  const [newest] = await listAnalyses(store);
  if (newest) await openAnalysisReader(store, newest.id);
}
