import { LEVELS } from "../protocol/models.ts";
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

/** Sends a prompt. `/model` and `/effort` do what the header does, since the harness would not remember them. */
export function submit(session: Session, prompt: Prompt, seenReturns?: number): Promise<void> {
  const { turns, selection, outbox } = session;
  return session.inOrder(async () => {
    const [, command, value = ""] = /^\/(model|effort)\s+(\S+)$/i.exec(prompt.text.trim()) ?? [];
    if (!command) return await turns.accept(prompt, seenReturns);

    await session.catchUp();
    if (command.toLowerCase() === "model") await selection.setModel(typedModelId("/model", value));
    else {
      const word = value.toLowerCase();
      const levels = LEVELS.filter((level) => selection.levels?.includes(level) ?? true);
      const level = levels.find((each) => each === word);
      if (!level && word !== "auto") throw dockError("unknownLevel", value, [...levels, "auto"].join(", "));
      await selection.setLevel(level);
    }
    outbox.saveDraft({ text: "", attachments: prompt.attachments }, { seenReturns });
  });
}
