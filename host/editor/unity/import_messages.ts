/** What an importer, the shader compiler or the Package Manager says. */
export interface ImportMessage {
  /** `setup` keeps the scripts from compiling, and `plugin` keeps an assembly from loading. */
  kind: "setup" | "plugin" | "package" | "shader" | "asset";
  severity: "error" | "warning";
  /** As the log has it. */
  path?: string;
  line?: number;
  /** The name of the shader that it is about. */
  shader?: string;
  /** Whether the lines up to the next blank one give the cause. */
  hasDetails?: boolean;
}

const ASSET = String.raw`(?<path>(?:Assets|Packages)/.+?\.\w+)`;
const form = (pattern: TemplateStringsArray, ...parts: string[]): RegExp =>
  new RegExp(`^${String.raw(pattern, ...parts)}`);

/** The log gives none of these a severity, so each is known by Unity's words for it. */
const FORMS: [RegExp, Omit<ImportMessage, "severity">][] = [
  [form`(?!.*will not be compiled).* \((?<path>(?:Assets|Packages)/.+\.asm(?:def|ref))\)$`, { kind: "setup" }],
  [form`One or more cyclic dependencies detected between assemblies`, { kind: "setup" }],
  [form`Assembly with cyclic references detected`, { kind: "setup" }],
  [form`(?:PrecompiledAssemblyException: )?Multiple precompiled assemblies with the same name`, { kind: "setup" }],
  [form`Assembly '(?:${ASSET}|.+)' will not be loaded due to errors`, { kind: "plugin", hasDetails: true }],
  [
    form`(?:An error occurred while resolving packages|Failed to resolve packages)`,
    { kind: "package", path: "Packages/manifest.json", hasDetails: true },
  ],
  [form`Problem detected while (?:importing the Prefab|opening the Scene) file: '${ASSET}'`, {
    kind: "asset",
    hasDetails: true,
  }],
  [form`Errors during import of \w+ ${ASSET}:`, { kind: "asset", hasDetails: true }],
  [form`Import\w+ Errors:`, { kind: "asset", hasDetails: true }],
  [form`Asset import failed, "${ASSET}"`, { kind: "asset" }],
  [form`(?:Could not create asset from|Unable to parse file) ${ASSET}: (?:.*?\bline (?<line>\d+))?`, { kind: "asset" }],
  [form`A default asset was created for '${ASSET}' because the asset importer crashed`, { kind: "asset" }],
  [form`The file '${ASSET}' seems to have merge conflicts`, { kind: "asset" }],
  [form`The \.meta file ${ASSET} does not have a valid GUID`, { kind: "asset" }],
  [form`${ASSET} \(line (?<line>\d+)\): error`, { kind: "asset" }],
  [form`(?<path>(?:Assets|Packages)/.+?\.uxml) \((?<line>\d+),\d+\): (?:Syntax|Semantic) - `, { kind: "asset" }],
];

const SHADER = /^Shader (error|warning) in '(.*?)': /;
/** The last `at` counts: `… at kernel Main at Blur.compute(7) (on metal)`. */
const SHADER_PLACE = /^.* at (?:line (\d+)|(.+)\((\d+)\))(?: \(on \w+\))?$/;

/** Reads a trimmed line. */
export function parseImportMessage(text: string): ImportMessage | undefined {
  const [, word, shader] = SHADER.exec(text) ?? [];
  if (word) {
    const [, ownLine, path, lineInPath] = SHADER_PLACE.exec(text) ?? [];
    const line = ownLine ?? lineInPath;
    return {
      kind: "shader",
      severity: word === "error" ? "error" : "warning",
      shader,
      path,
      line: Number(line) || undefined,
    };
  }
  for (const [pattern, known] of FORMS) {
    const found = pattern.exec(text);
    const { path = known.path, line } = found?.groups ?? {};
    if (found) return { ...known, severity: "error", path, line: Number(line) || undefined };
  }
}
