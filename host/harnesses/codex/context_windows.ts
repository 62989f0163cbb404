import { json } from "node:stream/consumers";
import type { Place, Program } from "../process/program.ts";
import { Supervisor } from "../process/supervisor.ts";

interface BundledModel {
  slug: string;
  context_window: number;
  effective_context_window_percent: number;
}

/**
 * How many tokens Codex lets each of its models hold. The app server tells that only once a model has answered, so
 * this asks a command that makes no promise; where that fails, the windows stay unknown until then.
 */
export async function readContextWindows(
  program: Program,
  place: Place,
  signal: AbortSignal,
): Promise<Map<string, number>> {
  try {
    await using supervisor = new Supervisor(program, place, signal);
    const { models } = await json(supervisor.start({ args: ["debug", "models", "--bundled"] }).stdout) as {
      models: BundledModel[];
    };
    return new Map(
      models.map((
        model,
      ) => [model.slug, Math.floor(model.context_window * model.effective_context_window_percent / 100)]),
    );
  } catch {
    return new Map();
  }
}
