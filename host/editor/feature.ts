import type { Client, Feature, Host } from "../host.ts";
import type { editorCommands } from "../protocol/editor.ts";
import { LIMITS } from "../protocol/limits.ts";
import { dockError, toProblem } from "../protocol/problem.ts";
import { resolveInProject } from "../store/project_path.ts";
import { ContextInbox } from "./context_inbox.ts";
import type { FileSearch } from "./files/file_search.ts";
import { FileWatches } from "./files/file_watches.ts";
import type { ProjectTree } from "./files/project_tree.ts";
import { findFile, readContent } from "./files/read_file.ts";
import { readAttachment } from "./read_attachment.ts";
import { UnityAwareness } from "./unity/unity_awareness.ts";
import { findUnityProject } from "./unity/unity_project.ts";

/** The project's files, context from other editors, and Unity. */
export function createFeature(host: Host): Feature<typeof editorCommands> {
  const { project } = host;
  const unityProject = findUnityProject(project);
  const unity = unityProject && new UnityAwareness(host, unityProject);
  const watches = new WeakMap<Client, FileWatches>();
  const inbox = new ContextInbox();
  const searches = new Map<string, Promise<FileSearch>>();

  /** A session may work in a folder of its own. */
  const folderOf = (sessionId?: string): string => host.sessions.loaded(sessionId ?? "")?.folder ?? project;

  async function tree(folder = project): Promise<ProjectTree> {
    const { ProjectTree } = await import("./files/project_tree.ts");
    return new ProjectTree(folder, (folder === project ? unityProject : findUnityProject(folder))?.root);
  }

  function fileSearch(folder = project): Promise<FileSearch> {
    const search = searches.get(folder) ??
      import("./files/file_search.ts").then(async ({ FileSearch }) => new FileSearch(await tree(folder)));
    searches.set(folder, search);
    return search;
  }

  /** A reply often names a file by the end of its path, and a link in prose starts after a path's last space. */
  async function locate(path: string, folder: string): Promise<string> {
    try {
      return (await resolveInProject(folder, path)).relative;
    } catch (error) {
      if (toProblem(error).code !== "fileNotFound") throw error;
      const [first, second] = await (await fileSearch(folder)).endingIn(path);
      if (first && second) throw dockError("fileAmbiguous", path, first, second);
      if (!first) throw error;
      return first;
    }
  }

  return {
    handlers: {
      "files.search": async ({ query, sessionId }) => (await fileSearch(folderOf(sessionId))).search(query),
      "files.prepareSearch": async () => void await (await fileSearch()).prepare(),
      "files.locate": ({ path, sessionId }) => locate(path, folderOf(sessionId)),
      "files.open": async ({ path, line, sessionId }) => {
        const folder = folderOf(sessionId);
        const { openInEditor } = await import("./files/open_in_editor.ts");
        await openInEditor({ ...host, project: folder }, host.settings.values.editorCommand, {
          path: await locate(path, folder),
          line,
        });
      },
      "files.list": async ({ path }) => (await tree()).list(path),
      "files.read": async ({ path, sessionId }) =>
        readContent(await findFile(folderOf(sessionId), path), LIMITS.textAttachmentBytes),
      "files.watch": ({ paths }, client) => {
        if (!watches.has(client)) watches.set(client, new FileWatches(project, client));
        return watches.get(client)!.watch(paths);
      },
      "editor.installed": async () => (await import("./files/installed_editors.ts")).installedEditors(host.env),
      "editor.attend": (_, client) => inbox.attend(client),
      "editor.send": async ({ attachments }) => {
        // Read now as well as on sending, so that the script that named a bad file hears of it.
        for (const each of attachments) if (each.kind === "path") await readAttachment(project, each);
        return { delivered: await inbox.send(attachments) };
      },
      "editor.console": () => unity?.console() ?? [],
      "editor.clearConsole": () => unity?.clearConsole(),
      "editor.dismissScripts": ({ sessionId }) => unity?.dismissScripts(sessionId),
      "editor.configureUnity": (change) => {
        if (!unity) throw dockError("unityProjectMissing", project);
        return unity.configure(change);
      },
      "editor.layout": () => host.records.get("workbench_layout", project, "v1"),
      "editor.saveLayout": ({ layout }) => host.records.put("workbench_layout", project, "v1", layout),
    },
    extendSession: (session) => unity?.extendSession(session) ?? {},
    clientConnected: () => unity?.show(),
    async close() {
      unity?.close();
      for (const search of searches.values()) (await search).close();
    },
  };
}
