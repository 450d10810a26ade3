// Starts `judge-lint server`, which does all the work.

import { existsSync } from "node:fs";
import path from "node:path";
import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const NAME = "judge-lint";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const onChange = workspace.onDidChangeConfiguration(async (change) => {
    if (change.affectsConfiguration(`${NAME}.path`)) {
      await deactivate();
      await start();
    }
  });
  context.subscriptions.push(onChange);
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

async function start(): Promise<void> {
  const command = workspace.getConfiguration(NAME).get<string>("path") || installed() || NAME;
  // A prompt may be in a file of any type, so the server chooses which to read.
  const documentSelector = [{ scheme: "file" }];
  client = new LanguageClient(NAME, NAME, { command, args: ["server"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    window.showErrorMessage(`Cannot start ${command}. Install ${NAME}, or set ${NAME}.path.`);
  }
}

/** The project's own binary, which is the version that its CI runs. */
function installed(): string | undefined {
  const onWindows = process.platform === "win32";
  const binary = onWindows ? `${NAME}.exe` : NAME;
  const places = [
    `node_modules/@${NAME}/${process.platform}-${process.arch}`,
    onWindows ? ".venv/Scripts" : ".venv/bin",
    // pnpm links only a project's direct dependencies. Windows cannot start this without a shell.
    "node_modules/.bin",
  ];
  return (workspace.workspaceFolders ?? [])
    .flatMap((folder) => places.map((place) => path.join(folder.uri.fsPath, place, binary)))
    .find(existsSync);
}
