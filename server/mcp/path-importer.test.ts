import { expect, test } from "vitest";
import { createTempDirectory, createTempFile } from "../../test/archives";
import { PathImporter } from "./path-importer";

test("a wait for a pending import times out, and the import continues", async () => {
  const path = createTempFile("app.log", "started\n");
  const importer = new PathImporter([path], { location: createTempDirectory() }, 0);
  await expect(importer.waitForImports()).rejects.toMatchObject({
    code: "timeout",
    message: expect.stringContaining(path),
  });
  await expect.poll(() => importer.imports[0]!.state, { timeout: 50_000 }).toBe("imported");
});
