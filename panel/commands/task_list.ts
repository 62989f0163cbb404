import { html, nothing } from "lit";
import { isActive } from "../../host/protocol/delegation.ts";
import { backgroundJobs } from "../../host/protocol/jobs.ts";
import "../delegation/tree.ts";
import { hint } from "../kit/controls.ts";
import { define } from "../kit/element.ts";
import "../running/strip.ts";
import { SessionElement } from "../state/store_element.ts";
import { commandWords } from "./words.ts";

/** A session's background jobs and running delegates in one place. Fires `left` once a delegate's dock has opened. */
export class DockTaskList extends SessionElement {
  #leave(): void {
    if (this.store.delegationId.get()) this.dispatchEvent(new Event("left"));
  }

  override render(): unknown {
    const { store, session } = this;
    const hasJobs = backgroundJobs(session.info.get()?.jobs).length > 0;
    const launches = new Set(
      session.delegations.get().filter((each) => isActive(each) && !each.parentId).map(({ toolId }) => toolId),
    );
    if (!hasJobs && launches.size === 0) return hint(commandWords(store).noTasks);
    return [
      hasJobs ? html`<dock-running .store=${store} .session=${session} listsAll></dock-running>` : nothing,
      [...launches].map((toolId) =>
        html`
          <dock-delegation-tree .store=${store} .session=${session} .toolId=${toolId}
            @click=${this.#leave}></dock-delegation-tree>
        `
      ),
    ];
  }
}
define("dock-task-list", DockTaskList);
