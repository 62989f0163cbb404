import { stripVTControlCharacters } from "node:util";
import { type AllMessages, en } from "../../l10n/en.ts";
import { ja } from "../../l10n/ja.ts";
import type { Delegation } from "../protocol/delegation.ts";
import type { Item, Page, ToolItem } from "../protocol/items.ts";
import { isLevel } from "../protocol/models.ts";
import { describeProblem } from "../protocol/problem.ts";
import type { Environment } from "../store/place.ts";
import { fenced, inertMarkdown } from "./inert_markdown.ts";
import { redactor } from "./redact.ts";

export interface Conversation {
  title: string;
  /** The last run first, so that a long conversation is never held whole. */
  runs: AsyncIterable<Page> | Iterable<Page>;
  delegations: Delegation[];
  /** What the agent that has it now is called. */
  agentName: string;
  /** The same for each harness, by its name, for what came before a hand-over. */
  agentNames?: ReadonlyMap<string, string>;
}

class MarkdownWriter {
  readonly #messages: AllMessages;
  readonly #clean: (text: string) => string;

  constructor(messages: AllMessages, env: Environment) {
    this.#messages = messages;
    this.#clean = redactor(env, messages.markdownExport.redacted);
  }

  async write({ title, runs, delegations, agentName, agentNames }: Conversation): Promise<string> {
    const { user } = this.#messages.markdownExport;
    const byTool = Map.groupBy(delegations, ({ toolId }) => toolId);
    const parts: string[] = [];
    let following: Item | undefined;
    let speaker = agentName;
    for await (const { items } of runs) {
      const blocks = items.toReversed().map((item) => {
        const own = this.#item(item);
        const next = following;
        following = item;
        if (item.kind === "prompt") {
          return [`## ${user}`, ...own, next && next.kind !== "prompt" ? `## ${this.#plain(speaker)}` : ""];
        }
        if (item.kind === "notice" && item.problem.code === "handedOver") {
          const left = String(item.problem.args[0]);
          speaker = agentNames?.get(left) ?? left;
        }
        return [...own, ...(byTool.get(item.id) ?? []).flatMap((each) => this.#delegation(each, delegations))];
      }).reverse().flat();
      if (items.length > 0) parts.push(this.#clean(`\n${blocks.filter(Boolean).join("\n\n")}\n`));
    }
    return [...parts, `# ${this.#plain(title)}\n`].reverse().join("");
  }

  /** One line that a renderer shows as it is. Escaping would disguise a secret, so secrets go first. */
  #plain(text: string): string {
    return this.#clean(text).replace(/\s+/g, " ").replace(/[\\`*_[\]<>&~]/g, "\\$&");
  }

  #item(item: Item): string[] {
    const words = this.#messages.markdownExport;
    switch (item.kind) {
      case "prompt":
        return [
          /<[a-z/!]|!\[/i.test(item.text) ? fenced(item.text) : item.text && item.text.replace(/^/gm, "> "),
          item.attachments.map(({ label }) => `- ${words.attachment(this.#plain(label))}`).join("\n"),
        ];
      case "text":
        return [inertMarkdown(this.#clean(item.text))];
      case "thinking":
        return [`**${words.thinking}**`, fenced(item.text)];
      case "tool":
        return this.#tool(item);
      case "output":
        return [fenced(item.text)];
      case "notice":
        return [`*${this.#plain(describeProblem(this.#messages, item.problem)).trim()}*`];
      case "compaction":
        return [`*${words.compacted}*`];
    }
  }

  #tool({ name, input, result }: ToolItem): string[] {
    const words = this.#messages.markdownExport;
    const path = typeof input.file_path === "string" ? ` ${this.#plain(input.file_path)}` : "";
    const heading = `**${this.#plain(words.tool(name))}**${path}`;
    if (result?.hunks) {
      const lines = result.hunks.flatMap((hunk) => [`@@ -${hunk.oldStart} +${hunk.newStart} @@`, ...hunk.lines]);
      return [heading, fenced(lines.join("\n"), "diff")];
    }
    const cleaned = (_key: string, value: unknown): unknown => typeof value === "string" ? this.#clean(value) : value;
    return [
      heading,
      typeof input.command === "string"
        ? fenced(input.command, name === "PowerShell" ? "powershell" : "sh")
        : fenced(JSON.stringify(input, cleaned, 2), "json"),
      result?.isError ? `*${words.failed}*` : "",
      result?.text ? fenced(stripVTControlCharacters(result.text)) : "",
    ];
  }

  #delegation({ id, name, type, modelId, thinkingLevel, result }: Delegation, all: Delegation[]): string[] {
    const level = isLevel(thinkingLevel) && thinkingLevel !== "off" ? thinkingLevel : undefined;
    const identity = [type, modelId, level].filter(Boolean).join(", ");
    return [
      `**${this.#plain(this.#messages.markdownExport.delegation(name, identity))}**`,
      result ? fenced(result) : "",
      ...all.filter(({ parentId }) => parentId === id).flatMap((nested) => this.#delegation(nested, all)),
    ];
  }
}

/** A conversation as Markdown, with no token or key in it. */
export function toMarkdown(conversation: Conversation, language: "en" | "ja", env: Environment): Promise<string> {
  return new MarkdownWriter({ en, ja }[language], env).write(conversation);
}
