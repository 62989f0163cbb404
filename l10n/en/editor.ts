export const editor = {
  unity: {
    version: (version: string) => `Unity ${version}`.trim(),
    errors: (count: number) => count === 1 ? "1 error" : `${count} errors`,
    attachErrors: "Attach the latest compile's errors to the message",
    errorsLabel: "Compile errors",
    fix: "Ask to fix",
    fixPrompt: "Fix the compile errors in this Unity project.",
    mcp: "Add Unity's MCP server to this project's sessions",
    mcpHint: (command: string) => `Runs "${command} mcp". It needs Unity 6 and the com.unity.pipeline package.`,
    mcpMissing: "Unity's command line tool, unity, is not installed.",
    log: "Editor log",
    logDefault: "Unity's usual places",
    following: (path: string) => `Following ${path}`,
    noLog: "No Editor.log is about this project yet. Open the project in Unity, or enter the path given to -logFile.",
  },
};
