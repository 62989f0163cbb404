import { html, nothing, type TemplateResult } from "lit";
import css from "../../styles/commands/session_status.css?inline";
import { modelLabel } from "../delegation/label.ts";
import { define, styles } from "../kit/element.ts";
import { SessionElement } from "../state/store_element.ts";
import { commandWords } from "./words.ts";

/** What a session runs on, and where. */
export class DockSessionStatus extends SessionElement {
  static override styles = styles(css);

  override render(): TemplateResult {
    const { t, store, catalog: { cliVersion, signedIn } } = this;
    const words = commandWords(store);
    const info = this.session.info.get()!;
    const { context, mcpServers } = info;
    const counts = context &&
      [context.tokens, context.window].flatMap((n) => n?.toLocaleString(store.language.get()) ?? []);
    const rows: [string, string | false | undefined][] = [
      [words.harness, [this.harness.displayName, cliVersion].filter(Boolean).join(" ")],
      [words.signIn, signedIn !== undefined && (signedIn ? words.signedIn : words.signedOut)],
      [t.shell.sessionModel, modelLabel(info, t)],
      [t.shell.permissionMode, t.shell.modes[info.permissionMode]],
      [t.shell.context, counts && t.shell.tokens(counts.join(" / "))],
      [t.shell.mcp.title, mcpServers.map(({ name, status }) => `${name}: ${t.shell.mcp.status[status]}`).join("\n")],
      [words.folder, info.folder ?? store.host.get()!.project.path],
      [words.sessionId, info.id],
    ];
    return html`<dl>${
      rows.map(([name, value]) =>
        value
          ? html`
            <dt class="dim">${name}</dt>
            <dd>${value}</dd>
          `
          : nothing
      )
    }</dl>`;
  }
}
define("dock-session-status", DockSessionStatus);
