import { listNodes } from "../model/extract-facts";
import { describeFrequency, formatCode, formatCodeList } from "../text/phrases";
import { createFaultRule } from "./fault-rule";

const DISK_ENTRY_IDS = ["etcd.slow-fsync", "etcd.late-heartbeat"];

export const slowEtcd = createFaultRule({
  id: "slow-etcd",
  documentation: {
    summary: "etcd responds slowly or cannot flush to disk in time.",
    evidence:
      "`took too long`, `slow fdatasync`, late heartbeats, and clients that get `etcdserver: request timed out`.",
    lookAlikes: "A few slow requests while members are replaced or defragmented.",
  },
  severity: 4,
  remedy: "cluster",
  transient: true,
  getSharedKey: () => "etcd",
  describeFault(annotatedPatterns) {
    const isDisk = annotatedPatterns.some(({ catalogEntries }) =>
      catalogEntries.some(({ id }) => DISK_ENTRY_IDS.includes(id)),
    );
    const nodes = listNodes([annotatedPatterns[0]]);
    return {
      title: "etcd is slow",
      cause: `etcd exceeded its latency thresholds ${describeFrequency(annotatedPatterns[0])}${nodes.length > 0 ? `, on ${formatCodeList(nodes)}` : ""}. ${isDisk ? "Slow flushes or late heartbeats point to disk latency." : "Only requests are slow, which can be caused by CPU, the network or large LIST requests as well as by the disk."} Every API request waits for etcd.`,
      fix: `Check that the 99th percentile of ${formatCode("etcd_disk_wal_fsync_duration_seconds")} stays under 10 ms, and give etcd a faster disk of its own if not. Then look for CPU starvation and for clients that list too much.`,
    };
  },
});
