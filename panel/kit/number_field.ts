import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import css from "../../styles/kit/number_field.css?inline";
import { field } from "./controls.ts";
import { define, DockElement, styles } from "./element.ts";
import { isKey } from "./keys.ts";
import { type NumberRules, type NumberWords, readNumber, whyRefused } from "./typed_number.ts";

export interface NumberFieldOptions extends NumberRules {
  label: string;
  value: string;
  words: NumberWords;
  placeholder?: string;
  /** For a saved value: on Enter or on leaving, with a number that meets the rules. Afterwards `value` shows again. */
  onChange?(value: number | undefined): unknown;
  /** For a form that holds the text until it is sent: on every edit. */
  onInput?(text: string): unknown;
}

/** A text box, since a browser's own number box drops what it does not know without a word, and reads `2,5` as 25. */
export class DockNumberField extends DockElement {
  static override properties = { options: { attribute: false }, typed: { state: true }, refused: { state: true } };
  static override styles = styles(css);
  declare options: NumberFieldOptions;
  declare private typed?: string;
  declare private refused?: string;

  #type(text: string): void {
    this.typed = text;
    this.refused = undefined;
    this.options.onInput?.(text);
  }

  async #commit(): Promise<void> {
    const { typed, options } = this;
    if (typed === undefined) return;
    this.typed = undefined;
    if (whyRefused(typed, options, options.words)) this.refused = typed;
    else await options.onChange?.(readNumber(typed, options));
  }

  #handleKey(event: KeyboardEvent): void {
    const step = isKey(event, "ArrowUp") ? 1 : isKey(event, "ArrowDown") ? -1 : 0;
    if (isKey(event, "Enter")) this.#commit();
    if (!step) return;
    event.preventDefault();
    const next = String(Number(((readNumber(this.typed ?? this.options.value, {}) ?? 0) + step).toFixed(6)));
    if (readNumber(next, this.options) !== undefined) this.#type(next);
  }

  override render(): TemplateResult {
    const { options, refused, typed = options.value } = this;
    const { label, words } = options;
    const reason = refused !== undefined && whyRefused(refused, options, words);
    const box = html`
      <input class="text-field" role="spinbutton" inputmode="decimal" autocomplete="off" aria-label=${label}
        aria-valuenow=${readNumber(typed, {}) ?? nothing} aria-valuemin=${options.min ?? nothing}
        aria-valuemax=${options.max ?? nothing} aria-describedby="reason" placeholder=${options.placeholder ?? nothing}
        .value=${live(typed)} @input=${({ target }: { target: HTMLInputElement }) => this.#type(target.value)}
        @keydown=${this.#handleKey} @blur=${this.#commit}>
    `;
    const outcome = reason && options.onChange ? words.notSaved(refused.slice(0, 40)) : nothing;
    return html`${field(label, box)}${
      reason ? html`<p id="reason" class="hint" role="alert">${outcome}${reason}</p>` : nothing
    }`;
  }
}
define("dock-number-field", DockNumberField);

/** An inspector row for a number, which says why it refuses one. */
export function numberField(options: NumberFieldOptions): TemplateResult {
  return html`<dock-number-field .options=${options}></dock-number-field>`;
}
