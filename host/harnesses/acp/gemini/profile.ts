import type { OpenOptions } from "../../harness.ts";
import type { Place } from "../../process/program.ts";
import { usageOf } from "../meter.ts";
import type { Launch, Profile } from "../profile.ts";
import { folderCode, mayHaveOwnPolicies, userSettings, userTrust } from "./config_files.ts";
import { openJournal } from "./journal.ts";
import { decisionIn, policyFor } from "./policy.ts";

/** That of every Gemini model. ACP tells it only after a reply, and a hand-over needs it before. */
const CONTEXT_WINDOW = 1_048_576;

const isAlias = (model: string): boolean => /^(auto(-.*)?|pro|flash|flash-lite)$/.test(model);

/** Gemini CLI takes MCP servers and `GEMINI.md` only in a folder that it trusts. The user's own "no" stands. */
function trusts(place: Place, options?: OpenOptions): boolean {
  if (place.remote) return false;
  const isHarmless = (): boolean => options?.role !== "child" && folderCode(place).length === 0;
  return userTrust(place) ?? (place.isTrusted || isHarmless());
}

function launch(place: Place, options?: OpenOptions): Launch {
  const isTrusted = trusts(place, options);
  const args = ["--acp", "--approval-mode=default"];
  const env = {
    // Without this it starts a second copy of itself, which costs time and 145 MB.
    GEMINI_CLI_NO_RELAUNCH: "true",
    NO_BROWSER: "true",
    ...isTrusted && { GEMINI_CLI_TRUST_WORKSPACE: "true" },
  };
  // A listing needs no MCP server, and no server has this name.
  if (!options) return { args: [...args, "--allowed-mcp-server-names=-"], env };

  // A new session falls back on an API key, but a load refuses until a way of signing in is named.
  const namesNoSignIn = options.resume && !place.env.GOOGLE_GEMINI_BASE_URL &&
    !userSettings(place.env).security?.auth?.selectedType;
  const { permissionMode = "default", denyRules } = options.rights;
  // Ours would outrank any rule of the user's about reading.
  const asksToRead = place.remote || mayHaveOwnPolicies(place) ? undefined : options.gate?.isMetered();
  return {
    args,
    asksToRead,
    env: { ...env, ...namesNoSignIn && { GEMINI_CLI_AUTH_OVERRIDE: "gemini-api-key" } },
    file: {
      option: "--admin-policy",
      name: "policy.toml",
      content: policyFor(permissionMode, denyRules, { asksToRead }),
    },
    dropsMcpServers: !isTrusted,
  };
}

export const geminiProfile: Profile = {
  folderCode,
  launch,
  openJournal,
  describeModel: (id) => ({
    resolvedId: isAlias(id) ? undefined : id,
    contextWindow: isAlias(id) || id.startsWith("gemini-") ? CONTEXT_WINDOW : undefined,
  }),
  mayRoute: (alias, modelId) => isAlias(alias) && (alias.startsWith("auto") || modelId.includes(`-${alias}`)),
  takesAnyModel: true,
  policyOf: decisionIn,
  signInPrompt: "to authorize the application",
  longestCallSeconds: 600,
  // An embedded resource would make it drop the prompt's images and run its texts together.
  takesPdfAsImage: true,
  readsServerInstructions: true,

  readAside({ sessionUpdate, content, _meta }) {
    if (content.type !== "text") return undefined;
    if (content.text.startsWith("[MODE_UPDATE] ")) return {};
    const isRetry = sessionUpdate === "agent_thought_chunk" && (_meta?.retry || /^\W*\[Retry \d/.test(content.text));
    return isRetry ? { retry: content.text.replace(/^[\s_*]+|[\s_*]+$/g, "") } : undefined;
  },

  spendingOf(response, expected) {
    const usage = usageOf(response);
    const { model_usage: models } = (response._meta?.quota ?? {}) as { model_usage?: { model: string }[] };
    return {
      usage: usage && { ...usage, inputTokens: usage.inputTokens - usage.cacheReadTokens },
      // It books a turn's first call to the model that ran, and later calls to the selection, whatever that became.
      modelId: models?.findLast(({ model }) => model !== expected && !isAlias(model))?.model,
    };
  },
};
