import { Signal } from "@lit-labs/signals";
import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Delegation } from "../../host/protocol/delegation.ts";
import css from "../../styles/delegation/tree.css?inline";
import { helpBox } from "../kit/controls.ts";
import { define, styles } from "../kit/element.ts";
import type { DockStore } from "../state/dock_store.ts";
import { SessionElement } from "../state/store_element.ts";
import "./identity.ts";

/** Why a delegate runs on an unexpected model or level, and why it failed. */
export function delegationProblems(store: DockStore, { warning, levelWarning, failure }: Delegation): TemplateResult {
  return html`
    ${[warning, levelWarning].map((each) => each ? helpBox("warning", store.describe(each)) : nothing)}
    ${failure ? helpBox("error", store.describe(failure)) : nothing}
  `;
}

/** The delegations that one tool call started, each with those that it started in turn. */
export class DockDelegationTree extends SessionElement {
  static override properties = { toolId: {} };
  static override styles = styles(css);
  declare toolId: string;

  #renderNode(delegation: Delegation): TemplateResult {
    const { store, session } = this;
    const isOpen = store.delegationId.get() === delegation.id;
    const toggleDock = () => store.openDelegation(isOpen ? undefined : delegation.id);
    return html`<li>
      <button class="node" aria-expanded=${isOpen} @click=${toggleDock}>
        <dock-delegation-identity .store=${store} .session=${session} .delegation=${delegation}></dock-delegation-identity>
      </button>
      ${delegationProblems(store, delegation)}
      ${this.#renderNodes(({ parentId }) => parentId === delegation.id)}
    </li>`;
  }

  #renderNodes(belongs: (delegation: Delegation) => boolean): unknown {
    const nodes = this.session.delegations.get().filter(belongs);
    if (nodes.length === 0) return nothing;
    return html`<ul>${repeat(nodes, ({ id }) => id, (node) => this.#renderNode(node))}</ul>`;
  }

  /** Whether the next row of the chat is a sibling's tree, which this one's trunk runs on to. */
  #hasNextSibling(): boolean {
    // Untracked, as the items change with every streamed word; a sibling's record arrives after its item.
    const items = Signal.subtle.untrack(() => this.session.items.get());
    const index = items.findLastIndex(({ id }) => id === this.toolId);
    const next = index < 0 ? undefined : items[index + 1];
    return next !== undefined && this.session.delegations.get().some(({ toolId }) => toolId === next.id);
  }

  override render(): unknown {
    this.toggleAttribute("continues", this.#hasNextSibling());
    return this.#renderNodes(({ toolId }) => toolId === this.toolId);
  }
}
define("dock-delegation-tree", DockDelegationTree);
