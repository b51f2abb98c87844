import * as z from "zod";

const Count = z.number().nonnegative();

const sourceLineFields = {
  path: z.string().describe("Relative to the directory of --source"),
  line: z.int().positive(),
  statement: z.string().describe("The code, redacted and joined into one line"),
};

export const SourceLocationSchema = z
  .looseObject({
    ...sourceLineFields,
    gate: z.string().nullable().describe("The verbosity or level that enables it, such as V(4) or debug"),
    dependency: z
      .looseObject({ module: z.string(), version: z.string().nullable() })
      .nullable()
      .describe("Null for the project's own code"),
  })
  .meta({ id: "sourceLocation", description: "With --source: the statement that writes the records" });

export const ManifestLocationSchema = z.looseObject({
  ...sourceLineFields,
  object: z.string(),
  fix: z.string(),
});

export const SourceSearchSchema = z.looseObject({
  readFileCount: Count,
  problem: z.string().optional().describe("Why a part of the directory was not searched"),
});

export const CallSiteSchema = z.looseObject({
  source: z.string(),
  namespace: z.string(),
  workload: z.string(),
  level: z.string(),
  template: z.string().describe("Of its largest pattern"),
  count: Count,
  bytes: Count,
  share: Count,
  patternCount: Count,
  estimated: z.literal(true).optional(),
  sourceLocation: SourceLocationSchema.optional(),
});
