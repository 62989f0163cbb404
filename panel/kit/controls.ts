// Unity's editor controls as native elements, styled by `styles/kit/controls.css`.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { html as staticHtml, unsafeStatic } from "lit/static-html.js";
import infoIcon from "lucide-static/icons/info.svg?raw";
import errorIcon from "lucide-static/icons/octagon-alert.svg?raw";
import warningIcon from "lucide-static/icons/triangle-alert.svg?raw";
import { isKey } from "./keys.ts";
import { oneAction } from "./one_action.ts";

export type Severity = "info" | "warning" | "error";
export const SEVERITY_ICONS: Record<Severity, string> = { info: infoIcon, warning: warningIcon, error: errorIcon };

/** A decorative icon from bundled SVG source. Classes: a severity, `success`, `spin`. */
export function icon(svg: string, classes = ""): TemplateResult {
  // As part of the template, each icon is parsed once however often it shows.
  return staticHtml`<span class="icon ${classes}" aria-hidden="true">${unsafeStatic(svg)}</span>`;
}

export interface ButtonOptions {
  label: string;
  onClick(event: MouseEvent): unknown;
  icon?: string;
  /** Shows the icon alone, with the label as its name and hover title. */
  iconOnly?: boolean;
  /** `flat` is the toolbar's look. */
  look?: "primary" | "flat";
  pressed?: boolean;
  /** For a step, such as to the next match, where every quick click counts. */
  repeats?: boolean;
  disabled?: boolean;
  title?: string;
  class?: string;
  /** A fuller accessible name, which holds the label. */
  name?: string;
}

export function button(options: ButtonOptions): TemplateResult {
  const { label, iconOnly, name = iconOnly ? label : undefined } = options;
  return html`
    <button
      type="button"
      class="button ${options.look} ${iconOnly ? "icon-only" : ""} ${options.class}"
      aria-label=${name ?? nothing}
      aria-pressed=${options.pressed ?? nothing}
      title=${options.title ?? name ?? nothing}
      ?disabled=${options.disabled}
      @click=${options.repeats || options.pressed !== undefined ? options.onClick : oneAction(options.onClick)}
    >${options.icon ? icon(options.icon) : nothing}${iconOnly ? nothing : label}</button>
  `;
}

/** A toolbar button that shows only its icon. */
export function iconButton(options: ButtonOptions & { icon: string }): TemplateResult {
  return button({ iconOnly: true, look: "flat", ...options });
}

export interface Choice<Value extends string = string> {
  value: Value;
  label: string;
  disabled?: boolean;
}

/** A choice for each key of a table of labels. */
export function choicesOf<Value extends string>(labels: Record<Value, string>): Choice<Value>[] {
  return (Object.keys(labels) as Value[]).map((value) => ({ value, label: labels[value] }));
}

export interface PopupOptions<Value extends string> {
  /** The accessible name; `field` adds a visible one. */
  label: string;
  value: Value;
  choices: Choice<Value>[];
  /** Once its result settles, the popup shows `value` again, so a refused choice does not linger. */
  onChange(value: Value): unknown;
  disabled?: boolean;
  class?: string;
}

/** For a select that has its true value in `data-value`, and goes back to that once `onChange` has settled. */
export function changeHandler<Value extends string>(onChange: (value: Value) => unknown): (event: Event) => unknown {
  return async ({ target }) => {
    const select = target as HTMLSelectElement;
    await onChange(select.value as Value);
    select.value = select.dataset.value ?? "";
  };
}

export function popup<Value extends string>(options: PopupOptions<Value>): TemplateResult {
  const { label, value, choices } = options;
  return html`
    <select
      class="popup ${options.class}"
      aria-label=${label}
      title="${label}: ${choices.find((choice) => choice.value === value)?.label}"
      data-value=${value}
      ?disabled=${options.disabled}
      @change=${changeHandler(options.onChange)}
    >${choices.map((choice) =>
      html`<option value=${choice.value} ?disabled=${choice.disabled} .selected=${
        choice.value === value
      }>${choice.label}</option>`
    )}</select>
  `;
}

/** A popup of model ids. One that is too long loses its start, since such ids differ at the end. */
export function idPopup(options: PopupOptions<string>): TemplateResult {
  const { value, choices } = options;
  const text = value && choices.find((choice) => choice.value === value && choice.label.includes(value))?.label;
  return html`<span class="popup-frame" data-text=${text || nothing}>${popup(options)}</span>`;
}

/** One line that holds a model id. Where it is too long it loses its start, not the id's end or what follows that. */
export function idText(text: string, classes = ""): TemplateResult {
  return html`<div class="ellipsis keeps-end ${classes}" title=${text}><bdi dir="ltr">${text}</bdi></div>`;
}

export interface ToggleOptions {
  label: string;
  checked: boolean;
  onChange(checked: boolean): unknown;
  disabled?: boolean;
}

export function toggle({ label, checked, onChange, disabled }: ToggleOptions): TemplateResult {
  return html`<label class="toggle"><input
    type="checkbox"
    .checked=${live(checked)}
    ?disabled=${disabled}
    @change=${(event: Event) => onChange((event.target as HTMLInputElement).checked)}
  ><span>${label}</span></label>`;
}

export interface TextFieldOptions {
  /** The accessible name; `field` adds a visible one. */
  label: string;
  value: string;
  /** On every edit. */
  onInput?(value: string): unknown;
  /** On leaving the field or pressing Enter, after an edit. */
  onChange?(value: string): unknown;
  onEnter?(value: string): unknown;
  type?: "text" | "search";
  placeholder?: string;
  disabled?: boolean;
  class?: string;
}

export function textField(options: TextFieldOptions): TemplateResult {
  type FieldEvent = KeyboardEvent & { target: HTMLInputElement };
  return html`
    <input
      class="text-field ${options.class}"
      type=${options.type ?? "text"}
      aria-label=${options.label}
      placeholder=${options.placeholder ?? nothing}
      autocomplete="off"
      spellcheck="false"
      .value=${options.value}
      ?disabled=${options.disabled}
      @input=${({ target }: FieldEvent) => options.onInput?.(target.value)}
      @change=${({ target }: FieldEvent) => options.onChange?.(target.value)}
      @keydown=${(event: FieldEvent) => {
        if (!options.onEnter || !isKey(event, "Enter")) return;
        // Otherwise the same key press would also click whatever takes the focus next.
        event.preventDefault();
        options.onEnter(event.target.value);
      }}
    >
  `;
}

/** An inspector row: a visible label, then one control that carries its own accessible name. */
export function field(label: string, control: unknown): TemplateResult {
  return html`<div class="field"><span aria-hidden="true">${label}</span>${control}</div>`;
}

export function hint(text: unknown): TemplateResult {
  return html`<p class="hint">${text}</p>`;
}

export interface FoldoutOptions {
  label: unknown;
  /** How it starts. */
  open?: boolean;
  onToggle?(open: boolean): unknown;
}

export function foldout({ label, open = false, onToggle }: FoldoutOptions, content: unknown): TemplateResult {
  function handleToggle({ target }: { target: HTMLDetailsElement }): void {
    target.firstElementChild!.ariaExpanded = String(target.open);
    onToggle?.(target.open);
  }
  // A summary has no ARIA role of its own, so a script could not find it by one.
  return html`
    <details class="foldout" ?open=${open} @toggle=${handleToggle}>
      <summary role="button" aria-expanded=${open}>${label}</summary>
      <div class="content stack">${content}</div>
    </details>
  `;
}

export function helpBox(severity: Severity, content: unknown, actions?: unknown): TemplateResult {
  return html`<div class="help-box" role=${severity === "info" ? "status" : "alert"}>
    ${icon(SEVERITY_ICONS[severity], severity)}
    <div class="stack grow"><div>${content}</div>${
    actions ? html`<div class="actions">${actions}</div>` : nothing
  }</div>
  </div>`;
}

export function badge(text: string, tone?: Severity | "success"): TemplateResult {
  return html`<span class="badge ${tone}">${text}</span>`;
}
