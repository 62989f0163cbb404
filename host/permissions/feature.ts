import type { RuleFile } from "../harnesses/harness.ts";
import type { Feature, Host } from "../host.ts";
import type { AlwaysRule, permissionCommands, PermissionList } from "../protocol/permissions.ts";
import { dockError, toProblem } from "../protocol/problem.ts";
import type { Session } from "../sessions/session.ts";

export function createFeature(host: Host): Feature<typeof permissionCommands> {
  const { sessions, harnesses, env } = host;
  let changeCount = 0;

  function announced(change: Promise<void>): Promise<void> {
    return change.finally(() => host.publish({ permissionChanges: ++changeCount }));
  }

  async function filesOf({ memory, folder }: Session): Promise<RuleFile[]> {
    return await harnesses.find(memory.harness)?.ruleFiles?.({ cwd: folder, env }) ?? [];
  }

  async function list(session: Session): Promise<PermissionList> {
    const grants = await session.life.hold((agent) => agent?.grants?.()) ?? [];
    const { folders = [] } = session.memory.values;
    const found: PermissionList = { rules: grants.map((rule) => ({ rule })), folders, problems: [] };
    for (const { path, read } of await filesOf(session)) {
      try {
        found.rules = found.rules.concat([...new Set(read())].map((rule) => ({ rule, file: path })));
      } catch (error) {
        found.problems.push(toProblem(error));
      }
    }
    return found;
  }

  async function revoke(session: Session, revoked: AlwaysRule): Promise<void> {
    const tell = ({ life }: Session): Promise<void> => life.hold((agent) => agent?.revoke?.(revoked));
    if (revoked.file === undefined) return await tell(session);
    const file = (await filesOf(session)).find(({ path }) => path === revoked.file);
    if (!file) throw dockError("notARuleFile", revoked.file);
    file.remove(revoked.rule);
    await Promise.all(sessions.all().filter(({ memory }) => memory.harness === session.memory.harness).map(tell));
  }

  function changeFolders({ life, memory }: Session, change: (folders: string[]) => string[]): Promise<void> {
    return announced(life.hold(async (agent) => {
      memory.save({ folders: [...new Set(change(memory.values.folders ?? []))] });
      await agent?.applyFolders?.();
    }));
  }

  return {
    handlers: {
      "permissions.list": async ({ sessionId }) => list(await sessions.open(sessionId)),
      "permissions.revoke": async ({ sessionId, ...rule }) => announced(revoke(await sessions.open(sessionId), rule)),
      "permissions.addFolder": async ({ sessionId, path }) => {
        const session = await sessions.open(sessionId);
        if (!session.capabilities.addFolders) {
          throw dockError("commandUnavailable", "/add-dir", harnesses.nameOf(session.memory.harness));
        }
        const folder = (await import("./typed_folder.ts")).typedFolder(path, { cwd: session.folder, env });
        await changeFolders(session, (folders) => [...folders, folder]);
      },
      "permissions.removeFolder": async ({ sessionId, path }) =>
        changeFolders(await sessions.open(sessionId), (folders) => folders.filter((each) => each !== path)),
    },
  };
}
