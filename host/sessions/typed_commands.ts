import { HOOK_LEVELS } from "../harnesses/claude/subagent_choice.ts";
import { dockError } from "../protocol/problem.ts";
import type { Prompt } from "../protocol/prompt.ts";
import { describeIssue } from "../protocol/schema_issue.ts";
import { modelIdSchema } from "../protocol/settings.ts";
import type { Session } from "./session.ts";

/** @throws {DockError} Naming `option`, for text that cannot be a model id. */
export function typedModelId(option: string, value: string): string {
  const parsed = modelIdSchema.safeParse(value);
  if (!parsed.success) {
    throw dockError("badOption", option, value.slice(0, 100), describeIssue(parsed.error.issues[0]!));
  }
  return parsed.data;
}

/** Sends a prompt. `/model` and `/effort` do what the header does, since the CLI would not remember them. */
export function submit(session: Session, prompt: Prompt, seenReturns?: number): Promise<void> {
  return session.inOrder(async () => {
    const [, command, value = ""] = /^\/(model|effort)\s+(\S+)$/i.exec(prompt.text.trim()) ?? [];
    if (!command) return await session.turns.accept(prompt, seenReturns);

    if (command.toLowerCase() === "model") await session.selection.setModel(typedModelId("/model", value));
    else {
      const word = value.toLowerCase();
      const level = HOOK_LEVELS.find((each) => each === word);
      if (!level && word !== "auto") throw dockError("unknownLevel", value, [...HOOK_LEVELS, "auto"].join(", "));
      await session.selection.setLevel(level);
    }
    session.outbox.saveDraft({ text: "", attachments: prompt.attachments }, { seenReturns });
  });
}
