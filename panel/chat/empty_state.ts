import { html, nothing, type TemplateResult } from "lit";
import type { HarnessEntry } from "../../host/protocol/harnesses.ts";
import { button, hint } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";

/** What a session shows before its first prompt. */
export function emptyState(store: DockStore, harness: HarnessEntry, onSuggest: (text: string) => void): TemplateResult {
  const t = store.messages.get()!;
  const host = store.host.get();
  const prompts: Record<string, string | undefined> = t.cli.demoPrompts;
  const suggestions = host?.demo?.suggestions.flatMap((name) => prompts[name] ?? []) ?? [];
  const suggest = (text: string): TemplateResult => button({ label: text, onClick: () => onSuggest(text) });
  return html`
    <div class="empty">
      <div class="stack">
        <h2>${t.chat.empty.title(host?.project.name ?? "")}</h2>
        ${hint(t.chat.empty.hint)}
        ${harness.enabled && !harness.capabilities?.holdsModes
          ? hint(t.harnesses.mayActUnasked(harness.displayName))
          : nothing}
        ${suggestions.length > 0
          ? html`<div class="stack suggestions" role="group" aria-label=${t.chat.empty.suggestions}>
            ${suggestions.map(suggest)}
          </div>`
          : nothing}
      </div>
    </div>
  `;
}
