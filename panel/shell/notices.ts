import { html, nothing, type TemplateResult } from "lit";
import { isActive } from "../../host/protocol/delegation.ts";
import { type Problem, problem } from "../../host/protocol/problem.ts";
import type { SessionInfo } from "../../host/protocol/session.ts";
import { FIRST_HARNESS } from "../../host/rules/default_settings.ts";
import { button, helpBox, type Severity } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";
import { formatTokens } from "../state/format.ts";
import type { SessionStore } from "../state/session_store.ts";

/** From this many tokens on, rebuilding the prompt cache costs enough to mention. */
const LONG_SESSION_TOKENS = 30_000;

/** The buttons that lead out of a problem. */
function waysOn(store: DockStore, { code }: Problem): TemplateResult[] | undefined {
  const words = store.messages.get()!.shell;
  const harness = store.harness(store.session.get()?.info.get()?.harness ?? store.settings.get().harness);
  const checkAgain = button({ label: words.checkAgain, onClick: () => store.recheck(harness.id) });
  switch (code) {
    case "cliNotFound":
    case "cliShimUnknown":
    case "harnessNotInstalled":
      return [button({ label: words.setCliPath, onClick: () => store.view.set("settings") }), checkAgain];
    case "signedOut":
    case "harnessSignedOut":
      return [checkAgain];
    case "sessionNotFound":
      return [button({ label: words.startAfresh, onClick: () => store.newSession() })];
    case "sessionWrittenElsewhere":
      return harness.capabilities?.fork && [button({ label: words.fork, onClick: () => store.forkSession() })];
  }
}

export function problemBox(store: DockStore, what: Problem | undefined, severity: Severity = "error"): unknown {
  return what ? helpBox(severity, store.describe(what), waysOn(store, what)) : nothing;
}

function noticeList(notices: unknown[]): TemplateResult {
  return html`<div class="notices">${notices.map((notice) => notice || nothing)}</div>`;
}

/** What the project's settings file changes, or holds in vain. */
function projectNotices(store: DockStore): TemplateResult | false {
  const { shell, layers } = store.messages.get()!;
  const notices = store.host.get()?.projectNotices ?? [];
  return notices.length > 0 &&
    helpBox("info", html`<div class="stack">${notices.map((each) => html`<div>${store.describe(each)}</div>`)}</div>`, [
      store.session.get() && store.view.get() !== "settings"
        ? button({ label: layers.show, onClick: () => store.view.set("settings") })
        : nothing,
      button({ label: shell.dismiss, onClick: () => store.run("settings.acknowledge", {}) }),
    ]);
}

/** What is wrong with the host, or with the last thing that the user did. Shown over every view. */
export function hostNotices(store: DockStore): TemplateResult {
  const words = store.messages.get()!.shell;
  const host = store.host.get();
  const failure = store.problem.get();
  const dismiss = (onClick: () => void) => button({ label: words.dismiss, onClick });
  const hostProblem = !store.hostProblemDismissed.get() && host?.problem;
  const isNews = failure && failure.code !== store.session.get()?.info.get()?.problem?.code;
  return noticeList([
    store.connection.get() === "offline" && helpBox("warning", words.offline),
    hostProblem && helpBox("warning", store.describe(hostProblem), dismiss(() => store.hostProblemDismissed.set(true))),
    problemBox(store, host?.settings.problem),
    projectNotices(store),
    isNews &&
    helpBox("error", store.describe(failure), [waysOn(store, failure), dismiss(() => store.report(undefined))]),
  ]);
}

function activeDelegates(store: DockStore, session: SessionStore): TemplateResult | false {
  const words = store.messages.get()!.delegation;
  const active = session.delegations.get().filter(isActive).length;
  const stopAll = () => store.run("session.stop", { sessionId: session.id, all: true });
  return active > 0 && html`
    <div class="row">
      <span class="hint grow">${words.active(active)}</span>
      ${button({ label: words.stopAll, onClick: stopAll })}
    </div>
  `;
}

/** What keeps the session's harness from starting, as far as is known beforehand. */
function setUpProblem(store: DockStore, { harness: id, connection, isNew }: SessionInfo): Problem | undefined {
  const { displayName, reason } = store.harness(id);
  const catalog = store.catalogOf(id);
  const obstacle = connection === "connected" ? undefined : catalog.problem ?? (isNew ? reason : undefined);
  if (obstacle || catalog.signedIn !== false) return obstacle;
  const command = store.settings.get().acpAgents.find((agent) => agent.id === id)?.command ?? id;
  return id === FIRST_HARNESS ? problem("signedOut") : problem("harnessSignedOut", displayName, command);
}

/** A rate limit, with a way to go on for each other harness. */
function rateLimitBox(store: DockStore, info: SessionInfo): TemplateResult {
  const { shell, harnesses: words } = store.messages.get()!;
  const others = store.harnesses.get().filter(({ id, enabled }) => enabled && id !== info.harness);
  const buttons = others.map(({ id, displayName }) =>
    button({
      label: words.continueOn(displayName),
      onClick: () => store.run("session.setHarness", { sessionId: info.id, harness: id, resend: true }),
    })
  );
  const text = info.problem ? store.describe(info.problem) : shell.rateLimit.rejected;
  return helpBox(info.running ? "warning" : "error", text, buttons.length > 0 && buttons);
}

/** What stands between a session and its next turn. Shown above the composer. */
export function sessionNotices(store: DockStore, session: SessionStore): TemplateResult {
  const words = store.messages.get()!.shell;
  const info = session.info.get()!;
  const obstacle = info.writtenElsewhere ? problem("sessionWrittenElsewhere") : info.problem;
  const isHandingOver = session.approvals.get().some(({ request }) => request.kind === "handOver");
  const tokens = info.context?.tokens ?? 0;
  const cachedModelId = session.cachedModelId.get();
  const rebuildsCache = tokens >= LONG_SESSION_TOKENS && cachedModelId && cachedModelId !== info.modelId;
  return noticeList([
    info.isRateLimited && !info.writtenElsewhere
      ? !isHandingOver && rateLimitBox(store, info)
      : problemBox(store, obstacle ?? setUpProblem(store, info), obstacle && !info.running ? "error" : "warning"),
    problemBox(store, info.haltedBy, "warning"),
    // A card or a stop has the same figures.
    !info.haltedBy && session.approvals.get().every(({ request }) => request.kind !== "budget") &&
    info.budgetWarnings?.map((warning) => problemBox(store, warning, "warning")),
    store.connection.get() === "offline" && session.unsent.get().map(({ text }) => helpBox("info", words.unsent(text))),
    rebuildsCache && helpBox("info", words.cacheNote(formatTokens(tokens, store.language.get()))),
    activeDelegates(store, session),
  ]);
}
