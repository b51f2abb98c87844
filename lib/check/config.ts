import * as z from "zod";
import { Expression, Link } from "../core/config/expression";
import { parseYamlConfig } from "../core/config/yaml-config";
import { InputError } from "../core/errors";
import { VERDICTS } from "../diagnose/model/finding";
import { MEASURES, createLimitSchema } from "./limit";

export const BUDGET_SCOPES = ["pattern", "workload", "namespace", "regression"] as const;
export type BudgetScope = (typeof BUDGET_SCOPES)[number];

/** The `match` fields that each aggregate scope accepts. */
const GROUP_FIELDS: Partial<Record<BudgetScope, string[]>> = {
  workload: ["namespace", "workload"],
  namespace: ["namespace"],
};

const BudgetMatch = z
  .strictObject({
    namespace: Expression,
    workload: Expression,
    container: Expression,
    reason: Expression,
    rule: Expression,
    message: Expression,
    pattern: z.string().min(1),
  })
  .partial();
export type BudgetMatch = z.output<typeof BudgetMatch>;

const BudgetLimits = z
  .strictObject({
    events: createLimitSchema("events"),
    lines: createLimitSchema("lines"),
    bytes: createLimitSchema("bytes"),
  })
  .partial();
export type BudgetLimits = z.output<typeof BudgetLimits>;

const Budget = BudgetLimits.extend({ per: z.enum(BUDGET_SCOPES), match: BudgetMatch.default({}) })
  .refine((budget) => MEASURES.some((measure) => budget[measure]), "set a limit on events, lines or bytes")
  .refine(
    ({ per, match }) => Object.keys(match).every((field) => GROUP_FIELDS[per]?.includes(field) ?? true),
    {
      path: ["match"],
      error: "a workload budget can match only namespace and workload, and a namespace budget only namespace",
    },
  );

export type Budget = z.output<typeof Budget>;

const ApiBudget = z.strictObject({
  match: z
    .strictObject({
      username: Expression,
      verb: Expression,
      resource: Expression,
      code: z.coerce.string().pipe(Expression),
    })
    .partial()
    .default({}),
  requests: createLimitSchema("requests"),
});
export type ApiBudget = z.output<typeof ApiBudget>;

const Allowance = z.strictObject({
  name: z.string().min(1),
  reason: z.string().min(1),
  link: Link,
  expires: z.iso.date("expected a date such as 2030-01-31"),
  match: BudgetMatch.refine((match) => Object.keys(match).length > 0, "set at least one field to match"),
  upTo: BudgetLimits.default({}),
});
export type Allowance = z.output<typeof Allowance>;

const CheckConfig = z
  .strictObject({
    budgets: z
      .array(Budget)
      .min(1, "the list is empty. Add a budget, or remove the key to use the default budgets")
      .default([]),
    apiBudgets: z.array(ApiBudget).default([]),
    allow: z
      .array(Allowance)
      .refine(
        (allowances) => new Set(allowances.map(({ name }) => name)).size === allowances.length,
        "two allowances have the same name",
      )
      .default([]),
    failOn: z.array(z.enum(VERDICTS)).optional(),
  })
  .prefault({});
export type CheckConfig = z.output<typeof CheckConfig>;

/** Without `source`, returns the defaults. A `source` that sets nothing is an error: it may have been truncated. */
export function parseCheckConfig(source?: string, file = "config"): CheckConfig {
  const config = parseYamlConfig(source ?? "", file, CheckConfig);
  if (
    source !== undefined &&
    config.budgets.length + config.apiBudgets.length + config.allow.length === 0 &&
    !config.failOn
  )
    throw new InputError(
      "invalid-config",
      `${file} is empty: it sets no budgets, apiBudgets, allow or failOn. Add one, or run the check without a config to use the default budgets.`,
      { path: file },
    );
  return config;
}
