export interface FileReference {
  path: string;
  line?: number;
}

/** The address to link to, if it is one that cannot run anything. */
export function webAddress(href: string): string | undefined {
  const url = URL.parse(href);
  return url && ["http:", "https:", "mailto:"].includes(url.protocol) ? url.href : undefined;
}

const LOCATION = /^(.+?)(?::(\d+)(?:[:-]\d+)?|#L(\d+)(?:-L?\d+)?|\((\d+)(?:,\d+)?\))?$/;
const PATH = /^(?:[A-Za-z]:[\\/]|(?![\\/]{2}))[\p{L}\p{N}_.@~+()[\] \\/-]*\.[A-Za-z][A-Za-z\d]{0,11}$/u;
/** Without a folder or a line, `player.position` and `Door.cs` differ only in their ending. */
const FILE_ENDING =
  /\.(cs|[cm]?[jt]sx?|jsonc?|md|txt|ya?ml|toml|xml|html|s?css|py|rs|go|java|kt|swift|rb|php|sh|c|h|cpp|hpp|sql|lua|shader|hlsl|uxml|uss|unity|prefab|asmdef|csproj)$/;
const LONGEST_REFERENCE = 500;

function parseLocation(text: string): FileReference | undefined {
  const [, path = "", ...lines] = text.length > LONGEST_REFERENCE ? [] : LOCATION.exec(text) ?? [];
  if (!PATH.test(path)) return undefined;
  const line = Number(lines.find(Boolean));
  return line > 0 ? { path, line } : { path };
}

/** Reads inline code such as `src/a.ts:12`, `Door.cs(14,9)` or `README.md`. */
export function fileInCode(text: string): FileReference | undefined {
  const file = parseLocation(text);
  if (!file) return undefined;
  // A space before the first slash makes it a command with a path in it.
  if (/^[^\\/]* /.test(file.path)) return undefined;
  return /[\\/]/.test(file.path) || FILE_ENDING.test(file.path) ? file : undefined;
}

/** Reads the target of a Markdown link. */
export function fileInLink(href: string): FileReference | undefined {
  try {
    return parseLocation(decodeURI(href.replace(/^file:\/\/(\/(?=[A-Za-z]:))?/, "")));
  } catch {
    return undefined;
  }
}

/** Japanese prose runs on without spaces, so its letters are part of a path only between two slashes. */
const WORD = /([\w.@~+\\/-]+(?:(?<=[\\/])[\p{L}\p{N}_]{1,60}[\\/][\w.@~+\\/-]*)*(?::\d+(?:[:-]\d+)?|\(\d+,\d+\))?)/u;

/** Splits prose at its file references. Only a word with a folder or a line counts, since "Node.js" is no file. */
export function splitAtFiles(text: string): (string | { text: string; file: FileReference })[] {
  if (!/\.[a-z]/.test(text)) return [text];
  const parts: ReturnType<typeof splitAtFiles> = [];
  let plain = "";
  for (const piece of text.split(WORD)) {
    const word = piece.length > LONGEST_REFERENCE ? piece : piece.replace(/\.+$/, "");
    const file = parseLocation(word.replace(/^@/, ""));
    if (file && FILE_ENDING.test(file.path) && (file.line || /[\\/]|^@/.test(word))) {
      parts.push(plain, { text: word, file });
      plain = piece.slice(word.length);
    } else plain += piece;
  }
  return [...parts, plain];
}

/** A path as a person would name it: from the project's folder, where it lies inside. */
export function projectRelative(path: string, projectPath: string): string {
  return path.startsWith(projectPath) && /[\\/]/.test(path.charAt(projectPath.length))
    ? path.slice(projectPath.length + 1)
    : path;
}
