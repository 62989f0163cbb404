import { existsSync } from "node:fs";
import { join, parse } from "node:path";
import type { TrustRequest } from "../../protocol/approvals.ts";
import type { AcpAgent } from "../../protocol/settings.ts";
import type { Place } from "../process/program.ts";
import { configEntry, foldersUp } from "./folder_files.ts";
import type { Profile } from "./profile.ts";

/**
 * ACP does not say what an agent loads from a folder, so this looks for config that is named after it. OpenCode's is
 * known to run code, and counts for every agent, since a wrapper may hide it.
 */
function folderCode({ id, name = "", command, args = [] }: AcpAgent, place: Place): TrustRequest["entries"] {
  const words = [id, name.replace(/\s.*/, ""), ...[command, ...args].map((word) => parse(word).name), "opencode"];
  const stems = new Set(words.map((word) => word.toLowerCase().replace(/(-code|-agent|-cli|-ai)?(-acp)?(@.*)?$/, "")));
  const names = [...stems].filter((stem) => /^[a-z][\w-]+$/.test(stem))
    .flatMap((
      stem,
    ) => [`.${stem}`, `.${stem}.json`, ...["json", "jsonc", "toml", "yaml"].map((end) => `${stem}.${end}`)]);
  const folders = foldersUp(place);
  const repository = folders.findIndex((folder) => existsSync(join(folder, ".git")));
  return folders.slice(0, repository < 0 ? undefined : repository + 1)
    .flatMap((folder) => names.flatMap((name) => configEntry(join(folder, name), place.cwd)));
}

export function userAgentProfile(agent: AcpAgent): Profile {
  return {
    folderCode: (place) => folderCode(agent, place),
    launch: (place) => ({
      args: agent.args ?? [],
      // A listing opens a session, which would also stay in the agent's own list for the project.
      avoidsFolder: !place.isTrusted || folderCode(agent, place).length === 0,
    }),
    canTryModels: (product) => product === "OpenCode",
    // OpenCode puts its provider's name before the id that it sends.
    describeModel: (id, product) => ({ resolvedId: product === "OpenCode" ? id.slice(id.indexOf("/") + 1) : id }),
  };
}
