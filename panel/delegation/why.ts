import { html, nothing, type TemplateResult } from "lit";
import type { Delegation } from "../../host/protocol/delegation.ts";
import { badge, hint } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";

/** Everyone who could have chosen a delegate's model, strongest first, with the winner marked. */
export function whyThisModel(store: DockStore, { candidates, requestedModel, modelId }: Delegation): TemplateResult {
  const t = store.messages.get()!;
  return html`
    ${hint([t.delegation.whyHint, requestedModel && t.delegation.requested(requestedModel)].filter(Boolean).join(" "))}
    <ol class="candidates" aria-label=${t.delegation.why}>
      ${candidates.map(({ source, won, note, layer, model = won ? modelId : undefined }) =>
        html`
          <li aria-current=${won} class=${model ? "" : "dim"}>
            <div class="row">
              <span class="source">${t.delegation.sources[source]}</span>
              ${won ? badge(t.delegation.decided, "success") : nothing}
              <span class="value wraps">${model ?? t.settings.notSet}</span>
            </div>
            ${layer ? hint(t.layers.from(t.layers.sources[layer])) : nothing}
            ${note ? hint(store.describe(note)) : nothing}
          </li>
        `
      )}
    </ol>
  `;
}
