// Usage: node pyodide.mjs PROJECT PACKAGES CODE. Runs CODE in Pyodide, in a copy of the project.
import { loadPyodide } from "pyodide";

const [project, packages, code] = process.argv.slice(2);
const pyodide = await loadPyodide({ env: { PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1" } });
pyodide.mountNodeFS("/project", project);
pyodide.mountNodeFS("/packages", packages);
pyodide.runPython(`
import os, sys
sys.dont_write_bytecode = True
sys.path += ["/project", "/packages"]
os.chdir("/project")
`);
try {
  process.exitCode = pyodide.runPython(code);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
