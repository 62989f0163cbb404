import { html, nothing, type TemplateResult } from "lit";
import activeIcon from "lucide-static/icons/circle-dot.svg?raw";
import doneIcon from "lucide-static/icons/circle-check.svg?raw";
import pendingIcon from "lucide-static/icons/circle.svg?raw";
import type { Messages } from "../../../l10n/en.ts";
import { foldout, icon } from "../../kit/controls.ts";
import type { Todo } from "./todos.ts";

type Wording = Messages["chat"]["transcript"];

const ICONS = {
  pending: icon(pendingIcon),
  in_progress: icon(activeIcon, "info"),
  completed: icon(doneIcon, "success"),
};

/** Styled by `todos.css`. */
export function todoList(todos: Todo[], t: Wording): TemplateResult {
  return html`<ul class="todos">${
    todos.map(({ text, status }) =>
      html`<li class=${status}><span role="img" aria-label=${t.todoStatus[status]}>${ICONS[status]}</span>${text}</li>`
    )
  }</ul>`;
}

/** The list under the conversation, for as long as something on it is open. */
export function pinnedTodos(todos: Todo[], t: Wording): unknown {
  const open = todos.filter(({ status }) => status !== "completed");
  const current = open.find(({ status }) => status === "in_progress") ?? open[0];
  if (!current) return nothing;
  const label = html`
    <b>${t.todos(todos.length - open.length, todos.length)}</b>
    <span class="ellipsis dim">${current.text}</span>
  `;
  return html`<div class="pinned">${foldout({ label }, todoList(todos, t))}</div>`;
}
