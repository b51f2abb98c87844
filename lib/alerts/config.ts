import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import * as z from "zod";
import { parseCheckConfig } from "../check/config";
import { listUnique } from "../core/arrays";
import { Link } from "../core/config/expression";
import { parseYamlConfig } from "../core/config/yaml-config";
import { InputError } from "../core/errors";
import { RECEIVER_TYPES, Receiver, type ReceiverType } from "./receivers/receiver";
import { type AlertRules, AlertThresholds } from "./rules";

const FilePath = z.string().min(1);

const ReceiverEntry = z
  .strictObject({
    type: z.enum(RECEIVER_TYPES),
    // The name is also part of a lock file's name.
    name: z
      .string()
      .regex(/^[a-z\d][a-z\d-]{0,62}$/, "expected up to 63 lowercase letters, digits and hyphens")
      .optional(),
    url: z.string().optional(),
    urlFile: FilePath.optional(),
    tokenFile: FilePath.optional(),
    caFile: FilePath.optional(),
  })
  .refine(({ url, urlFile }) => (url === undefined) !== (urlFile === undefined), "set either url or urlFile");

const ConfigFile = AlertThresholds.extend({
  receivers: z.array(ReceiverEntry).default([]),
  externalUrl: Link.optional(),
  checkConfig: FilePath.optional(),
}).prefault({});

export interface AlertConfig {
  receivers: Receiver[];
  rules: AlertRules;
  /** The dashboard's URL, for links. */
  externalUrl?: string;
}

export interface AlertConfigSources {
  file?: string;
  /** Each URL adds a receiver that is named after its type. */
  urls?: Partial<Record<ReceiverType, string>>;
  /** Overrides the file's value. */
  externalUrl?: string;
}

/** Returns undefined if `sources` sets no file and no receiver. No error quotes a receiver's URL. */
export async function loadAlertConfig(sources: AlertConfigSources): Promise<AlertConfig | undefined> {
  const { file, urls = {} } = sources;
  const source = file === undefined ? "" : await readConfigFile(file, "the alert config");
  const {
    receivers: fileEntries,
    externalUrl,
    checkConfig,
    ...thresholds
  } = parseYamlConfig(source, file ?? "", ConfigFile);
  const entries: z.output<typeof ReceiverEntry>[] = [
    ...RECEIVER_TYPES.flatMap((type) => (urls[type] === undefined ? [] : { type, url: urls[type] })),
    ...fileEntries,
  ];
  if (entries.length === 0) {
    if (file === undefined) return undefined;
    throw new InputError("invalid-config", `${file} has no receivers, and no flag sets one.`, { path: file });
  }
  const names = entries.map(({ type, name = type }) => name);
  const duplicate = listUnique(names).find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (duplicate)
    throw new InputError(
      "invalid-config",
      `Two alert receivers are named ${duplicate}. Set a different name for each in ${file}.`,
      { receiver: duplicate },
    );

  const resolvePath = (path: string): string => resolve(dirname(file!), path);
  const receivers: Receiver[] = [];
  for (const { type, name = type, url, urlFile, tokenFile, caFile } of entries) {
    const readField = async (field: string, path?: string): Promise<string | undefined> =>
      path && (await readConfigFile(resolvePath(path), `${field} of receiver ${name}`));
    // The token is read again for each request. This reports a wrong path at startup.
    await readField("tokenFile", tokenFile);
    receivers.push(
      new Receiver(name, type, {
        url: (url ?? (await readField("urlFile", urlFile)))!.trim(),
        tokenFile: tokenFile && resolvePath(tokenFile),
        ca: await readField("caFile", caFile),
      }),
    );
  }
  const checkConfigSource = checkConfig && (await readConfigFile(resolvePath(checkConfig), "checkConfig"));
  // Validates the budgets here, so that an error stops the command instead of each collector process.
  parseCheckConfig(checkConfigSource, checkConfig);
  return {
    receivers,
    rules: { ...thresholds, checkConfigSource },
    externalUrl: sources.externalUrl ?? externalUrl,
  };
}

/** The error omits `path`, which is a secret if a receiver's URL was given as a path by mistake. */
async function readConfigFile(path: string, description: string): Promise<string> {
  return readFile(path, "utf8").catch(({ code }: NodeJS.ErrnoException) => {
    throw new InputError("read-failed", `Cannot read ${description}: ${code}.`, { description });
  });
}
