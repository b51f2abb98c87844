// Runs `next build` with its telemetry off, on any platform.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

const next = createRequire(import.meta.url).resolve("next/dist/bin/next");
const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
process.exitCode = spawnSync(process.execPath, [next, "build"], { stdio: "inherit", env }).status ?? 1;
