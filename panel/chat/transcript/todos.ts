import type { Item, ToolItem } from "../../../host/protocol/items.ts";

export interface Todo {
  text: string;
  status: "pending" | "in_progress" | "completed";
}

function toStatus(value: unknown): Todo["status"] {
  return value === "in_progress" || value === "completed" ? value : "pending";
}

export function writtenTodos({ todos }: ToolItem["input"]): Todo[] {
  if (!Array.isArray(todos)) return [];
  return todos.map((todo) => ({ text: String(todo?.content ?? ""), status: toStatus(todo?.status) }));
}

/** Only the result says which number a task got. */
function createdId({ result }: ToolItem): string | undefined {
  return /#(\w+)/.exec(result?.text ?? "")?.[1];
}

function calls(items: readonly Item[], name: string): ToolItem[] {
  return items.filter((item): item is ToolItem => item.kind === "tool" && item.name === name && !item.result?.isError);
}

/** Whether the task that was updated last was created before these items. */
export function lacksTodoStart(items: readonly Item[]): boolean {
  const updated = calls(items, "TaskUpdate").at(-1);
  return !!updated && !calls(items, "TaskCreate").some((call) => createdId(call) === String(updated.input.taskId));
}

function allDone(todos: Map<string, Todo>): boolean {
  return [...todos.values()].every(({ status }) => status === "completed");
}

/** The agent's list as these items leave it, whether kept whole (`TodoWrite`) or task by task. */
export function currentTodos(items: readonly Item[]): Todo[] {
  let todos = new Map<string, Todo>();
  for (const item of items) {
    if (item.kind !== "tool" || !item.result || item.result.isError) continue;
    const { name, input } = item;
    if (name === "TodoWrite") todos = new Map(writtenTodos(input).map((todo, index) => [`${index}.`, todo]));
    else if (name === "TaskCreate") {
      if (allDone(todos)) todos.clear();
      todos.set(createdId(item) ?? item.id, { text: String(input.subject), status: "pending" });
    } else if (name === "TaskUpdate") {
      const id = String(input.taskId);
      const todo = todos.get(id);
      if (input.status === "deleted") todos.delete(id);
      else if (todo) {
        todos.set(id, { text: String(input.subject ?? todo.text), status: toStatus(input.status ?? todo.status) });
      }
    }
  }
  return [...todos.values()];
}
