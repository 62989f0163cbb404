import { html, nothing, type TemplateResult } from "lit";
import type { McpServerState } from "../../host/protocol/session.ts";
import { badge, button, hint } from "../kit/controls.ts";
import { define } from "../kit/element.ts";
import { SessionElement } from "../state/store_element.ts";

const TONES = {
  connected: "success",
  failed: "error",
  "needs-auth": "warning",
  pending: "info",
  disabled: undefined,
} as const;

/** A session's MCP servers, each with its status and a way to reconnect. */
export class DockMcpServers extends SessionElement {
  #renderServer({ name, status, error }: McpServerState): TemplateResult {
    const words = this.t.shell.mcp;
    const reconnect = () => this.store.run("session.reconnectMcp", { sessionId: this.session.id, name });
    return html`<div role="listitem">
      <div class="row">
        <span class="grow ellipsis" title=${name}>${name}</span>
        ${badge(words.status[status], TONES[status])}
        ${button({ label: words.reconnect, disabled: status === "disabled", onClick: reconnect })}
      </div>
      ${error ? hint(error) : nothing}
    </div>`;
  }

  override render(): TemplateResult {
    const words = this.t.shell.mcp;
    const { mcpServers, connection } = this.session.info.get()!;
    if (mcpServers.length === 0) {
      return hint(connection === "connected" ? words.none : words.notStarted(this.harness.displayName));
    }
    return html`<div class="stack" role="list">${mcpServers.map((server) => this.#renderServer(server))}</div>`;
  }
}
define("dock-mcp-servers", DockMcpServers);
