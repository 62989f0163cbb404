import type { StoredConversation } from "../sessions/stored_conversation.ts";

export const RECALLED_SESSIONS = 30;
const RECALLED_PROMPTS = 100;
/** So that one long turn does not make the key wait. */
const ITEMS_PER_SESSION = 2000;

async function* promptsOf(conversation: StoredConversation): AsyncGenerator<string> {
  let count = 0;
  for await (const { items } of conversation.runs()) {
    for (const item of items.toReversed()) if (item.kind === "prompt" && item.text.trim()) yield item.text;
    if ((count += items.length) >= ITEMS_PER_SESSION) return;
  }
}

/** The last prompts of these sessions, each once, from the first session's last backwards. */
export async function recentPrompts(conversations: StoredConversation[]): Promise<string[]> {
  const prompts = new Set<string>();
  for (const conversation of conversations) {
    for await (const text of promptsOf(conversation)) {
      if (prompts.add(text).size === RECALLED_PROMPTS) return [...prompts];
    }
  }
  return [...prompts];
}
