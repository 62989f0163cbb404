import type { Feature, Host } from "../host.ts";
import type { usageCommands } from "../protocol/usage.ts";
import { sumFigures } from "../rules/figures.ts";
import { Accounts } from "./accounts.ts";
import { Budgets } from "./budgets/budgets.ts";
import { SessionBudget } from "./budgets/session_budget.ts";
import { SessionUsage } from "./session_usage.ts";

export function createFeature(host: Host): Feature<typeof usageCommands> {
  const accounts = new Accounts(host);
  const { ledger } = accounts;
  const budgets = new Budgets(host, accounts);
  host.catalogs.onChange(() => accounts.readCatalogsSoon());

  return {
    extendSession: (session) => [
      new SessionUsage(accounts, session),
      // After the ledger has heard of a request.
      new SessionBudget({ budgets, catalogs: host.catalogs, session }, host.attended),
    ],
    clientConnected: () => accounts.readCatalogsSoon(),
    handlers: {
      "usage.report": async ({ period, allProjects }) => {
        const [{ buildReport }, { findSavings }] = await Promise.all([
          import("./report.ts"),
          import("./savings.ts"),
          accounts.readCatalogs(),
          accounts.catchUp(),
        ]);
        const { report, parts } = buildReport(ledger, { period, project: allProjects ? undefined : host.project });
        const savings = host.harnesses.all.filter(({ capabilities }) => capabilities.subagentSettings)
          .flatMap(({ id }) => findSavings(parts, id, host.catalogs.of(id).current, (model) => ledger.rates(model)));
        const day = { key: "dayUsd", sessionId: "", delegations: [] } as const;
        return { ...report, savings, ...budgets.isOn(day.key) && { dayBudget: budgets.standing(day) } };
      },
      "usage.ofSessions": ({ sessionIds }) => {
        accounts.catchUpSoon();
        const spent = sessionIds.map((sessionId) => [sessionId, ledger.parts({ sessionId })] as const);
        return Object.fromEntries(spent.flatMap(([id, parts]) => parts.length > 0 ? [[id, sumFigures(parts)]] : []));
      },
    },
    close: () => accounts.close(),
  };
}
