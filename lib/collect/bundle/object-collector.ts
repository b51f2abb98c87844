import { ZodError } from "zod";
import { parseClusterVersion } from "../../parse/kubernetes/cluster-version";
import { parseEvent } from "../../parse/kubernetes/event";
import { parseClusterKey, parseIdentifiers } from "../../parse/kubernetes/identifiers";
import { type ObjectSink, normalizeObject } from "../../parse/kubernetes/kubernetes-object";
import { parseOperatorResource } from "../../parse/kubernetes/operator-resource";
import { parsePod } from "../../parse/kubernetes/pod";
import { parseStateObject } from "../../parse/kubernetes/state/state-resources";
import type { FileRole } from "../../sources/bundle-layout";
import type { FileResult, OnFileResult } from "./file-result";

/** Bounds the count of objects that a thread retains from a long list. */
const BATCH_OBJECTS = 2000;
const DEFAULT_OBJECT_KINDS: Partial<Record<FileRole["kind"], string>> = { events: "Event", pods: "Pod" };

/** Extracts the fields that diagnosis needs. Keeps only the identifiers of other kinds, such as Secret. */
export class ObjectCollector implements ObjectSink {
  private batch: FileResult = {};
  private objectCount = 0;

  constructor(
    private readonly role: FileRole,
    private readonly onResult: OnFileResult,
  ) {}

  addObject(rawObject: unknown): void {
    try {
      this.validateAndAdd(rawObject);
    } catch (error) {
      if (!(error instanceof ZodError)) throw error;
      const { path, message } = error.issues[0]!;
      this.reportError(`an object was skipped: ${path.join(".") || "its top level"}: ${message}`);
    }
    if (++this.objectCount === BATCH_OBJECTS) this.flush();
  }

  reportError(reason: string): void {
    this.batch.error ??= reason;
  }

  flush(): void {
    this.onResult(this.batch);
    this.batch = {};
    this.objectCount = 0;
  }

  private validateAndAdd(rawObject: unknown): void {
    const { batch } = this;
    const { kind: contentKind, names } = this.role;
    if (contentKind === "operator resources") {
      const resource = [names.plural ?? `${names.singular}s`, names.subgroup, "operator.openshift.io"];
      (batch.operators ??= []).push(parseOperatorResource(rawObject, resource.filter(Boolean).join(".")));
    } else if (contentKind === "cluster version") {
      const version = parseClusterVersion(rawObject);
      if (version) (batch.versions ??= []).push(version);
      this.addClusterKey(rawObject, "ClusterVersion");
    } else {
      const { kind = DEFAULT_OBJECT_KINDS[contentKind], object } = normalizeObject(rawObject);
      if (kind === "Event") (batch.events ??= []).push(parseEvent(object));
      else if (kind === "Pod") (batch.pods ??= []).push(parsePod(object));
      else this.addOptionalObject(object, kind);
    }
  }

  private addClusterKey(object: unknown, kind: string | undefined): void {
    const key = parseClusterKey(object, kind);
    if (key) (this.batch.clusterKeys ??= []).push(key);
  }

  private addOptionalObject(object: unknown, kind: string | undefined): void {
    (this.batch.identifiers ??= []).push(...parseIdentifiers(object, kind));
    this.addClusterKey(object, kind);
    const fragment = parseStateObject(object, this.role.names.plural);
    if (fragment) (this.batch.stateFragments ??= []).push(fragment);
  }
}
