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

function allDone(todos: Map<string, Todo>): boolean {
  return [...todos.values()].every(({ status }) => status === "completed");
}

/** The agent's list as these items leave it, whether kept whole (`TodoWrite`) or task by task. */
export function currentTodos(items: readonly Item[]): Todo[] {
  let todos = new Map<string, Todo>();
  for (const item of items) {
    if (item.kind !== "tool" || !item.result || item.result.isError) continue;
    const { name, input, result } = item;
    if (name === "TodoWrite") todos = new Map(writtenTodos(input).map((todo, index) => [`${index}.`, todo]));
    else if (name === "TaskCreate") {
      if (allDone(todos)) todos.clear();
      // Only the result says which number the task got.
      todos.set(/#(\w+)/.exec(result.text)?.[1] ?? item.id, { text: String(input.subject), status: "pending" });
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
