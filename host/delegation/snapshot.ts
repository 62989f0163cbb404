import { en } from "../../l10n/en.ts";
import type { RunConfig } from "../protocol/children.ts";
import type { Delegation } from "../protocol/delegation.ts";
import { describeProblem, type Problem } from "../protocol/problem.ts";
import { holdsWork } from "../rules/child_worktree.ts";

/** The orchestrator reads English, whatever language the panel shows. */
function inEnglish(problem: Problem): string {
  return describeProblem(en, problem);
}

/** A config under the names of the tools' arguments. */
export function configSnapshot({ harness, modelId, mode, remote, worktree = false }: RunConfig): object {
  return { harness, model_id: modelId, mode, remote, worktree };
}

/** What the orchestrator is told of a child. */
export function childSnapshot(record: Delegation): object {
  const { id, name, status, harness, modelId, thinkingLevel, activity, failure, warning, child } = record;
  return {
    id,
    name,
    status,
    harness,
    remote: child?.remote,
    modelId,
    thinkingLevel,
    activity,
    error: failure && inEnglish(failure),
    warning: warning && inEnglish(warning),
  };
}

/** The snapshot, with all that an ended child leaves behind. */
export function childReport(record: Delegation): object {
  const { worktree, changed, changesProblem } = record.child ?? {};
  return {
    ...childSnapshot(record),
    report: record.result,
    filesChanged: changed?.files,
    moreFilesChanged: changed && changed.count - changed.files.length || undefined,
    filesChangedUnknown: changesProblem && inEnglish(changesProblem),
    worktree: holdsWork(worktree) ? { path: worktree.path, branch: worktree.branch } : undefined,
  };
}
