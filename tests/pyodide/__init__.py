"""The core, in Pyodide under Node: 32-bit integers, no threads, and only the libraries that it installs."""
