import type { harnessProblems as english } from "../../en/problems/harnesses.ts";

export const harnessProblems: typeof english = {
  harnessCrashed: (name, status, lastWords) =>
    `${name} が予期せず終了しました（${typeof status === "number" ? `終了コード ${status}` : status}）。${lastWords}`,
  harnessSilent: (name, seconds, command) =>
    `${name} の準備が ${seconds} 秒以内に整わなかったため、終了しました。ターミナルで「${command}」を実行し、何を待っているか確認してください。`,
  harnessFailed: (name, detail) => `${name} は作業を完了できませんでした: ${detail}`,
  harnessGaveUp: (name) =>
    `モデルの応答が何度も途切れたため、${name} は作業を中断しました。しばらくしてからやり直してください。`,
  harnessRetrying: (name, cause) => `モデル API でエラーが起きたため、${name} が再試行しています: ${cause}`,
  harnessSignedOut: (name, command) =>
    `${name} にサインインしていないか、キーが拒否されました。ターミナルで「${command}」を実行してサインインしてください。`,
  harnessSignedOutThere: (name, command, remote) =>
    `「${remote}」の ${name} にサインインしていないか、キーが拒否されました。そのマシンで「${command}」を実行してサインインしてください。`,
  harnessChangedModel: (name, asked, ran) => `${name} は ${asked} ではなく ${ran} を使いました。`,
  harnessStartedAgent: (name, agent, model) => `${name} が独自のサブエージェント ${agent} を ${model} で起動しました。`,
  harnessUnknown: (id, known) => `ハーネス「${id}」はありません。次から選んでください: ${known}`,
  harnessIdTaken: (id) => `ID「${id}」は別のハーネスが使っています。設定で別の ID を付けてください。`,
  harnessHasNoLevels: (name) => `${name} には思考レベルを指定できません。そのプログラム自身の設定で変更してください。`,
  harnessLacksSubagentSettings: (name) => `サブエージェントの設定は ${name} には適用されません。`,
  harnessCannotRewind: (name) => `${name} は会話を巻き戻せません。新しいセッションを始めてください。`,
  harnessCannotFork: (name) => `${name} は会話をフォークできません。新しいセッションを始めてください。`,
  harnessRunsNoChildren: (name, others) =>
    `${name} にはこのセッションの権限モードを守らせることができないため、子エージェントには使えません。次のハーネスを指定してください: ${others}`,
  resumedFromQuotes: (name) => `${name} は会話を再開できないため、これまでの会話を引用として渡します。`,
  handOverShortened: (toolOutputs, turns) =>
    `モデルのコンテキストに収めるため、古い部分を省いて引き継ぎました（ツールの出力 ${toolOutputs} 件、ターン ${turns} 件）。`,
  handOverDropsRules: (name, rules) =>
    `${name} には次の拒否ルールを守らせることができません: ${rules}。パネルから引き継ぐと、了承したうえで続けられます。`,
  handOverNotOpen: () => "この引き継ぎにはすでに回答済みです。",
  handedOver: (from, fromModel, to, toModel) =>
    `${from}${fromModel && `（${fromModel}）`} → ${to}${toModel && `（${toModel}）`}`,
  badSeconds: (variable, value) =>
    `${variable} が「${value}」になっています。1〜3600 の整数（秒）を指定するか、設定を外してください。`,

  sshMissing: () => "「ssh」が見つかりません。OpenSSH クライアントをインストールし、PATH に追加してください。",
  sshDestinationInvalid: (destination) =>
    `「${destination}」は SSH の接続先として使えません。SSH 設定のホスト名、user@host、ssh://user@host:port のいずれかを、オプションなしで指定してください。`,
  sshFailed: (remote, destination, detail) =>
    `「${remote}」に接続できません（${detail}）。ターミナルで「ssh ${destination}」が入力なしでつながるか確認してください。`,
  sshLost: (remote, name) =>
    `「${remote}」との接続が切れたため、接続先の ${name} も終了します。すでに変更されたファイルはそのまま残ります。`,
  remoteSilent: (remote, seconds) =>
    `「${remote}」から ${seconds} 秒以内に応答がありませんでした。接続を確認してやり直してください。`,
  remoteFolderMissing: (remote, folder) =>
    `「${remote}」のフォルダー「${folder}」を開けません。接続先に作成するか、設定を修正してください。`,
  remoteCliMissing: (name, command, remote) =>
    `「${remote}」に ${name} が見つかりません。SSH 経由のコマンドから「${command}」を実行できるようにインストールしてください。`,
  remoteCommandFailed: (remote, detail) => `「${remote}」でコマンドが失敗しました: ${detail}`,
  remoteValueInvalid: () => "NUL 文字を含む値は SSH で送れません。その文字を取り除いてください。",
  remoteCodexConfigBroken: (remote, line) =>
    `「${remote}」にある Codex の config.toml の ${line} 行目に誤りがあります。接続先で修正してからやり直してください。`,
};
