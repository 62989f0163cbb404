import { DEFAULT_SETTINGS } from "../rules/default_settings.ts";
import type { Adapter } from "./harness.ts";
import { runTask } from "./run_task.ts";
import type { CliId, Harness as TaskHarness, Place } from "./task_harness.ts";

/** Lets children run on an adapter that has the `Agent` interface, beside those that do not. */
export function asTaskHarness(id: CliId, adapter: Adapter): TaskHarness {
  const at = ({ configuredPath }: Place) => adapter({ ...DEFAULT_SETTINGS, [`${id}Path`]: configuredPath })[0]!;
  return {
    id,
    models: async (place) => (await at(place).catalog(place)).models,
    run: ({ permissionMode, denyRules, onEvent, ask, ...options }) =>
      runTask(at(options.place), {
        ...options,
        rights: { permissionMode, denyRules },
        attended: true,
        subagents: { admit: () => Promise.resolve({ allowed: true }), earlier: [] },
        ask: (request, { signal = options.signal }) =>
          request.kind === "permission" ? ask(request, signal) : Promise.resolve({ decision: "deny" }),
        onItem: onEvent,
        onEvent() {},
      }),
  };
}
