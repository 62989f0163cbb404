import Anser from "anser";

export interface StyledText {
  text: string;
  /** Class names from `output.css`; empty for plain text. */
  classes: string;
}

const HUES = ["red", "yellow", "green", "cyan", "blue", "magenta"];
const SHOWN_DECORATIONS = ["bold", "dim", "italic", "underline"] as const;

/** Links, titles and character sets, as `ls --hyperlink` and `tput sgr0` print them. Anser would leave them as text. */
// deno-lint-ignore no-control-regex
const OTHER_ESCAPES = /\x1b(?:\][^\x07\x1b]*(?:\x07|\x1b\\)|[()][\dA-Z]|[78=>cM])|\x07/g;

// deno-lint-ignore no-control-regex
const CODES = /\x1b\[[ -?]*[@-~]?/g;
/** Each costs an element, and Anser's work on one grows with those before it. */
const MOST_CODES = 2000;

/** The nearest of the theme's colours, since a terminal's own are unreadable on one theme or the other. */
function themeColour(rgb: string | null): string | undefined {
  if (!rgb) return undefined;
  const [red = 0, green = 0, blue = 0] = rgb.split(",").map(Number);
  const brightest = Math.max(red, green, blue);
  if (brightest - Math.min(red, green, blue) < 40) return brightest > 40 && brightest < 180 ? "dim" : undefined;
  const sixths = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) / (Math.PI / 3);
  return HUES.at(Math.round(sixths));
}

/** The lines that a terminal would be left showing: a carriage return starts its line again. */
export function terminalLines(output: string): string[] {
  return output.replace(OTHER_ESCAPES, "").trimEnd().split("\n").map((line) =>
    line.split("\r").findLast(Boolean) ?? ""
  );
}

function styled(output: string): StyledText[] {
  return Anser.ansiToJson(output, { remove_empty: true }).map(({ content, fg, bg, decorations }) => ({
    text: content,
    classes: [themeColour(fg) ?? themeColour(bg), ...SHOWN_DECORATIONS.filter((each) => decorations.includes(each))]
      .filter(Boolean).join(" "),
  }));
}

/** The output in its colours, as far as its first codes go, and plain from there. */
export function styleOutput(output: string): StyledText[] {
  let characters = 0;
  const firstPlain = output.matchAll(CODES)
    .find(([code], index) => index >= MOST_CODES || (characters += code.length) > MOST_CODES * 8);
  if (!firstPlain) return styled(output);
  const rest = output.slice(firstPlain.index).replace(CODES, "");
  return [...styled(output.slice(0, firstPlain.index)), { text: rest, classes: "" }];
}
