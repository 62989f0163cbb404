import type { Host } from "../host.ts";
import type { Prompt } from "../protocol/prompt.ts";

interface Contents {
  waiting: string[];
  /** The prompt that took the first `count` of them to the CLI, and is not known to be in its transcript yet. */
  sent?: { id: string; count: number };
}

const KIND = "reports";

/** Children's reports on their way to the model. They are stored until they are in the transcript. */
export class ReportQueue {
  readonly #host: Host;
  readonly #sessionId: string;
  #contents: Contents;

  constructor(host: Host, sessionId: string) {
    this.#host = host;
    this.#sessionId = sessionId;
    this.#contents = host.records.get<Contents>(KIND, sessionId, "") ?? { waiting: [] };
  }

  get sentId(): string | undefined {
    return this.#contents.sent?.id;
  }

  add(report: string): void {
    this.#store({ ...this.#contents, waiting: [...this.#contents.waiting, report] });
  }

  /** One prompt with all that wait, if any do. */
  takeAll(): Prompt | undefined {
    const { waiting } = this.#contents;
    if (waiting.length === 0) return undefined;
    const id = crypto.randomUUID();
    this.#store({ waiting, sent: { id, count: waiting.length } });
    return { id, text: `<agent-dock-report>\n${waiting.join("\n\n")}\n</agent-dock-report>`, attachments: [] };
  }

  /** Drops the reports that were sent or, if they never arrived, lets them wait again. */
  settle({ arrived }: { arrived: boolean }): void {
    const { waiting, sent } = this.#contents;
    if (sent) this.#store({ waiting: waiting.slice(arrived ? sent.count : 0) });
  }

  #store(contents: Contents): void {
    this.#contents = contents;
    this.#host.records.putOrReport(KIND, this.#sessionId, "", contents);
  }
}
