import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import openIcon from "lucide-static/icons/external-link.svg?raw";
import diffIcon from "lucide-static/icons/file-diff.svg?raw";
import type { ChangedFile } from "../../host/protocol/changes.ts";
import type { Messages } from "../../l10n/en.ts";
import { lineCounts } from "../chat/content/diff_counts.ts";
import { badge, button, hint, iconButton } from "../kit/controls.ts";
import type { DockStore } from "../state/dock_store.ts";
import "./diff_piece.ts";
import { imageTypeOf } from "./image_pair.ts";
import { piecesOf } from "./pieces.ts";
import type { Review, Row } from "./review.ts";

export interface SectionContext {
  store: DockStore;
  review: Review;
  t: Messages["changes"];
  isSplit: boolean;
  canCommit: boolean;
}

function notesOn(file: ChangedFile, t: Messages["changes"]): string[] {
  const { from, opaque, isExecutable, added, removed, status } = file;
  return [
    from && t.renamedFrom(from),
    isExecutable !== undefined && (isExecutable ? t.executable : t.notExecutable),
    opaque === "uncopied" && t.uncopied,
    opaque === "binary" && !imageTypeOf(file.path) && t.binary,
    !opaque && added + removed === 0 && (status === "added" || status === "deleted" ? t.emptyFile : t.sameText),
  ].filter((note) => typeof note === "string");
}

function renderBody(file: ChangedFile, { store, review, t, isSplit }: SectionContext): TemplateResult {
  const hasTwoSides = file.status !== "added" && file.status !== "deleted";
  const pieces = piecesOf(review.hunksOf(file) ?? [], isSplit && hasTwoSides);
  const notes = notesOn(file, t);
  return html`
    ${file.asset ? html`<p class="hint meta">${file.path.split("/").at(-1)}</p>` : nothing}
    ${notes.length > 0 ? hint(notes.join(" · ")) : nothing}
    ${imageTypeOf(file.path) && (file.opaque !== "uncopied" || file.status === "modified")
      ? html`<dock-image-pair .store=${store} .review=${review} .file=${file}></dock-image-pair>`
      : nothing}
    ${pieces.map((piece) =>
      html`
        <dock-diff-piece .store=${store} .review=${review} .file=${file} .piece=${piece}
          ?data-heads=${piece.rows.some((row) => "hunk" in row)}></dock-diff-piece>
      `
    )}
  `;
}

function renderTick(row: Row, { review, t }: SectionContext): TemplateResult {
  const [{ path }] = row;
  const isOpen = review.canCommit(row);
  return html`
    <label class="toggle">
      <input type="checkbox" aria-label=${t.include(path)} ?disabled=${!isOpen}
        .checked=${live(isOpen && !review.unticked.get().has(path))}
        @change=${({ target }: { target: HTMLInputElement }) => review.tick([row], target.checked)}>
    </label>
  `;
}

function renderOpener(file: ChangedFile, { store, review, t }: SectionContext): TemplateResult {
  const { path, opaque, status } = file;
  const line = review.hunksOf(file)?.[0]?.newStart;
  const { openDiff } = store.hooks;
  if (openDiff && !opaque) {
    const onClick = (): void => openDiff({ sessionId: review.sessionId, promptId: review.promptId.get(), path, line });
    return iconButton({ label: t.openDiff, icon: diffIcon, onClick });
  }
  const onClick = (): void => store.openFile(path, line);
  return iconButton({ label: t.open, icon: openIcon, disabled: status === "deleted", onClick });
}

/** One row of the list: a file's head and, while it is open, its diff. */
export function fileSection(row: Row, context: SectionContext): TemplateResult {
  const { review, t, canCommit } = context;
  const [file, meta] = row;
  const { path, status } = file;
  const isOpen = review.isOpen(file);
  const rowCount = review.hunksOf(file)?.reduce((sum, { lines }) => sum + lines.length + 1, 0) ?? 0;
  const nameAt = path.lastIndexOf("/") + 1;
  const revert = (): unknown => review.revert([file]);
  const body = (each: ChangedFile): unknown =>
    guard([each, review.hunksOf(each), context.isSplit, t], () => renderBody(each, context));
  const counts = { added: file.added + (meta?.added ?? 0), removed: file.removed + (meta?.removed ?? 0) };
  return html`
    <li .style=${`--rows: ${isOpen ? rowCount : 0}`}>
      <div class="head row">
        ${canCommit ? renderTick(row, context) : nothing}
        <button type="button" class="name row grow" aria-expanded=${isOpen}
          title="${path}, ${t.status[status]}" @click=${() => review.setOpen([row], !isOpen)}>
          <b class="status ${status}" role="img" aria-label=${t.status[status]}>${t.statusLetter[status]}</b>
          <span class="ellipsis file">${path.slice(nameAt)}</span>
          <span class="ellipsis dim folder">${meta ? `${t.withMeta} ` : ""}${path.slice(
            0,
            Math.max(0, nameAt - 1),
          )}</span>
        </button>
        ${canCommit && !review.canCommit(row)
          ? badge(t.committed, "success")
          : file.opaque
          ? nothing
          : lineCounts(counts)}
        ${renderOpener(file, context)}
        ${button({ label: t.revert, onClick: revert })}
      </div>
      ${isOpen ? html`<div class="body">${row.map((each) => body(each!))}</div>` : nothing}
    </li>
  `;
}
