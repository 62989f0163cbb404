// What a page typed while it had no host. A host that starts again has a new token, so the next page takes it over.
import type { Attachment, Draft, Prompt } from "../../host/protocol/prompt.ts";
import type { SessionView } from "../../host/protocol/session.ts";

interface Typed {
  /** The draft as the host last had it, which the rest replaces. */
  saved: Draft;
  unsent: Prompt[];
  draft: Draft;
}

const prefixOf = (sessionId: string): string => `agent-dock-stranded-${sessionId}-`;

const isAmong = (attachments: Attachment[], { kind, label }: Attachment): boolean =>
  attachments.some((each) => each.kind === kind && each.label === label);

/** With nothing typed, takes back what that page left. */
export function leaveStranded(sessionId: string, page: string, typed?: Typed): void {
  const key = prefixOf(sessionId) + page;
  // Storage is small: what the host has goes by name alone, and where the rest does not fit, the text still does.
  const named = (each: Attachment): unknown =>
    isAmong(typed!.saved.attachments, each) ? { kind: each.kind, label: each.label } : each;
  for (const keep of [(all: Attachment[]) => all.map(named), () => []]) {
    try {
      if (!typed) return localStorage.removeItem(key);
      return localStorage.setItem(key, JSON.stringify(typed, (name, all) => name === "attachments" ? keep(all) : all));
    } catch { /* It is full, or a sandboxed frame has none. */ }
  }
}

function merged(view: SessionView, { saved, unsent, draft }: Typed): Draft {
  const { text, attachments } = view.draft;
  // The host may have put prompts that it could not run before its draft.
  const before = text.endsWith(saved.text) ? text.slice(0, text.length - saved.text.length).trimEnd() : text;
  const arrived = [...view.items, ...view.info.queue].map(({ id }) => id);
  const parts = [...unsent.filter(({ id }) => !arrived.includes(id)), draft];
  const all = parts.flatMap((each) => each.attachments);
  return {
    text: [before, ...parts.map((each) => each.text).filter((each) => !`\n\n${before}\n\n`.includes(`\n\n${each}\n\n`))]
      .filter(Boolean).join("\n\n"),
    attachments: [
      ...attachments.filter((each) => isAmong(all, each) || !isAmong(saved.attachments, each)),
      ...all.filter((each) => !isAmong([...saved.attachments, ...attachments], each)),
    ],
  };
}

/** The session's draft with all that earlier pages left, if they left any. */
export function takeStranded(view: SessionView): Draft | undefined {
  let draft: Draft | undefined;
  try {
    for (const key of Object.keys(localStorage).filter((each) => each.startsWith(prefixOf(view.info.id)))) {
      const json = localStorage.getItem(key)!;
      localStorage.removeItem(key);
      draft = merged({ ...view, draft: draft ?? view.draft }, JSON.parse(json));
    }
  } catch { /* A sandboxed frame has no storage. */ }
  return draft;
}
