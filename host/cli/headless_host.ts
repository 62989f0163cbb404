import { RunningHost } from "../running_host.ts";
import type { Invocation } from "./invocation.ts";

/** A host with no page, which ends with the command. */
export function headlessHost({ place, onExit }: Invocation): RunningHost {
  const host = new RunningHost(place, false);
  onExit(() => host.close());
  return host;
}
