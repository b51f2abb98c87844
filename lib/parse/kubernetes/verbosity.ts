/** A log level that a container was started with. */
export interface Verbosity {
  /** The flag or environment variable with its value: `-v=4`, `--log-level=debug`. */
  setting: string;
  /** On klog's scale: 2 is normal, 4 is debug and 6 is trace. */
  level: number;
}

const VALUE = String.raw`(?:=|[ \t]+)["']?(\d+|[A-Za-z]+|\$[{(]?\w+(?::-\w+)?[})]?)["']?(?=[\s\\;]|$)`;
const KLOG_FLAG = new RegExp(String.raw`(?:^|\s)(--?v)${VALUE}`, "g");
const NAMED_FLAG = new RegExp(String.raw`(?:^|\s)(--?(?:zap-)?log[-._]?level)${VALUE}`, "gi");
const LEVEL_VARIABLE = /^(?:\w+_)?LOG_?LEVEL$/;
/** Other numeric variables are ignored, because their scale is unknown. */
const KLOG_VARIABLE = "OVN_KUBE_LOG_LEVEL";
const NAMED_LEVELS: Record<string, number> = {
  error: 0,
  warn: 0,
  warning: 0,
  info: 2,
  debug: 4,
  dbg: 4,
  trace: 6,
};

/** Finds the log level in `commandLine` or `env`. `commandLine` may be a shell script with unrelated `-v` options. */
export function readVerbosity(commandLine: string, env: Map<string, string>): Verbosity | undefined {
  const findSettings = (flag: RegExp): [string, string][] =>
    // The last occurrence of a flag takes precedence.
    [...commandLine.matchAll(flag)].reverse().map(([, name, value]) => [name!, expandVariable(value!, env)]);
  const candidates = [
    ...findSettings(KLOG_FLAG).filter(([, value]) => /^\d+$/.test(value)),
    ...findSettings(NAMED_FLAG),
    ...[...env].filter(([name]) => name === KLOG_VARIABLE),
    ...[...env].filter(([name, value]) => LEVEL_VARIABLE.test(name) && /^[a-z]+$/i.test(value)),
  ];
  for (const [name, value] of candidates) {
    const level = /^\d{1,2}$/.test(value) ? Number(value) : NAMED_LEVELS[value.toLowerCase()];
    if (typeof level === "number") return { setting: `${name}=${value}`, level };
  }
  return undefined;
}

function expandVariable(value: string, env: Map<string, string>): string {
  const [, name, fallback = ""] = /^\$[{(]?(\w+)(?::-(\w+))?/.exec(value) ?? [];
  return name ? env.get(name) || fallback : value;
}
