import type { Notice } from "./page_messages.ts";
import { t } from "./words.ts";

const words = t.notices;
const retry = { label: t.actions.retry, command: "agentDock.restart" };
const install = { label: t.actions.install, command: "agentDock.install" };
const setPath = { label: t.actions.setPath, command: "workbench.action.openSettings", argument: "agentDock.path" };

/** Each reason for having no host, with its ways on. */
export const notices = {
  starting: { text: words.starting, isBusy: true },
  installing: { text: words.installing, isBusy: true },
  untrusted: { text: words.untrusted, actions: [{ label: t.actions.trust, command: "workbench.trust.manage" }] },
  noFolder: { text: words.noFolder, actions: [{ label: t.actions.openFolder, command: "vscode.openFolder" }] },
  missing: { text: words.missing, actions: [install, setPath] },
  runningTooOld: { text: words.runningTooOld, actions: [retry] },
  badPath: (path: string) => ({ text: words.badPath(path), actions: [setPath, retry] }),
  needsNode: (program: string) => ({ text: words.needsNode(program), actions: [retry] }),
  programTooOld: (path: string) => ({ text: words.programTooOld(path), actions: [install, retry] }),
  settingTooOld: (path: string) => ({ text: words.settingTooOld(path), actions: [setPath, retry] }),
  startFailed: (detail: string) => ({ text: words.startFailed, detail, actions: [retry, setPath] }),
  installFailed: (detail: string) => ({ text: words.installFailed, detail, actions: [install, setPath] }),
  ended: (detail: string) => ({ text: words.ended, detail, actions: [{ ...retry, label: t.actions.startAgain }] }),
} satisfies Record<string, Notice | ((value: string) => Notice)>;

/** A failure that has its own notice. */
export class Refusal extends Error {
  constructor(readonly notice: Notice) {
    super(notice.text);
  }
}
