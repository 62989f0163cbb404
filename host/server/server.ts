import { dockError } from "../protocol/problem.ts";
import type { RunningHost } from "../running_host.ts";
import { type AccessRules, assetCookie, hasAssetCookie, hasToken, isFromHere } from "./access.ts";
import { isPage, servePanelFile } from "./panel_files.ts";
import { RepeatedCalls } from "./repeated_calls.ts";
import { attachSocket } from "./socket_client.ts";

export interface ServerOptions {
  port: number;
  allowedOrigins: string[];
  panelFolder: URL;
  /** Called for each socket, so that nothing but the server need be loaded before the first. */
  host(): Promise<RunningHost>;
}

const newSecret = (): string => crypto.getRandomValues(new Uint8Array(24)).toHex();

/**
 * Serves the panel and its socket on loopback, and gives the address that opens it.
 * @throws {DockError} If the port is taken.
 */
export function startServer({ port, allowedOrigins, panelFolder, host }: ServerOptions): string {
  const rules: AccessRules = { token: newSecret(), port, allowedOrigins };
  const assetKey = newSecret();
  const repeats = new RepeatedCalls();

  async function handle(request: Request): Promise<Response> {
    if (!isFromHere(request, rules)) return new Response(null, { status: 403 });
    const url = new URL(request.url);
    const isAsset = url.pathname !== "/ws" && !isPage(url.pathname);
    if (!hasToken(request, rules) && !(isAsset && hasAssetCookie(request, rules, assetKey))) {
      return new Response(null, { status: 401 });
    }
    if (request.method !== "GET" && request.method !== "HEAD") return new Response(null, { status: 405 });

    if (url.pathname === "/ws") {
      if (request.headers.get("upgrade")?.toLowerCase() !== "websocket") return new Response(null, { status: 426 });
      const running = await host();
      const { socket, response } = Deno.upgradeWebSocket(request);
      attachSocket(running, socket, repeats);
      return response;
    }
    const response = await servePanelFile(panelFolder, url);
    // Only a browser sends this. It opens its socket next, and the host loads while it sets the page up.
    if (request.headers.has("sec-fetch-dest")) setTimeout(host);
    if (!isAsset) response.headers.set("set-cookie", assetCookie(rules, assetKey));
    return response;
  }

  try {
    rules.port = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, handle).addr.port;
  } catch (error) {
    throw error instanceof Deno.errors.AddrInUse ? dockError("portInUse", port) : error;
  }
  return `http://127.0.0.1:${rules.port}/?token=${rules.token}`;
}
