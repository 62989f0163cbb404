// The package's entry point. Importing it defines the two public elements.
import "./agent_dock.ts";
import "./agent_dock_settings.ts";
