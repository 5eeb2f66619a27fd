// JupyterLite's kernel takes this module for Pyodide. It starts the real one, with the site's wheels added to its list.

const here = (/** @type {string} */ path) => new URL(path, import.meta.url).href;
const read = async (/** @type {string} */ address, cache = /** @type {RequestCache} */ ("default")) => (await fetch(address, { cache })).json();

/** @param {object} options those of Pyodide's function of this name */
export async function loadPyodide(options) {
  try {
    const settings = await read(here("settings.json"), "no-cache"), base = here(settings.base);
    const [real, lock] = await Promise.all([import(`${base}pyodide.mjs`), read(`${base}pyodide-lock.json`)]);
    for (const [name, entry] of Object.entries(settings.packages)) lock.packages[name] = { ...entry, file_name: here(entry.file_name) };

    const packages = settings.atStart;
    const python = await real.loadPyodide({ ...options, indexURL: base, packageBaseUrl: base, lockFileContents: lock, packages });
    // Pyodide only logs a package that did not arrive.
    for (const name of packages) if (!(name in python.loadedPackages)) throw new Error(`${name} was not loaded`);
    python.pyimport("teachreg.classroom.lite.kernel").start(JSON.stringify(lock), base, settings.wanted, settings.imports);
    return python;
  } catch (error) {
    new BroadcastChannel(here(".")).postMessage("noPython"); // to page.js, since the kernel would just never answer
    throw error;
  }
}
