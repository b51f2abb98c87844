import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { expect, test } from "vitest";
import { createTempDirectory } from "../../test/archives";
import { type AlertConfigSources, loadAlertConfig } from "./config";

const SECRET_URL = "https://s3cr3t.example/s3cr3t";

function writeConfig(source: string) {
  const directory = createTempDirectory();
  const files = {
    "alerts.yaml": source,
    url: `${SECRET_URL}\n`,
    "check.yaml": "budgets: [{ per: pattern, lines: 5/h }]",
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  return join(directory, "alerts.yaml");
}

test("there is no config without a receiver", async () => {
  expect(await loadAlertConfig({ externalUrl: "https://kubehush.example" })).toBeUndefined();
});

test("flags add to the file, whose paths are relative to it", async () => {
  const file = writeConfig(
    "{ receivers: [{ type: slack, name: team, urlFile: url }], resolveAfter: 1m30s, checkConfig: check.yaml, externalUrl: 'http://a.example' }",
  );
  const config = await loadAlertConfig({
    file,
    urls: { webhook: SECRET_URL },
    externalUrl: "http://b.example",
  });
  expect(config).toMatchObject({
    receivers: [{ name: "webhook" }, { name: "team", type: "slack" }],
    rules: {
      resolveAfter: 90_000,
      coverageLostAfter: 300_000,
      checkConfigSource: expect.stringContaining("5/h"),
    },
    externalUrl: "http://b.example",
  });
  expect(JSON.stringify(config) + inspect(config, { depth: 9, showHidden: true })).not.toContain("s3cr3t");
});

const RECEIVERS = "receivers: [{ type: slack, urlFile: url }]";

// prettier-ignore
const INVALID_CASES: Record<string, [source: string, code: string, urls?: AlertConfigSources["urls"]]> = {
  "an empty file": ["", "invalid-config"],
  "a URL without a scheme": ["receivers: [{ type: slack, url: s3cr3t.example/s3cr3t }]", "invalid-config"],
  "a flag with another scheme": ["", "invalid-config", { webhook: "ftp://s3cr3t.example" }],
  "both url and urlFile": [`receivers: [{ type: slack, url: "${SECRET_URL}", urlFile: url }]`, "invalid-config"],
  "a URL as the receiver": [`receivers: ["${SECRET_URL}"]`, "invalid-config"],
  "a URL as urlFile": [`receivers: [{ type: slack, urlFile: "${SECRET_URL}" }]`, "read-failed"],
  "a syntax error beside a URL": [`receivers: [{ type: slack, url: "${SECRET_URL} }]`, "invalid-config"],
  "a name that is a path": ["receivers: [{ type: slack, name: ../a, urlFile: url }]", "invalid-config"],
  "a duplicate name": [RECEIVERS, "invalid-config", { slack: SECRET_URL }],
  "a missing token file": ["receivers: [{ type: slack, urlFile: url, tokenFile: none }]", "read-failed"],
  "an unknown condition": [`${RECEIVERS}\nconditions: [floods]`, "invalid-config"],
  "a duration without a unit": [`${RECEIVERS}\nresolveAfter: 5`, "invalid-config"],
  "an invalid check config": [`${RECEIVERS}\ncheckConfig: url`, "invalid-config"],
};

test.each(Object.entries(INVALID_CASES))(
  "%s is rejected without quoting a URL",
  async (_name, [source, code, urls]) => {
    const error = await loadAlertConfig({ file: writeConfig(source), urls }).catch((cause) => cause);
    expect(error).toMatchObject({ code });
    expect(inspect(error)).not.toContain("s3cr3t");
  },
);
