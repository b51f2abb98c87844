import { configDefaults, defineConfig } from "vitest/config";

/** These start processes or database servers, or read large inputs. `npm run test:unit` omits them. */
const INTEGRATION_TESTS = [
  "{cli,db,server}/**/*.test.ts",
  "app/metrics/monitoring.test.ts",
  "lib/alerts/receivers/receiver.test.ts",
  "lib/collect/bundle/limits.test.ts",
  "lib/collect/live/collector.test.ts",
  "lib/collect/log-store/*.test.ts",
];

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    setupFiles: ["test/seed.ts"],
    // No test has module-level state, and reloading the rules for each file would dominate the run time.
    isolate: false,
    testTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["**/*.test.ts"],
          exclude: [...configDefaults.exclude, ...INTEGRATION_TESTS],
        },
      },
      { extends: true, test: { name: "integration", include: INTEGRATION_TESTS } },
    ],
  },
});
