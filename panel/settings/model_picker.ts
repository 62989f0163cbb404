import type { TemplateResult } from "lit";
import { popup } from "../kit/controls.ts";
import type { StoreElement } from "../state/store_element.ts";
import { modelChoices, OTHER_MODEL } from "./choices.ts";

export interface ModelPickerOptions {
  label: string;
  value: string;
  onChange(model: string): Promise<void>;
}

/** The picker of the default model and of the session model, with "Other model id…". */
export function modelPicker(parent: StoreElement, { label, value, onChange }: ModelPickerOptions): TemplateResult {
  const t = parent.store.messages.get()!;
  async function askForId(): Promise<string | undefined> {
    const { askText } = await import("../kit/ask.ts");
    const { modelId: fieldLabel, modelIdHint: text, useModel: accept } = t.shell;
    return askText(parent, { label, fieldLabel, text, accept, words: t.shell });
  }
  return popup({
    label,
    value,
    class: "model",
    choices: modelChoices(parent.store.catalog.get()!, value, t),
    async onChange(choice) {
      const model = choice === OTHER_MODEL ? await askForId() : choice;
      if (model !== undefined) await onChange(model);
    },
  });
}
