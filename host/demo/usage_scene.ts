import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { usageDemo as en } from "../../l10n/en/usage_demo.ts";
import { usageDemo as ja } from "../../l10n/ja/usage_demo.ts";

const DAYS = 24;
const DAY_MS = 86_400_000;
const PROJECTS = ["Level Editor", "Game Server"];
const [DEAR, MIDDLE, CHEAP] = ["claude-opus-5-6", "claude-sonnet-5-6", "claude-haiku-5-5"];

function writeRows(path: string, rows: object[]): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}

/** Writes some weeks of terminal sessions in two other projects, so that the Usage view has something to show. */
export function writeUsageHistory(home: string, language: string): void {
  const titles = language.startsWith("ja") ? ja : en;
  for (let day = 1; day <= DAYS; day++) {
    const time = new Date(Date.now() - day * DAY_MS);
    if (time.getDay() === 0) continue;
    const cwd = join(home, PROJECTS[day % PROJECTS.length]!);
    const origin = { cwd, timestamp: time.toISOString() };
    const conversation = (model: string, replies: number): object[] => [
      {
        ...origin,
        type: "user",
        uuid: crypto.randomUUID(),
        message: { role: "user", content: titles[day % titles.length] },
      },
      ...Array.from({ length: replies }, (_, step) => {
        const usage = {
          input_tokens: 300,
          cache_read_input_tokens: 40_000 + 3000 * step,
          cache_creation_input_tokens: 9000,
          output_tokens: 1800,
        };
        return { ...origin, type: "assistant", message: { id: crypto.randomUUID(), model, usage, content: [] } };
      }),
    ];
    const session = join(home, ".claude/projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"), crypto.randomUUID());
    writeRows(`${session}.jsonl`, conversation(day % 3 === 0 ? DEAR : MIDDLE, 6 + day * 7 % 13));
    const [agentType, model] = day % 4 === 0 ? ["general-purpose", CHEAP] : ["Explore", DEAR];
    writeRows(join(session, "subagents/agent-a.jsonl"), conversation(model, 3 + day * 5 % 7));
    writeRows(join(session, "subagents/agent-a.meta.json"), [{ agentType }]);
  }
}
