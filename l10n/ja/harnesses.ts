import type { harnesses as english } from "../en/harnesses.ts";

export const harnesses: typeof english = {
  sessionHarness: "セッションのハーネス",
  folder: "作業フォルダー",
  fromNextTurn: (next, now) => `次のターンから ${next} になります。それまでは ${now} のままです。`,
  paidSwitch: "この切り替えには料金がかかります",
  paidSwitchWarning: (name) =>
    `${name} は新しいモデル用に会話を圧縮します。その際、元のモデルに会話全体を読ませる有料のリクエストを送ります。`,
  mayActUnasked: (name) => `何を確認するかは ${name} 自身の設定で決まるため、確認なしで操作する場合があります。`,
  continueOn: (name) => `${name} で続ける`,
  lacks: {
    fork: (name) => `${name} はフォークに対応していません。`,
    terminal: (name) => `${name} はターミナルでの再開に対応していません。`,
    rewind: (name) => `${name} は会話を巻き戻せないため、戻せるのはファイルだけです。`,
    subagentSettings: (name, able) =>
      `このセッションの ${name} は、サブエージェントのモデルを自分で決めます。モデルの設定は ${able} のセッションで表示されます。`,
  },
  handOver: {
    title: (name) => `このセッションを ${name} で続けますか？`,
    sends: (recipient, tokens) => `会話（約 ${tokens} トークン）を送信します。送信先: ${recipient}`,
    sendsMissed: (recipient, tokens) =>
      `以前のスレッドを再開し、その後の会話（約 ${tokens} トークン）を送信します。送信先: ${recipient}`,
    sendsNoHistory: (recipient) => `引き継ぐ会話はありません。以降のプロンプトの送信先: ${recipient}`,
    unknownVendor: (name) => `${name} に設定されているプロバイダー`,
    leftOut: (outputs, turns) =>
      `モデルのウィンドウに収めるため、古い順に省きます: ${
        [outputs && `ツール出力 ${outputs} 件`, turns && `${turns} ターン`].filter(Boolean).join("、")
      }`,
    droppedRules: (name) => `${name} では次の拒否ルールを適用できません:`,
    stopsWork: "実行中のターンとエージェントは停止します。",
    resends: (prompt) => `続けて再送信します: ${prompt}`,
    showText: "送信する内容を表示",
    accept: "引き継ぐ",
    divider: "引き継ぎ",
  },
  agents: {
    title: "ACP エージェント",
    hint: "Agent Client Protocol に対応したプログラムでセッションを実行できます。環境変数は平文で保存されます。",
    add: "新しいエージェント",
    delete: "エージェントを削除",
    fields: { name: "名前", command: "コマンド", args: "引数", env: "環境変数" },
    incomplete: "名前とコマンドを入力すると保存されます。",
    openQuote: "未保存: 引数の引用符が閉じていません。",
    notAVariable: (line) => `未保存:「${line}」は NAME=value の形式ではありません。`,
    connected: (agent, models, id) =>
      `接続できました。${agent} のモデルは ${models} 個です。--harness に指定する ID は ${id} です。`,
  },
};
