// node run.mjs DISTRIBUTION SCRIPT FOLDER...: runs a Python script, which sees each folder at its own path.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [distribution, script, ...folders] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${distribution}/pyodide.mjs`));
const python = await loadPyodide({ indexURL: `${distribution}/` });
for (const folder of folders) python.mountNodeFS(folder, folder);
try {
  await python.runPythonAsync(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
