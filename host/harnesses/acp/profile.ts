import type { ContentChunk, PromptResponse } from "@agentclientprotocol/sdk";
import type { TrustRequest } from "../../protocol/approvals.ts";
import type { Usage } from "../../protocol/delegation.ts";
import type { ToolItem } from "../../protocol/items.ts";
import type { ModelEntry, PermissionMode } from "../../protocol/models.ts";
import type { ModelRequest, OpenOptions } from "../harness.ts";
import type { Place } from "../process/program.ts";
import type { CliStart } from "../process/running_cli.ts";

export type ModelFacts = Pick<ModelEntry, "resolvedId" | "contextWindow">;

/** All that the adapter knows of one agent beyond ACP itself. */
export interface Profile {
  folderCode(place: Place): TrustRequest["entries"];
  /** How it is started for a conversation or, without options, for its catalog. */
  launch(place: Place, options?: OpenOptions): Launch;
  /** An alias has no `resolvedId`. `product` is what the agent calls itself. */
  describeModel(id: string, product: string | undefined): ModelFacts;
  /** Whether it is known to save nothing when a model is selected, so that each can be tried for its levels. */
  canTryModels?(product: string | undefined): boolean;
  /** Whether an alias of its own can stand for this model. */
  mayRoute?(alias: string, modelId: string): boolean;
  /** Set where it takes model ids beyond its list. */
  takesAnyModel?: true;
  /** For an agent that `launch` holds to the mode: modes with the same policy can share a process. */
  policyOf?(mode: PermissionMode): string;
  /** What it prints, in place of an answer, while it waits for a sign-in. */
  signInPrompt?: string;
  /** After this it gives up on an MCP call, whatever progress it is told of. */
  longestCallSeconds?: number;
  /** Set where a PDF has to go as an image block. */
  takesPdfAsImage?: true;
  /** Set where an MCP server's instructions are known to reach its model. */
  readsServerInstructions?: true;
  /** Tells the chunks that are no part of a reply: an announced retry, or noise. */
  readAside?(chunk: ContentChunk & { sessionUpdate: string }): { retry?: string } | undefined;
  /** Reads a turn's spending, where it departs from ACP. */
  spendingOf?(response: PromptResponse, expectedModelId?: string): { usage?: Usage; modelId?: string };
  /** Follows what it writes to its own store from now on, where that can be read. */
  openJournal?(place: Place, nativeId: string, role: OpenOptions["role"]): Journal | undefined;
}

export interface Launch extends CliStart {
  /** Set where it will drop every MCP server without a word. */
  dropsMcpServers?: boolean;
  /** Whether it is made to ask before reading too, only so that a budget can hold it there; absent where it cannot be. */
  asksToRead?: boolean;
  /** Set where it must be started outside the project's folder. */
  avoidsFolder?: boolean;
}

/** What an agent's own store tells and ACP does not. */
export interface Journal {
  /** What is new of its requests, and of its finished tool calls with their real input, by ACP's call id. */
  read(): { requests: ModelRequest[]; calls: Pick<ToolItem, "id" | "name" | "input">[] };
  /** After a turn that was cut short: stores this account of it, if the agent has dropped the turn from its history. */
  keepIfDropped(account: string): void;
  /** Gives such an account, where no prompt has followed it. */
  beginTurn(): string | undefined;
}
