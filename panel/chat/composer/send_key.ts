import type { Settings } from "../../../host/protocol/settings.ts";
import { isKey } from "../../kit/keys.ts";

/** Ctrl or Cmd with Enter always sends; Enter alone does where the setting says so. */
export function isSendKey(event: KeyboardEvent, sendKey: Settings["sendKey"]): boolean {
  if (!isKey(event, "Enter") || event.shiftKey || event.altKey) return false;
  return sendKey === "enter" || event.ctrlKey || event.metaKey;
}

export function sendKeyName(sendKey: Settings["sendKey"]): string {
  if (sendKey === "enter") return "Enter";
  return navigator.userAgent.includes("Mac") ? "⌘+Enter" : "Ctrl+Enter";
}
