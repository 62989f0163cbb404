import type { HarnessSet } from "../harnesses/harness_set.ts";
import type { Attachment } from "../protocol/prompt.ts";
import type { HostState } from "../protocol/wire.ts";
import type { HostPlace } from "../store/place.ts";
import type { PolicyWatch } from "../store/policy_watch.ts";
import type { RecordStore } from "../store/record_store.ts";
import type { SettingsFile } from "../store/settings_file.ts";
import type { Worktrees } from "../store/worktrees.ts";
import type { Catalogs } from "./catalogs.ts";
import type { FolderTrust } from "./folder_trust.ts";
import type { StoredSessions } from "./stored_sessions.ts";

/** What all sessions of a host share. Each part picks the few that it needs. */
export interface Services extends HostPlace {
  settings: SettingsFile;
  policy: PolicyWatch;
  records: RecordStore;
  harnesses: HarnessSet;
  catalogs: Catalogs;
  trust: FolderTrust;
  stored: StoredSessions;
  worktrees: Worktrees;
  /** False under `run`, where nobody can answer a card. */
  attended: boolean;
  readonly state: HostState;
  /** Replaces keys of the state and tells every page. */
  publish(patch: Partial<HostState>): void;
  /** Reads the file that an attachment names, from a session's folder. */
  readAttachment(folder: string, attachment: Extract<Attachment, { kind: "path" }>): Promise<Attachment>;
}
