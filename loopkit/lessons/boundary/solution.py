from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import fastjsonschema


def guard(
    tool: dict[str, Any],
    handler: Callable[..., Any],
    approve: Callable[[str, dict[str, Any]], object] | None = None,
    seconds: float | None = None,
) -> Callable[..., Any]:
    validate = fastjsonschema.compile({**tool["input_schema"], "additionalProperties": False})

    def guarded(**args: Any) -> Any:
        validate(args)
        if approve and approve(tool["name"], args) is not True:
            raise PermissionError("The user declined this call. Do not try it again.")
        if seconds is None:
            return handler(**args)
        pool = ThreadPoolExecutor()
        future = pool.submit(handler, **args)
        pool.shutdown(wait=False)
        if not wait([future], seconds).done:
            raise TimeoutError("The call timed out. It may still take effect, so do not repeat it.")
        return future.result()

    return guarded
