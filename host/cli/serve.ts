import type { Demo } from "../demo/demo.ts";
import { announcePanel, demoPlace, findRunningPanel, lockLaunch } from "../editor/running_panel.ts";
import { dockError } from "../protocol/problem.ts";
import type { HostState } from "../protocol/wire.ts";
import { DEFAULT_SETTINGS } from "../rules/default_settings.ts";
import type { RunningHost } from "../running_host.ts";
import { startOnLastPort } from "../server/last_port.ts";
import { startServer } from "../server/server.ts";
import type { HostPlace } from "../store/place.ts";
import { exitWithProcess } from "./exit.ts";
import { type CliCommand, type Invocation, printJson } from "./invocation.ts";

function portOf(value = "0"): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535) throw dockError("badOption", "--port", value, "0-65535");
  return Number(value);
}

function processIdOf(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw dockError("badOption", "--end-with", value, "1-999999999");
  return Number(value);
}

/** An origin as a browser sends it. `null` is that of a sandboxed frame. */
function originOf(value: string): string {
  const url = URL.parse(value);
  if (value === "null") return value;
  if (!url?.host || url.pathname.length > 1) {
    throw dockError("badOption", "--allow-origin", value, "https://example.com");
  }
  return `${url.protocol}//${url.host}`;
}

async function show(
  { json, values, messages, place: { env } }: Invocation,
  place: HostPlace,
  url: string,
): Promise<void> {
  if (json) printJson({ url });
  else console.log((await messages()).cli.serving(url));
  if (values["no-open"]) return;
  const { openPanelWindow } = await import("../editor/open_window.ts");
  // The user's own environment, also in the demo. With no browser to open, the printed address still serves.
  await openPanelWindow(url, { ...place, env }).catch(() => {});
}

async function startDemo(place: HostPlace): Promise<Demo> {
  const [demo, { HarnessSet }] = await Promise.all([import("../demo/demo.ts"), import("../harnesses/harness_set.ts")]);
  return demo.startDemo(place.env, (id, env) => {
    const harnesses = new HarnessSet({ ...place, env }, { values: DEFAULT_SETTINGS });
    return !harnesses.whyNotInstalled(harnesses.get(id));
  });
}

export const command: CliCommand = {
  options: {
    "port": { type: "string" },
    "no-open": { type: "boolean" },
    "demo": { type: "boolean" },
    "allow-origin": { type: "string", multiple: true },
    "end-with": { type: "string" },
  },
  async run(invocation) {
    const { values, onExit } = invocation;
    const port = portOf(values.port as string | undefined);
    const allowedOrigins = (values["allow-origin"] as string[] ?? []).map(originOf);
    if (values["end-with"] !== undefined) exitWithProcess(processIdOf(values["end-with"] as string));
    const demo = values.demo ? await startDemo(invocation.place) : undefined;
    if (demo) onExit(demo.close);
    const place = demo?.place ?? invocation.place;

    let host: Promise<RunningHost> | undefined;
    const load = async (state: Partial<HostState>): Promise<RunningHost> => {
      const loaded = new (await import("../running_host.ts")).RunningHost(place, true);
      onExit(() => loaded.close());
      loaded.publish(state);
      return loaded;
    };
    const findOrServe = async (): Promise<{ url: string; isOwn: boolean }> => {
      using _lock = await lockLaunch(place);
      const running = await findRunningPanel(place, allowedOrigins);
      if (running) return { url: running, isOwn: false };
      const serveOn = (port: number): string =>
        startServer({
          port,
          allowedOrigins,
          panelFolder: new URL("../panel/", Deno.mainModule),
          host: () => host ??= load({ demo: demo && { suggestions: demo.suggestions } }),
        });
      const url = port === 0 ? startOnLastPort(place, serveOn) : serveOn(port);
      onExit(announcePanel(demo ? demoPlace(invocation.place, place.dataDir) : place, url));
      return { url, isOwn: true };
    };
    const { url, isOwn } = await findOrServe();
    await show(invocation, place, url);
    // Serves until a signal ends the process.
    if (isOwn) await new Promise(() => {});
  },
};
