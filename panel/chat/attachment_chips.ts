import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import fileIcon from "lucide-static/icons/file-text.svg?raw";
import type { Attachment } from "../../host/protocol/prompt.ts";
import { icon } from "../kit/controls.ts";

function preview(attachment: Attachment): TemplateResult {
  return attachment.kind === "image" && attachment.base64
    ? html`<img alt="" src="data:${attachment.mediaType};base64,${attachment.base64}">`
    : icon(fileIcon);
}

/** A row of chips, styled by `chips.css`. `action` adds a control to each. */
export function attachmentChips(
  attachments: readonly Attachment[],
  label: string,
  action?: (attachment: Attachment, index: number) => unknown,
): unknown {
  if (attachments.length === 0) return nothing;
  return html`<ul class="chips" aria-label=${label}>${
    attachments.map((attachment, index) =>
      html`
        <li class="row" title=${attachment.label}>
          ${guard([attachment], () => preview(attachment))}
          <span class="ellipsis">${attachment.label}</span>
          ${action?.(attachment, index)}
        </li>
      `
    )
  }</ul>`;
}
