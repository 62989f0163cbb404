import type { Status } from "agent-dock";
import { type StatusBarItem, ThemeColor } from "vscode";
import { t } from "./words.ts";

/** `$(name)` would be drawn as an icon. */
const plain = (text: string): string => text.replaceAll("$(", "\\$(");

export function showStatus(item: StatusBarItem, status: Status | undefined): void {
  if (!status?.model) return item.hide();
  const { model, today, running, waiting } = status;
  const icon = waiting > 0 ? "bell-dot" : running > 0 ? "loading~spin" : "comment-discussion";
  item.text = `$(${icon}) ${plain(model)}${today ? ` · ${t.status.today(today.text)}` : ""}`;
  const lines = [waiting > 0 && t.status.waiting(waiting), t.status.model(model), today && t.status.spent(today.text)];
  item.tooltip = lines.filter(Boolean).join("\n");
  item.backgroundColor = waiting > 0 ? new ThemeColor("statusBarItem.warningBackground") : undefined;
  item.show();
}
