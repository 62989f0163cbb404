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
/** A name with any other sign in it is told from code by a known ending, and by a first part that is plain. */
const ODD_PATH = /^(?:[A-Za-z]:[\\/]|(?![\\/]{2}))[^\s\\/=:"'`(,;|<>*$]*(?:[\\/][^|<>*$`\n]*)?$/;

function splitLocation(text: string): FileReference {
  const [, path = "", ...lines] = text.length > LONGEST_REFERENCE ? [] : LOCATION.exec(text) ?? [];
  const line = Number(lines.find(Boolean));
  return line > 0 ? { path, line } : { path };
}

function parseLocation(text: string): FileReference | undefined {
  const file = splitLocation(text);
  const { path } = file;
  return PATH.test(path) || (FILE_ENDING.test(path) && ODD_PATH.test(path)) ? file : undefined;
}

/** Reads inline code such as `src/a.ts:12`, `Door.cs(14,9)` or `README.md`. */
export function fileInCode(text: string): FileReference | undefined {
  const file = parseLocation(text);
  if (!file) return undefined;
  // A space before the first slash makes it a command with a path in it.
  if (/^[^\\/]* /.test(file.path)) return undefined;
  return /[\\/]/.test(file.path) || FILE_ENDING.test(file.path) ? file : undefined;
}

/** A `%` that starts no escape is part of the name. */
function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path.replaceAll("%20", " ");
  }
}

/** Reads the target of a Markdown link. Whatever has no scheme and leads off the page is a file. */
export function fileInLink(href: string): FileReference | undefined {
  const file = splitLocation(href.replace(/^file:\/\/(\/(?=[A-Za-z]:))?/, ""));
  // After a name's ending, `#` starts a heading; anywhere else it is part of the name.
  const path = decoded(file.path.replace(/(?<=\.\w+)#[^./]*$/, ""));
  const isAddress = /^[a-z][a-z\d+.-]+:/i.test(file.path) && (/^[^/]*:\//.test(path) || !FILE_ENDING.test(path));
  return !path || isAddress || /^(?:[\\/]{2}|#[^.]*$)/.test(path) ? undefined : { ...file, path };
}

/** What a path in prose is made of. A `#` or `%` counts only before the name's ending. */
const PART = String.raw`(?:[\w.@~+\\/-]|(?<=\w)[#%](?=[\w\\/%-]{0,200}\.[a-z]))`;
/** Japanese prose runs on without spaces, so its letters are part of a path only from a slash to a slash or an ending. */
const WORD = new RegExp(
  String.raw`(${PART}+(?:(?<=[\\/])[\p{L}\p{N}_]{1,60}(?=[\\/]|\.[a-z])${PART}+)*(?::\d+(?:[:-]\d+)?|\(\d+,\d+\))?)`,
  "u",
);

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
