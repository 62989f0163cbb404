import { readFileSync } from "node:fs";
import { panelFile, writePrivate } from "../editor/running_panel.ts";
import type { HostPlace } from "../store/place.ts";

/**
 * Serves on the port that the project's last host had if that is free, or else on any. The new page then has the old
 * one's origin, and so finds what was typed there while no host ran. The token is new: anyone could have listened on
 * the port meanwhile, and heard the old one.
 * @param serveOn Gives the panel's URL.
 */
export function startOnLastPort(place: HostPlace, serveOn: (port: number) => string): string {
  const path = panelFile(place, "port");
  try {
    const port = Number(readFileSync(path, "utf8"));
    if (Number.isInteger(port) && port >= 1024 && port <= 65_535) return serveOn(port);
  } catch { /* There was none, or it is taken. */ }
  const url = serveOn(0);
  writePrivate(path, new URL(url).port);
  return url;
}
