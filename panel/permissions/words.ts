import { permissions as en } from "../../l10n/en/permissions.ts";
import { permissions as ja } from "../../l10n/ja/permissions.ts";
import type { DockStore } from "../state/dock_store.ts";

export function permissionWords(store: DockStore): typeof en {
  return store.language.get() === "ja" ? ja : en;
}
