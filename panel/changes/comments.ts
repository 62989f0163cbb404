import { signal } from "@lit-labs/signals";
import type { Draft } from "../../host/protocol/prompt.ts";
import type { Messages } from "../../l10n/en.ts";
import type { DiffLine } from "../chat/content/diff_lines.ts";
import { Kept } from "../state/kept.ts";

export interface LineComment {
  path: string;
  line: Pick<DiffLine, "kind" | "number" | "text">;
  text: string;
}

/** One session's unsent comments on lines. They outlast a reload of the page. */
export class Comments {
  /** Changes when one is added, removed, begun or emptied; not with every key. */
  readonly all = signal<LineComment[]>([]);
  readonly #kept: Kept<LineComment[]>;

  constructor(sessionId: string) {
    this.#kept = new Kept("comments", sessionId);
    this.all.set(this.#kept.read() ?? []);
  }

  get written(): LineComment[] {
    return this.all.get().filter(({ text }) => text.trim());
  }

  on(path: string, { kind, number, text }: DiffLine): LineComment | undefined {
    return this.all.get().find(({ line, ...comment }) =>
      line.number === number && comment.path === path && line.text === text &&
      (line.kind === "removed") === (kind === "removed")
    );
  }

  add(path: string, line: DiffLine): void {
    const { kind, number, text } = line;
    if (!this.on(path, line)) this.set([...this.all.get(), { path, line: { kind, number, text }, text: "" }]);
  }

  edit(comment: LineComment, text: string): void {
    const wasEmpty = !comment.text.trim();
    comment.text = text;
    this.set(wasEmpty === !text.trim() ? this.all.get() : [...this.all.get()]);
  }

  remove(...comments: LineComment[]): void {
    this.set(this.all.get().filter((each) => !comments.includes(each)));
  }

  set(comments: LineComment[]): void {
    this.all.set(comments);
    this.#kept.write(comments);
  }
}

/** One prompt for all comments. The code goes as an attachment, where an `@` in it mentions no file. */
export function commentsPrompt(comments: LineComment[], t: Messages["changes"]): Draft {
  const sorted = comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.line.number! - b.line.number!);
  const placeOf = ({ path, line }: LineComment): string =>
    `${path}:${line.number}${line.kind === "removed" ? ` (${t.removedLine})` : ""}`;
  const code = sorted.map((comment) => `${placeOf(comment)}\n${comment.line.text}`).join("\n\n");
  return {
    text: [t.commentsPrompt, ...sorted.map((comment) => `${placeOf(comment)}\n${comment.text.trim()}`)].join("\n\n"),
    attachments: [{ kind: "text", label: t.commentedLines, text: code }],
  };
}
