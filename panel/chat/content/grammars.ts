import type { LanguageFn } from "highlight.js";

interface Grammar {
  /** Fence names and file endings. */
  names: string[];
  load: () => Promise<{ default: LanguageFn }>;
}

function grammar(names: string, load: Grammar["load"]): Grammar {
  return { names: names.split(" "), load };
}

const GRAMMARS = [
  grammar("bash sh zsh shell", () => import("highlight.js/lib/languages/bash")),
  grammar("cpp c h cc hpp c++", () => import("highlight.js/lib/languages/cpp")),
  grammar("csharp cs c#", () => import("highlight.js/lib/languages/csharp")),
  grammar("css uss scss", () => import("highlight.js/lib/languages/css")),
  grammar("diff patch", () => import("highlight.js/lib/languages/diff")),
  grammar("dockerfile", () => import("highlight.js/lib/languages/dockerfile")),
  grammar("glsl hlsl shader shaderlab cginc compute", () => import("highlight.js/lib/languages/glsl")),
  grammar("go golang", () => import("highlight.js/lib/languages/go")),
  grammar("ini toml", () => import("highlight.js/lib/languages/ini")),
  grammar("java", () => import("highlight.js/lib/languages/java")),
  grammar("json jsonc asmdef", () => import("highlight.js/lib/languages/json")),
  grammar("kotlin kt", () => import("highlight.js/lib/languages/kotlin")),
  grammar("lua", () => import("highlight.js/lib/languages/lua")),
  grammar("makefile", () => import("highlight.js/lib/languages/makefile")),
  grammar("markdown md", () => import("highlight.js/lib/languages/markdown")),
  grammar("php", () => import("highlight.js/lib/languages/php")),
  grammar("powershell ps1 pwsh", () => import("highlight.js/lib/languages/powershell")),
  grammar("python py", () => import("highlight.js/lib/languages/python")),
  grammar("ruby rb", () => import("highlight.js/lib/languages/ruby")),
  grammar("rust rs", () => import("highlight.js/lib/languages/rust")),
  grammar("sql", () => import("highlight.js/lib/languages/sql")),
  grammar("swift", () => import("highlight.js/lib/languages/swift")),
  grammar("typescript ts tsx mts javascript js jsx mjs cjs", () => import("highlight.js/lib/languages/typescript")),
  grammar("xml html svg uxml csproj", () => import("highlight.js/lib/languages/xml")),
  grammar("yaml yml unity prefab asset meta mat", () => import("highlight.js/lib/languages/yaml")),
];

/** Finds a grammar by a fence's info string or a file's name. */
export function findGrammar(languageOrFileName: string): Grammar | undefined {
  const text = languageOrFileName.trim().toLowerCase();
  const candidates = [text.split(/[\s:,{]/)[0], text.split(/[./\\]/).at(-1)];
  return candidates.map((name) => GRAMMARS.find(({ names }) => names.includes(name ?? ""))).find(Boolean);
}
