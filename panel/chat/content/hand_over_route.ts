import { html, type TemplateResult } from "lit";

/** "From → to", which breaks at its arrow before it breaks inside a model id. */
export function handOverRoute(text: string): TemplateResult {
  return html`<span>${
    text.split(/ ?(?=→)/).map((side) =>
      html`
        <span class="unbroken">${side}</span>
      `
    )
  }</span>`;
}
