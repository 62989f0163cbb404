import type { layers as en } from "../en/layers.ts";

export const layers: typeof en = {
  editing: "設定の対象",
  names: { user: "自分 (全プロジェクト)", project: "このプロジェクトのチーム", personal: "自分 (このプロジェクト)" },
  hints: {
    user: "プロジェクトごとの設定があれば、そちらが優先されます。",
    project: "プロジェクト内に保存され、コミットして共有します。各自の設定より優先されます。",
    personal: "自分だけに、このプロジェクトでだけ適用されます。チームの設定より優先されます。",
  },
  onlyForUser: (layer: string) => `予算などその他の設定は「${layer}」にあります。`,
  sources: { user: "自分の設定", project: "プロジェクトのファイル", personal: "このプロジェクト用の自分の設定" },
  from: (source) => `${source}の値`,
  byDefault: "既定値",
  setHere: "ここで設定済み",
  reset: "リセット",
  resetOf: (label) => `${label}をリセット`,
  overridden: (value, source) => `このプロジェクトでの有効値: ${value} (${source})`,
  row: (type, model, source) => `${type}: ${model} (${source})`,
  on: "オン",
  off: "オフ",
  empty: "未設定",
  show: "設定を表示",
  barred: {
    administrator: (name, reason) => `${name} (管理者が禁止${reason && `: ${reason}`})`,
    project: (name, reason) => `${name} (このプロジェクトでは禁止${reason && `: ${reason}`})`,
  },
};
