import { BUILT_IN } from "../../host/protocol/models.ts";
import type { AcpAgent } from "../../host/protocol/settings.ts";
import { FIRST_HARNESS } from "../../host/rules/default_settings.ts";
import { define } from "../kit/element.ts";
import { formatArguments, formatVariables, newAgentId, parseArguments, parseVariables } from "./agent_fields.ts";
import { type ListWords, type Row, SavedList } from "./saved_list.ts";

type Key = "name" | "command" | "args" | "env";

/** The user's own agents that speak ACP. One keeps the id that it was first saved with, since sessions refer to that. */
export class DockAcpAgents extends SavedList<AcpAgent, Key> {
  protected readonly examples = { name: "OpenCode", command: "opencode", args: "acp", env: "NAME=value" };
  protected override readonly multiLine = "env";

  protected get words(): ListWords<Key> {
    return { ...this.t.harnesses.agents, testing: this.t.children.testing };
  }

  protected get stored(): AcpAgent[] {
    return this.store.settings.get().acpAgents;
  }

  /** A default that names a deleted agent goes with it. */
  protected save(acpAgents: AcpAgent[]): Promise<void> {
    const { harness } = this.store.settings.get();
    const has = (agents: AcpAgent[]): boolean => agents.some(({ id }) => id === harness);
    const losesDefault = has(this.stored) && !has(acpAgents);
    return this.store.updateSettings({ acpAgents, ...losesDefault && { harness: FIRST_HARNESS } });
  }

  protected nameOf({ id, name }: AcpAgent): string {
    return name || id;
  }

  protected draftOf(agent?: AcpAgent): Record<Key, string> {
    const { id = "", name, command = "", args = [], env = {} } = agent ?? {};
    return { name: name || id, command, args: formatArguments(args), env: formatVariables(env) };
  }

  protected read({ draft, saved }: Row<AcpAgent, Key>, others: AcpAgent[]): AcpAgent | string {
    const words = this.t.harnesses.agents;
    const [name, command] = [draft.name.trim(), draft.command.trim()];
    const [args, env] = [parseArguments(draft.args), parseVariables(draft.env)];
    if (!name || !command) return words.incomplete;
    if (!args) return words.openQuote;
    if (typeof env === "string") return words.notAVariable(env);
    const taken = [BUILT_IN, ...[...this.store.harnesses.get(), ...others].map(({ id }) => id)];
    const id = saved?.id ?? newAgentId([name, command.split(/[\\/]/).at(-1)!], taken);
    return { ...saved, id, name, command, args, env };
  }

  protected tester(row: Row<AcpAgent, Key>): (() => Promise<unknown>) | undefined {
    const agent = this.read(row, []);
    if (typeof agent === "string") return undefined;
    return async () => {
      const { version, modelCount } = await this.store.call("harness.test", agent);
      return this.t.harnesses.agents.connected([agent.name, version].filter(Boolean).join(" "), modelCount, agent.id);
    };
  }
}
define("dock-acp-agents", DockAcpAgents);
