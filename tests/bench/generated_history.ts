import { utimesSync } from "node:fs";
import { join } from "node:path";
import type { Scratch } from "../support/scratch.ts";
import { Transcript } from "../support/transcript.ts";

export const LONG_TITLE = "The longest session";
export const LAST_WORDS = "That was the last reply.";
/** Occurs once in the whole history, in the long session's first reply. */
export const RARE_WORD = "Quaternion奇";

const PARTS = ["Player", "Camera", "Inventory", "Spawner", "SaveSlot", "Minimap", "Dialogue"];

const source = (part: string, number: number) =>
  `public class ${part} : MonoBehaviour {\n  [SerializeField] float speed = ${number % 97}f;\n` +
  "  void Update() => transform.Translate(Vector3.forward * speed * Time.deltaTime);\n}";

function addTurn(transcript: Transcript, number: number) {
  const part = PARTS[number % PARTS.length];
  const path = join(transcript.cwd, "Assets", `${part}.cs`);
  const isJapanese = number % 4 === 0;
  transcript.prompt(
    isJapanese ? `${part} の移動がフレームレートに依存しています。` : `Why does the ${part} jitter on level ${number}?`,
  );
  const [name, input, output, details] = ([
    ["Read", { file_path: path }, source(part, number), { file: { content: source(part, number) } }],
    ["Bash", { command: `dotnet test --filter ${part}` }, `Passed: ${number % 53}`, {
      stdout: `Passed: ${number % 53}`,
    }],
    ["Edit", { file_path: path, old_string: "Update", new_string: "FixedUpdate" }, "Updated", {
      structuredPatch: [{ oldStart: 3, newStart: 3, lines: ["-  void Update()", "+  void FixedUpdate()", " }"] }],
    }],
  ] as const)[number % 3];
  transcript.result(transcript.reply([transcript.call(name, input)])[0], output, details);
  const code = `\`\`\`csharp\n${source(part, number)}\n\`\`\``;
  const table = `| Frame rate | Drift |\n|---|---|\n| 30 | ${number % 11} cm |\n| 144 | none |`;
  const opening = isJapanese
    ? `**${part}** を修正しました。`
    : `The **${part}** moved in \`Update\`.\n\n- it now uses physics steps`;
  transcript.say(`${opening}\n\n${number % 5 < 3 ? code : table}`);
}

/** Writes short sessions and, as the newest, one long one, whose id it returns. Every turn has four messages. */
export function writeHistory({ home, project }: Scratch, sessions: number, longMessages: number) {
  let turns = 0;
  const save = (transcript: Transcript) => {
    const seconds = 1_760_000_000 + turns;
    for (const row of transcript.rows) row.timestamp = new Date(seconds * 1000).toISOString();
    utimesSync(transcript.save(home), seconds, seconds);
  };
  for (let number = 0; number < sessions; number++) {
    const transcript = new Transcript(project);
    for (let left = 1 + number % 10; left > 0; left--) addTurn(transcript, turns++);
    save(transcript);
  }
  const long = new Transcript(project).turn(LONG_TITLE, `Use a ${RARE_WORD} here.`);
  while (long.rows.length < longMessages - 2) addTurn(long, turns++);
  save(long.turn("Anything else?", LAST_WORDS));
  return long.id;
}
