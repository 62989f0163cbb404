import "./embed/agent_dock.ts";

const dock = document.querySelector("agent-dock")!;
dock.setAttribute("workbench-url", `workbench${location.search}`);
dock.url = location.href;
