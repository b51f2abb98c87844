import { once } from "node:events";
import { findCollection, setCollectionHealth, setCollectionState } from "../../db/collections";
import { openStore } from "../../db/open-store";
import { FencedError } from "../../db/write-ahead-log";
import { loadKnownIssues } from "../../lib/analysis/known-issues-file";
import { InputError } from "../../lib/core/errors";
import { raiseGarbageLimit, tuneV8 } from "../../lib/core/v8-tuning";
import { ClusterClient } from "../../lib/sources/cluster/client";
import { runCollection } from "./run-collection";
import { type CollectorJob, FENCED_EXIT_STATUS } from "./supervisor";

tuneV8();
// Exits with the server. Commits are atomic, and the next process resumes from the last one.
process.on("disconnect", () => process.exit());
// The job is sent over IPC, because a token in the arguments would be visible in the process list.
const [{ id, location, knownIssues, alertRules, token }] = (await once(process, "message")) as [CollectorJob];
const store = await openStore(location);
const collection = await findCollection(store, id);
try {
  if (collection) {
    const { connection, hasAgents } = collection.settings;
    if (hasAgents) raiseGarbageLimit();
    const client = connection && new ClusterClient(connection, token);
    await runCollection(store, collection, client, {
      knownIssues: await loadKnownIssues(knownIssues),
      alertRules,
    });
  }
} catch (error) {
  if (error instanceof InputError) {
    // A restart would fail with the same error, so the collection is paused until the user resumes it.
    await setCollectionState(store, id, "paused");
    await setCollectionHealth(store, id, { ...collection!.health, pid: undefined, failure: error.message });
  } else if (error instanceof FencedError) {
    process.exit(FENCED_EXIT_STATUS);
  } else {
    throw error;
  }
}
process.exit();
