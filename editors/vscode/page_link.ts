import type { Context, Status } from "agent-dock";
import { type BridgePort, relay } from "agent-dock/relay";
import { commands, type Disposable, Uri, type Webview } from "vscode";
import type { FromPage, ToPage } from "./page_messages.ts";
import { language } from "./words.ts";
import type { HostState } from "./workspace_host.ts";

function pageHtml(webview: Webview, folder: Uri): string {
  const address = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(folder, name));
  const own = webview.cspSource;
  return `<!DOCTYPE html>
<html lang="${language}">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src ${own}; style-src ${own}; img-src data:; base-uri 'none'; form-action 'none'">
<link rel="stylesheet" href="${address("page.css")}">
<script type="module" src="${address("page.js")}"></script>
<body><main hidden></main><agent-dock language="${language}" opens-diffs hidden></agent-dock></body>
</html>`;
}

/** One web view's tie to the host. The relay runs on this side, so the page never learns the address or the token. */
export class PageLink {
  status?: Status;
  readonly #hearing: Disposable;
  readonly #relayListeners = new Set<(event: { data: unknown }) => void>();
  #state?: HostState;
  #isLoaded = false;
  #unsent: ToPage[] = [];
  #stopRelay?: () => void;

  constructor(private readonly webview: Webview, extension: Uri, onMessage: (message: FromPage) => void) {
    const folder = Uri.joinPath(extension, "page");
    this.#hearing = webview.onDidReceiveMessage((data) => {
      for (const listener of this.#relayListeners) listener({ data });
      if (!data.kind) return;
      this.#receive(data);
      onMessage(data);
    });
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    webview.html = pageHtml(webview, folder);
  }

  show(state: HostState | undefined): void {
    this.#state = state;
    this.#stopRelay?.();
    this.#stopRelay = undefined;
    if (!state || !this.#isLoaded) return;
    this.#post({ kind: "notice", notice: state.notice });
    if (state.url) this.#stopRelay = relay(this.#port(), state.url);
  }

  compose(contexts: Context[]): void {
    this.#post({ kind: "compose", contexts });
  }

  dispose(): void {
    this.#isLoaded = false;
    this.#hearing.dispose();
    this.show(undefined);
  }

  #port(): BridgePort {
    return {
      postMessage: (message) => void (this.#isLoaded && this.webview.postMessage(message)),
      addEventListener: (_, listener) => this.#relayListeners.add(listener),
      removeEventListener: (_, listener) => this.#relayListeners.delete(listener),
    };
  }

  #post(message: ToPage): void {
    if (this.#isLoaded) this.webview.postMessage(message);
    else this.#unsent.push(message);
  }

  #receive(message: FromPage): void {
    if (message.kind === "status") this.status = message.status;
    // Also when VS Code loads the page anew, which leaves the last one's socket to close.
    if (message.kind === "loaded") {
      this.#isLoaded = true;
      this.show(this.#state);
      for (const each of this.#unsent.splice(0)) this.#post(each);
    }
    const action = message.kind === "action" && this.#state?.notice?.actions?.[message.index];
    if (action) commands.executeCommand(action.command, action.argument);
  }
}
