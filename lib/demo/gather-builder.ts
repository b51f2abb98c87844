import { Readable } from "node:stream";
import { dump } from "js-yaml";
import { pack } from "tar-stream";

export interface Timer {
  everySeconds: number;
  /** Duration of the schedule. Default: 3600. */
  forSeconds?: number;
  /** Time from the end of the schedule to the capture. Default: 0. */
  endedSecondsAgo?: number;
}

export interface LogEntry {
  time: number;
  text: string;
}

export interface PodOptions {
  namespace: string;
  workload: string;
  /** Index of the replica. Selects the pod's name suffix and node. */
  replica?: number;
  log?: LogEntry[];
  /** Fields of the container's spec and of its status. */
  container?: object;
  status?: object;
  serviceAccount?: string;
}

export interface EventOptions {
  namespace: string;
  /** The involved object, as `Kind/name`. */
  about: string;
  reporter: string;
  reason: string;
  message: string;
  type?: "Normal" | "Warning";
}

const TEMPLATE_HASH = "6d4b7c9f58";
const REPLICA_SUFFIXES = ["x2k9q", "m7wvz", "t5hjc"];

/** Writes a synthetic must-gather, in the layout and formats of a real one. */
export class GatherBuilder {
  private readonly contentByPath = new Map<string, string>();
  private readonly eventsByNamespace = new Map<string, object[]>();
  private eventSequence = 0;

  constructor(readonly capturedAt: number) {
    this.addFile(
      "timestamp",
      `${new Date(capturedAt).toISOString().slice(0, 19).replace("T", " ")} +0000 UTC m=+0.1\n`,
    );
  }

  listTickTimes({ everySeconds, forSeconds = 3600, endedSecondsAgo = 0 }: Timer): number[] {
    const count = Math.round(forSeconds / everySeconds);
    const end = this.capturedAt - endedSecondsAgo * 1000;
    return Array.from({ length: count }, (_, tick) => Math.round(end - (count - tick) * everySeconds * 1000));
  }

  /**
   * Generates the lines of each tick of `timer`. A prefix such as `I main.go:12] ` is expanded to a full klog header.
   */
  generateLog(timer: Timer, getLines: (tick: number) => string | string[]): LogEntry[] {
    return this.listTickTimes(timer).flatMap((time, tick) =>
      [getLines(tick)].flat().map((line) => ({
        time,
        text: line.replace(/^([IWEF]) (?=\S+:\d+\] )/, `$1${formatKlogTime(time)}       1 `),
      })),
    );
  }

  addFile(path: string, content: string | object): void {
    this.contentByPath.set(
      path,
      typeof content === "string" ? content : `---\n${dump(content, { seqNoIndent: true })}`,
    );
  }

  /** Adds one pod of a Deployment, and returns its name. */
  addPod({
    namespace,
    workload,
    replica = 0,
    log = [],
    container,
    status,
    serviceAccount,
  }: PodOptions): string {
    const name = `${workload}-${TEMPLATE_HASH}-${REPLICA_SUFFIXES[replica]}`;
    const directory = `namespaces/${namespace}/pods/${name}`;
    this.addFile(`${directory}/${name}.yaml`, {
      apiVersion: "v1",
      kind: "Pod",
      metadata: {
        name,
        namespace,
        ownerReferences: [{ kind: "ReplicaSet", name: `${workload}-${TEMPLATE_HASH}`, controller: true }],
      },
      spec: {
        nodeName: `worker-${replica}`,
        ...(serviceAccount && { serviceAccountName: serviceAccount }),
        containers: [{ name: workload, ...container }],
      },
      status: { phase: "Running", containerStatuses: [{ name: workload, ...status }] },
    });
    const lines = log
      .toSorted((a, b) => a.time - b.time)
      .map(({ time, text }) => `${new Date(time).toISOString().replace("Z", "000000Z")} ${text}\n`);
    this.addFile(`${directory}/${workload}/${workload}/logs/current.log`, lines.join(""));
    return name;
  }

  /** Adds one Event object with an occurrence at each of `times`. */
  addEvent(
    { namespace, about, reporter, reason, message, type = "Normal" }: EventOptions,
    times: number[],
  ): void {
    const [kind, name] = about.split("/");
    const formatTimestamp = (time: number): string => new Date(time).toISOString().replace(/\.\d+/, "");
    const items = this.eventsByNamespace.get(namespace) ?? [];
    this.eventsByNamespace.set(namespace, items);
    items.push({
      apiVersion: "v1",
      kind: "Event",
      metadata: {
        name: `${name}.${++this.eventSequence}`,
        namespace,
        uid: `00000000-0000-4000-8000-${String(this.eventSequence).padStart(12, "0")}`,
      },
      involvedObject: { kind, name, namespace },
      source: { component: reporter },
      type,
      reason,
      message,
      count: times.length,
      firstTimestamp: formatTimestamp(times[0]!),
      lastTimestamp: formatTimestamp(times.at(-1)!),
    });
  }

  /** Adds an operator's custom resource, whose status references the Deployment `operand`. */
  addOperator(
    resourcePlural: string,
    spec: object,
    operand: { namespace: string; name: string },
    conditions: object[] = [],
  ): void {
    this.addFile(`cluster-scoped-resources/operator.openshift.io/${resourcePlural}/cluster.yaml`, {
      apiVersion: "operator.openshift.io/v1",
      metadata: { name: "cluster" },
      spec: { managementState: "Managed", ...spec },
      status: { conditions, generations: [{ group: "apps", resource: "deployments", ...operand }] },
    });
  }

  buildFiles(): Map<string, string> {
    for (const [namespace, items] of this.eventsByNamespace) {
      this.addFile(`namespaces/${namespace}/core/events.yaml`, {
        apiVersion: "v1",
        items,
        kind: "EventList",
      });
    }
    return new Map([...this.contentByPath].map(([path, content]) => [`must-gather.local/${path}`, content]));
  }
}

export function packTar(files: Iterable<[string, string | Buffer]>): Readable {
  const archive = pack();
  for (const [name, content] of files) archive.entry({ name }, content);
  archive.finalize();
  return Readable.from(archive);
}

function formatKlogTime(time: number): string {
  const iso = new Date(time).toISOString();
  return `${iso.slice(5, 7)}${iso.slice(8, 10)} ${iso.slice(11, 23)}000`;
}
