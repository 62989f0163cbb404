import type { editorProblems as english } from "../../en/problems/editor.ts";

export const editorProblems: typeof english = {
  fileOutsideProject: (path, project) =>
    `「${path}」はプロジェクトの外にあります。使えるのは「${project}」内のファイルだけです。`,
  fileNotFound: (path) => `プロジェクトに「${path}」が見つかりません。移動または削除された可能性があります。`,
  fileAmbiguous: (name, first, second) =>
    `「${name}」に該当するファイルが複数あります (「${first}」「${second}」など)。完全なパスを尋ねてください。`,
  fileNotRegular: (path) => `「${path}」はファイルではありません。フォルダーではなくファイルを選んでください。`,
  fileNotFolder: (path) => `「${path}」はフォルダーではありません。`,
  fileNotText: (path) =>
    `「${path}」は添付できません。添付できるのは UTF-8 のテキスト、PDF、画像 (PNG、JPEG、GIF、WebP) です。`,
  fileTooLarge: (path, megabytes) =>
    `「${path}」は ${megabytes} MB を超えているため添付できません。一部だけを添付するか、メッセージにファイル名を書いてください。`,
  fileLinesOutOfRange: (path, first, last, lines) =>
    `「${path}」の ${first}-${last} 行目は添付できません。指定できるのは 1-${lines} 行目です。`,
  editorNotConfigured: () =>
    "ファイルを開くエディターが未設定です。設定で「code --goto {file}:{line}」のようなコマンドを入力してください。",
  editorNotFound: (program) =>
    `エディター「${program}」が見つかりません。設定でフルパスを入力してください。空白を含む場合は引用符で囲みます。`,
  editorIsScript: (program) =>
    `「${program}」はシェルが必要なスクリプトです。設定でエディターの .exe のパスを入力してください。`,
  editorCommandNeedsShell: (symbol) =>
    `エディターのコマンドはシェルを介さずに実行されるため、「${symbol}」は使えません。削除するか引用符で囲んでください。`,
  panelNotRunning: (project) =>
    `「${project}」のパネルは起動していません。そのフォルダーで agent-dock を実行してください。`,
  panelNotOpen: () => "パネルを表示しているウィンドウがありません。agent-dock で開くと、送った内容が追加されます。",
  panelRefusesOrigin: (origin, pid) =>
    `このプロジェクトのパネルは --allow-origin ${origin} なしで起動済みです。プロセス ${pid} を終了してから、起動し直してください。`,
  sendTooMany: (most) =>
    `パネルが開くまで保持できるのは ${most} 件までです。agent-dock で開いてから、もう一度送ってください。`,
  sendNeedsContent: () => "送る内容がありません。--file PATH か --text TEXT を指定してください。",
  sendLinesNeedFile: () => "--lines には --file が必要です。",
  sendBadLines: (lines) => `--lines「${lines}」を解釈できません。12 や 12-30 のように行か範囲を指定してください。`,
  sendTextTooLarge: (megabytes) => `テキストが ${megabytes} MB を超えています。一部だけを送ってください。`,
  unityProjectMissing: (folder) => `「${folder}」は Unity プロジェクト内にありません。`,
  unitySceneRisk: () =>
    "シーンに対する操作です。ID を誤ると参照が壊れます。Unity でこのシーンを開いている場合、Unity 側で保存すると変更が上書きされます。",
  unityPrefabRisk: () =>
    "プレハブに対する操作です。変更はすべてのインスタンスに及び、ID を誤るとオーバーライドや参照が失われます。",
  unityMetaRisk: () =>
    ".meta ファイルに対する操作です。GUID が変わったり失われたりすると、そのアセットへの参照がすべて切れます。",
  unityMoveRisk: () => "Assets 内で移動または削除を行います。.meta ファイルと離れたファイルは、参照がすべて切れます。",
};
