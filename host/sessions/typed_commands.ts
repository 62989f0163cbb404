import { HOOK_LEVELS } from "../models/subagent_choice.ts";
import { dockError } from "../protocol/problem.ts";
import type { Prompt } from "../protocol/prompt.ts";
import type { Session } from "./session.ts";

/** Sends a prompt. `/model` and `/effort` do what the header does, since the CLI would not remember them. */
export function submit(session: Session, prompt: Prompt, seenReturns?: number): Promise<void> {
  return session.inOrder(async () => {
    const [, command, value = ""] = /^\/(model|effort)\s+(\S+)$/.exec(prompt.text.trim()) ?? [];
    if (!command) return await session.turns.accept(prompt, seenReturns);

    if (command === "model") await session.selection.setModel(value);
    else {
      const word = value.toLowerCase();
      const level = HOOK_LEVELS.find((each) => each === word);
      if (!level && word !== "auto") throw dockError("unknownLevel", value, [...HOOK_LEVELS, "auto"].join(", "));
      await session.selection.setLevel(level);
    }
    session.outbox.saveDraft({ text: "", attachments: prompt.attachments }, { seenReturns });
  });
}
