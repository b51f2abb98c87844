import * as z from "zod";
import { anonymiseIf } from "@/lib/anonymise/anonymise";
import { OWNER_PARAMS } from "@/lib/explore/owners";
import { RESULT_FORMATS } from "@/lib/export/report/names";
import { renderResult } from "@/lib/export/report/result";
import { describeSavings, renderSavingsCsv } from "@/lib/savings/describe";
import { Price, computeSavings } from "@/lib/savings/savings";
import { ANONYMISE_OPTION, TOP_OPTION, createDownloadRoute } from "../download";

export const GET = createDownloadRoute(
  {
    price: Price.optional(),
    format: z.enum([...RESULT_FORMATS, "csv"]).default("json"),
    ...OWNER_PARAMS,
    ...TOP_OPTION,
    ...ANONYMISE_OPTION,
  },
  ({ report, filter, options: { price, format, top, anonymise, by, owner } }) => {
    const savings = anonymiseIf(anonymise, computeSavings(report, filter, price, { by, owner }), [report]);
    const fragments =
      format === "csv" ? renderSavingsCsv(savings) : renderResult(savings, describeSavings, format, top);
    const ownerSuffix = savings.grouping?.owner?.replace(/[^\w.-]/g, "").replace(/^/, "-") ?? "";
    return { prefix: `kubehush-savings${ownerSuffix}`, extension: format, fragments };
  },
);
