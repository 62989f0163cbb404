import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import which from "which";
import type { Environment, HostPlace } from "../store/place.ts";
import { panelFile, writePrivate } from "./running_panel.ts";

/** The browsers that can show a page as a window without tabs or an address bar. */
export function appBrowsers(env: Environment, os: typeof Deno.build.os = Deno.build.os): string[] {
  if (os === "darwin") {
    return ["Google Chrome", "Microsoft Edge", "Brave Browser", "Chromium"]
      .map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
  }
  if (os === "windows") {
    const folders = Object.keys(env).filter((name) => /^(LocalAppData|ProgramFiles(\(x86\))?)$/i.test(name));
    return ["Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"]
      .flatMap((program) => folders.map((name) => join(env[name]!, program)));
  }
  return ["google-chrome", "google-chrome-stable", "microsoft-edge", "brave-browser", "chromium", "chromium-browser"];
}

/** Every user can read a process's arguments, so a browser gets this private file that leads on, never the token. */
export function writeRedirect(url: string, place: HostPlace): string {
  const file = panelFile(place, "html");
  const target = new URL(url).href.replaceAll("&", "&amp;");
  writePrivate(file, `<!DOCTYPE html><meta http-equiv="refresh" content="0;url=${target}"><title>Agent Dock</title>`);
  return file;
}

/** Shows the panel: as an app window where a browser offers one, else in the default browser. */
export async function openPanelWindow(url: string, place: HostPlace): Promise<void> {
  const file = writeRedirect(url, place);
  const { env } = place;
  const browser = appBrowsers(env).map((name) => which.sync(name, { nothrow: true, path: env.PATH })).find(Boolean);
  if (!browser) {
    const { default: open } = await import("open");
    await open(file);
    return;
  }
  const args = [`--app=${pathToFileURL(file)}`, "--window-size=480,900"];
  const opened = spawn(browser, args, { env, detached: true, stdio: "ignore" });
  await once(opened, "spawn");
  opened.unref();
}
