import { claudeTranscripts } from "../harnesses/claude/transcripts.ts";
import type { Transcript } from "../harnesses/transcripts.ts";
import type { HostPlace } from "../store/place.ts";

export interface TranscriptFile {
  id: string;
  path: string;
  size: number;
  modifiedAt: number;
  label: Transcript["label"];
}

/** The stored sessions, straight from Claude Code's store. A transcript is opened only once its title is needed. */
export class SessionList {
  readonly #place: HostPlace;
  readonly #titles = new Map<string, { size: number; modifiedAt: number; title?: string }>();

  constructor(place: HostPlace) {
    this.#place = place;
  }

  /** Newest first. Some may belong to another project whose path gives the same folder name. */
  files(): TranscriptFile[] {
    return claudeTranscripts.list({ cwd: this.#place.project, env: this.#place.env })
      .map((each) => ({ ...each, id: each.nativeId, label: () => each.label() }))
      .sort((a, b) => b.modifiedAt - a.modifiedAt || a.id.localeCompare(b.id));
  }

  /** Gives nothing for a file that is not a conversation of this project. */
  titleOf({ id, path, size, modifiedAt, label: readLabel }: TranscriptFile): string | undefined {
    const known = this.#titles.get(path);
    if (known?.size === size && known.modifiedAt === modifiedAt) return known.title;
    const label = readLabel();
    const title = label && (label.title || id);
    this.#titles.set(path, { size, modifiedAt, title });
    return title;
  }
}
