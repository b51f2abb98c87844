import type { Finding } from "../../diagnose/model/finding";
import { type Actions, selectActions } from "../actions";
import { Filter } from "../filter";
import { type FindingRow, toFindingRow } from "./findings";
import { defineView } from "./view";

export type ActionRows = Actions<FindingRow>;

export const actionsView = defineView(Filter, (analysis, filter, triage): ActionRows => {
  const { actions } = selectActions(analysis, filter, triage);
  const toRow = <Item extends Finding>(finding: Item): Item & FindingRow => ({
    ...finding,
    ...toFindingRow(finding, triage),
  });
  return {
    ...actions,
    fix: actions.fix.map(toRow),
    decide: actions.decide.map(toRow),
    quiet: actions.quiet.map(toRow),
    routineFindings: actions.routineFindings.map(toRow),
    history: actions.history.map(toRow),
  };
});
