import { html, nothing, type TemplateResult } from "lit";
import { toProblem } from "../../host/protocol/problem.ts";
import type { Messages } from "../../l10n/en.ts";
import { button, hint } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";
import type { SessionStore } from "../state/session_store.ts";

/** What a session shows before its first prompt. */
export function emptyState(store: DockStore, session: SessionStore, t: Messages): TemplateResult {
  const host = store.host.get();
  const prompts: Record<string, string | undefined> = t.cli.demoPrompts;
  const suggestions = host?.demo?.suggestions.flatMap((name) => prompts[name] ?? []) ?? [];
  const suggest = (text: string): TemplateResult =>
    button({
      label: text,
      onClick: () => session.send({ text, attachments: [] }).catch((error) => store.report(toProblem(error))),
    });
  return html`
    <div class="empty">
      <div class="stack">
        <h2>${t.chat.empty.title(host?.project.name ?? "")}</h2>
        ${hint(t.chat.empty.hint)}
        ${suggestions.length > 0
          ? html`<div class="stack suggestions" role="group" aria-label=${t.chat.empty.suggestions}>
            ${suggestions.map(suggest)}
          </div>`
          : nothing}
      </div>
    </div>
  `;
}
