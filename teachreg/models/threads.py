"""On a shared core, as on Binder, BLAS's threads wait for each other and QR takes many times longer."""

from typing import Any

from ..data.libraries import IN_PYODIDE

if IN_PYODIDE:  # which has one thread anyway

    def one_thread(function: Any) -> Any:
        return function
else:
    from threadpoolctl import threadpool_limits

    one_thread = threadpool_limits.wrap(1, "blas")
