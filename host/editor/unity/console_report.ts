import type { CompileStatus, ConsoleEntry } from "../../protocol/editor.ts";
import { consoleText, isCompileError, isRuntimeError } from "../../rules/console_text.ts";
import type { LogReading } from "./log_follower.ts";
import type { ScriptChange } from "./script_changes.ts";

const MOST_NAMED_SCRIPTS = 10;

const VERDICTS: Record<CompileStatus, string> = {
  unknown: "The log holds no compile of the scripts, so whether they compile is unknown.",
  compiling: "A compile has been requested and has no result yet, so whether the scripts compile is unknown.",
  failed: "The latest compile FAILED.",
  succeeded: "The latest compile of the scripts succeeded.",
};

function outOfDate(changed: ScriptChange[]): string {
  const names = changed.slice(0, MOST_NAMED_SCRIPTS).map(({ path }) => path).join(", ");
  const more = changed.length > MOST_NAMED_SCRIPTS ? ` and ${changed.length - MOST_NAMED_SCRIPTS} more` : "";
  return `OUT OF DATE: Unity has not compiled since these changed: ${names}${more}. ` +
    "It compiles once the user switches to its window. What follows is about the code before that.";
}

/** What the agent reads of Unity's Console, given the scripts that changed after the latest compile started. */
export function consoleReport({ path, entries, status }: LogReading, changed: ScriptChange[]): string {
  if (!path) return "No Editor.log is about this project, so its compile state is unknown.";
  const section = (title: string, chosen: ConsoleEntry[]): string =>
    `${title}: ${chosen.length}\n${consoleText(chosen)}`.trim();
  const errors = entries.filter(isCompileError);
  const earlier = entries.filter(({ severity, isBeforeCompile }) => severity === "error" && isBeforeCompile);
  return [
    changed.length > 0 && outOfDate(changed),
    // A count of none would read as a clean compile.
    (errors.length > 0 || status === "succeeded") && section("Errors in the latest compile", errors),
    status === "succeeded" && errors.length > 0
      ? "The scripts compiled, but shaders, packages or assets have the errors above."
      : VERDICTS[status],
    section("Runtime errors", entries.filter(isRuntimeError)),
    earlier.length > 0 && section("Runtime errors from before the latest successful compile", earlier),
    section("Warnings", entries.filter(({ severity }) => severity === "warning")),
  ].filter(Boolean).join("\n\n");
}
