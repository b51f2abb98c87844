import { Console } from "node:console";
import { resolve } from "node:path";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { openStore } from "../../db/open-store";
import { loadKnownIssues } from "../../lib/analysis/known-issues-file";
import { resolveInput } from "../../lib/collect/bundle/input";
import { InputError } from "../../lib/core/errors";
import { sanitizeText } from "../../lib/core/format";
import type { FieldMapping } from "../../lib/parse/exports/field-mapping";
import { AnalysisSource } from "../../server/mcp/analysis-source";
import { createMcpServer } from "../../server/mcp/create-server";
import { PathImporter } from "../../server/mcp/path-importer";

export interface McpFlags {
  dataDir: string;
  knownIssues?: string;
  mapField?: FieldMapping;
}

/** The SDK closes the transport when standard input ends. A running import would then keep the process alive. */
class ExitingTransport extends StdioServerTransport {
  override async close(): Promise<void> {
    await super.close();
    process.stdout.write("", () => process.exit());
  }
}

export async function runMcpCommand(paths: string[], flags: McpFlags): Promise<void> {
  if (paths.includes("-"))
    throw new InputError(
      "invalid-argument",
      "Cannot import the path -: standard input carries the MCP requests.",
    );
  // Invalid arguments fail here, before the store is created.
  paths.forEach((path) => resolveInput(path));
  await loadKnownIssues(flags.knownIssues);
  // Standard output must carry only JSON-RPC, even if a dependency logs.
  globalThis.console = new Console(process.stderr);

  const location = resolve(flags.dataDir);
  const store = await openStore(location);
  const importer = new PathImporter(
    paths.map((path) => resolve(path)),
    { location, knownIssues: flags.knownIssues, fieldMapping: flags.mapField },
  );
  const source = new AnalysisSource(store, importer);
  serveStdio(() => createMcpServer(source), {
    transport: new ExitingTransport(),
    onerror: (error) => console.error(sanitizeText(`kubehush: ${error.message}`)),
  });
}
