import { readFileSync } from "node:fs";
import { join } from "node:path";
import { changesDemo as en } from "../../l10n/en/changes_demo.ts";
import { changesDemo as ja } from "../../l10n/ja/changes_demo.ts";
import { type Scene, sceneLanguage } from "./scene.ts";

const WORD_DELAY_MS = 25;

const KEY = `using UnityEngine;

/// <summary>Unlocks a door when the player walks over it.</summary>
public class Key : MonoBehaviour
{
    [SerializeField] Door door;

    void OnTriggerEnter(Collider other)
    {
        door.isLocked = false;
        Destroy(gameObject);
    }
}
`;

/** Changes one file and adds another, which gives Changes something to review. */
export const changesScene: Scene = (request, { project }) => {
  const language = sceneLanguage(request, "changes");
  if (!language) return undefined;
  const words = language === "ja" ? ja : en;
  const file_path = join(project, "Assets/Scripts/Door.cs");
  const door = readFileSync(file_path, "utf8");
  const isLockable = door.includes("isLocked");
  if (request.step === 0 && !isLockable) {
    return { text: words.plan, wordDelayMs: WORD_DELAY_MS, tools: [{ name: "Read", input: { file_path } }] };
  }
  if (request.step !== 1) return { text: isLockable ? words.done : words.declined, wordDelayMs: WORD_DELAY_MS };
  const content = door.replace("    [SerializeField] Transform", "    public bool isLocked = true;\n\n$&")
    .replace("isLit ? openAngle", "isLit && !isLocked ? openAngle");
  return {
    tools: [
      { name: "Write", input: { file_path, content } },
      { name: "Write", input: { file_path: join(project, "Assets/Scripts/Key.cs"), content: KEY } },
    ],
  };
};
