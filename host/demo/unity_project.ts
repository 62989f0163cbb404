import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The demo's one mistake, and its mending. */
export const DEMO_FAULT = {
  path: "Assets/Scripts/Door.cs",
  line: 19,
  wrong: "hinge.localRotation = Quaternion.Euler(0f, angle, 0f);",
  right: "pivot.localRotation = Quaternion.Euler(0f, angle, 0f);",
};

const DOOR = `using UnityEngine;

/// <summary>Swings open while a lit lantern is near.</summary>
public class Door : MonoBehaviour
{
    [SerializeField] Transform pivot;
    [SerializeField] Lantern lantern;
    [SerializeField] float openAngle = 95f;
    [SerializeField] float degreesPerSecond = 120f;

    float angle;

    void Update()
    {
        bool isLit = lantern.Lights(transform.position);
        float target = isLit ? openAngle : 0f;
        float step = degreesPerSecond * Time.deltaTime;
        angle = Mathf.MoveTowards(angle, target, step);
        ${DEMO_FAULT.wrong}
    }
}
`;

const LANTERN = `using UnityEngine;

public class Lantern : MonoBehaviour
{
    [SerializeField] Light flame;
    [SerializeField] float fuelSeconds = 90f;

    float flicker = 0.2f;

    public bool Lights(Vector3 point) =>
        fuelSeconds > 0f && Vector3.Distance(transform.position, point) < flame.range;

    void Update()
    {
        fuelSeconds = Mathf.Max(0f, fuelSeconds - Time.deltaTime);
        flame.enabled = fuelSeconds > 0f;
    }
}
`;

const PLAYER = `using UnityEngine;

[RequireComponent(typeof(CharacterController))]
public class PlayerController : MonoBehaviour
{
    [SerializeField] float speed = 3.5f;

    CharacterController body;

    void Awake() => body = GetComponent<CharacterController>();

    void Update()
    {
        var input = new Vector3(Input.GetAxis("Horizontal"), 0f, Input.GetAxis("Vertical"));
        body.SimpleMove(Vector3.ClampMagnitude(input, 1f) * speed);
    }
}
`;

const gameObject = (name: string): string =>
  `%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &100000\nGameObject:\n  m_Name: ${name}\n  m_IsActive: 1\n`;

const FILES = {
  [DEMO_FAULT.path]: DOOR,
  "Assets/Scripts/Lantern.cs": LANTERN,
  "Assets/Scripts/PlayerController.cs": PLAYER,
  "Assets/Scenes/Cellar.unity": gameObject("Cellar"),
  "Assets/Prefabs/Door.prefab": gameObject("Door"),
  "Packages/manifest.json": '{\n  "dependencies": {\n    "com.unity.modules.physics": "1.0.0"\n  }\n}\n',
  "ProjectSettings/ProjectVersion.txt": "m_EditorVersion: 6000.5.0f1\n",
  "Logs/Editor.log": "",
};

const WARNING =
  "Assets/Scripts/Lantern.cs(8,11): warning CS0414: The field 'Lantern.flicker' is assigned but its value is never used";
const ERROR =
  `${DEMO_FAULT.path}(${DEMO_FAULT.line},9): error CS0103: The name 'hinge' does not exist in the current context`;

/** Adds a compile to the demo project's log, in Unity's place. */
export function logDemoCompile(folder: string, outcome: "success" | "failed"): void {
  const result = `*** Tundra build ${outcome} (0.84 seconds), 1 items updated, 412 evaluated`;
  const lines = [
    "[ScriptCompilation] Requested script compilation because: Assetdatabase observed changes in script files",
    WARNING,
    ...outcome === "failed"
      ? [ERROR, result, "## Script Compilation Error for: Csc Assembly-CSharp.dll", ERROR]
      : [result],
  ];
  appendFileSync(join(folder, "Logs/Editor.log"), `${lines.join("\n")}\n`);
}

/** Writes a small Unity project whose log holds one compile error. */
export function writeDemoProject(folder: string): void {
  for (const [path, text] of Object.entries(FILES)) {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    if (!path.startsWith("Assets/")) continue;
    writeFileSync(`${file}.meta`, `fileFormatVersion: 2\nguid: ${createHash("md5").update(path).digest("hex")}\n`);
  }
  logDemoCompile(folder, "failed");
}
