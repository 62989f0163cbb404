import type { TemplateResult } from "lit";
import { type Choice, idPopup } from "../kit/controls.ts";
import type { StoreElement } from "../state/store_element.ts";
import { OTHER_MODEL } from "./choices.ts";

export interface ModelPickerOptions {
  label: string;
  value: string;
  choices: Choice[];
  /** Adds "Other model id…". */
  takesAnyId?: boolean;
  onChange(model: string): Promise<void>;
}

/** The picker of a default, a session's or the subagents' model. */
export function modelPicker(parent: StoreElement, options: ModelPickerOptions): TemplateResult {
  const { label, value, choices, takesAnyId, onChange } = options;
  const t = parent.store.messages.get()!;
  async function askForId(): Promise<string | undefined> {
    const { askText } = await import("../kit/ask.ts");
    const { modelId: fieldLabel, modelIdHint: text, useModel: accept } = t.shell;
    return askText(parent, { label, fieldLabel, text, accept, words: t.shell });
  }
  return idPopup({
    label,
    value,
    class: "model",
    choices: takesAnyId ? [...choices, { value: OTHER_MODEL, label: t.shell.otherModel }] : choices,
    async onChange(choice) {
      const model = choice === OTHER_MODEL ? await askForId() : choice;
      if (model !== undefined) await onChange(model);
    },
  });
}
