import type { AvailableCommand } from "@agentclientprotocol/sdk";
import type { SlashCommand } from "../../protocol/models.ts";
import { within } from "../process/running_cli.ts";

/** An agent tells its commands just after a session has opened, or never. */
const WAIT_MILLISECONDS = 1500;

/** The agent's own slash commands. */
export class Commands {
  known: SlashCommand[] = [];
  readonly #told = Promise.withResolvers<void>();

  take(commands: AvailableCommand[]): void {
    this.known = commands.map(({ name, description, input }) => ({
      name,
      description,
      argumentHint: input?.hint ?? "",
    }));
    this.#told.resolve();
  }

  async soon(): Promise<SlashCommand[]> {
    await within(WAIT_MILLISECONDS, this.#told.promise);
    this.#told.resolve();
    return this.known;
  }

  async isCommand(text: string): Promise<boolean> {
    const typed = /^\s*\/(\S+)/.exec(text)?.[1];
    return typed !== undefined && (await this.soon()).some(({ name }) => name.split(" ")[0] === typed);
  }
}
