import type { Message } from "../harnesses/harness.ts";
import { hostText } from "../harnesses/host_text.ts";
import type { RecordStore } from "../store/record_store.ts";
import type { Stored } from "../store/records.ts";

type Contents = Stored<"reports">;

/** Children's reports on their way to the model. They are stored until they are in the transcript. */
export class ReportQueue {
  readonly #records: RecordStore;
  readonly #sessionId: string;
  #contents: Contents;

  constructor(records: RecordStore, sessionId: string) {
    this.#records = records;
    this.#sessionId = sessionId;
    this.#contents = records.get("reports", sessionId, "") ?? { waiting: [] };
  }

  get sentId(): string | undefined {
    return this.#contents.sent?.id;
  }

  add(report: string): void {
    this.#store({ ...this.#contents, waiting: [...this.#contents.waiting, report] });
  }

  /** One message with all that wait, if any do. */
  takeAll(): Message | undefined {
    const { waiting } = this.#contents;
    if (waiting.length === 0) return undefined;
    const id = crypto.randomUUID();
    this.#store({ waiting, sent: { id, count: waiting.length } });
    return { id, author: "host", text: hostText("report", waiting.join("\n\n")), attachments: [] };
  }

  /** Drops the reports that were sent or, if they never arrived, lets them wait again. */
  settle({ arrived }: { arrived: boolean }): void {
    const { waiting, sent } = this.#contents;
    if (sent) this.#store({ waiting: waiting.slice(arrived ? sent.count : 0) });
  }

  #store(contents: Contents): void {
    this.#contents = contents;
    this.#records.putOrReport("reports", this.#sessionId, "", contents);
  }
}
