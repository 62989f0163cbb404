import type { Query, SDKControlListPermissionRulesResponse } from "@anthropic-ai/claude-agent-sdk";
import type { AlwaysRule } from "../../protocol/permissions.ts";
import type { OpenOptions } from "../harness.ts";
import type { ClaudeCli } from "./claude_cli.ts";
import { flagPermissions } from "./spawn_options.ts";

/** A method that the SDK's types leave out. */
type ListingQuery = Query & { listPermissionRules(): Promise<SDKControlListPermissionRulesResponse> };

/** What one CLI may do unasked, as that changes while it runs. */
export class LiveRights {
  /** The CLI cannot be made to forget a grant for the session, but a rule to ask outranks one. */
  readonly #asksInstead = new Map<string, string[]>();

  constructor(private readonly cli: ClaudeCli, private readonly options: OpenOptions) {}

  async grants(): Promise<string[]> {
    return [...(await this.#granted()).keys()].filter((grant) => !this.#asksInstead.has(grant));
  }

  /** Says whether it takes a new process to be rid of the rule for good. */
  async revoke({ rule, file }: AlwaysRule): Promise<boolean> {
    const asks = file === undefined && (await this.#granted()).get(rule);
    if (asks) this.#asksInstead.set(rule, asks);
    await this.apply();
    return Boolean(asks);
  }

  /** This also makes the CLI read the rules in its files again. */
  apply(): Promise<void> {
    const ask = [...this.#asksInstead.values()].flat();
    // Given only here, since the CLI never lets go of a folder from its command line.
    const additionalDirectories = this.options.folders?.() ?? [];
    return this.cli.query.applyFlagSettings({
      permissions: { ...flagPermissions(this.options), ask, additionalDirectories },
    });
  }

  /** Each grant for the session, with the rules that cover what it allows. */
  async #granted(): Promise<Map<string, string[]>> {
    // An older CLI does not tell.
    const { state } = await (this.cli.query as ListingQuery).listPermissionRules().catch(() => ({ state: undefined }));
    const rules = state?.rules.filter(({ source, behavior }) => source === "session" && behavior === "allow") ?? [];
    const folders = state?.workspaceDirectories.filter(({ source }) => source === "session") ?? [];
    return new Map([
      ...rules.map(({ rule }): [string, string[]] => [rule, [rule]]),
      ...folders.map(({ path }): [string, string[]] => [path, [`Read(/${path}/**)`, `Edit(/${path}/**)`]]),
    ]);
  }
}
