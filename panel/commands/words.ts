import { commands as en } from "../../l10n/en/commands.ts";
import { commands as ja } from "../../l10n/ja/commands.ts";
import type { DockStore } from "../state/dock_store.ts";

export function commandWords(store: DockStore): typeof en {
  return store.language.get() === "ja" ? ja : en;
}
