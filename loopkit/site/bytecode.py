"""Runs in Pyodide during a build. Packs the standard library and `packages/` into `runtime/`."""

import gzip
import io
import marshal
import sys
import sysconfig
import warnings
import zipfile
from collections.abc import Iterable
from importlib.util import MAGIC_NUMBER
from pathlib import Path

HEADER = MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)  # PEP 552: never compared with the source
# The SDK's lines show in tracebacks, and anyio reads its own.
WITH_SOURCE = ("anthropic/", "anyio/", "loopkit/")
# These are used as real files, so python.mjs unpacks them. The rest is imported from its archive.
UNPACKED = ("jiter/", "loopkit/", "pydantic_core/")
LEFT_OUT = ("*.pyc", "*.pyi", "*.c", "*-linux-*.so", "*.dist-info/RECORD", "*/tests/*", "bin/*")


def pack(name: str, files: Iterable[tuple[str, bytes]], place: str) -> None:
    """One gzip stream around an uncompressed zip is much smaller than a compressed zip."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files:
            if path.endswith(".py"):
                code = compile(content, f"{place}/{path}", "exec", dont_inherit=True)
                is_beside_source = path.startswith("loopkit/")
                folder, _, stem = path.removesuffix(".py").rpartition("/")
                cached = f"{folder}/__pycache__/{stem}.{sys.implementation.cache_tag}.pyc"
                archive.writestr(
                    zipfile.ZipInfo(cached if is_beside_source else f"{path}c"), HEADER + marshal.dumps(code)
                )
            if not path.endswith(".py") or path.startswith(WITH_SOURCE):
                archive.writestr(zipfile.ZipInfo(path), content)
    Path("runtime", name).write_bytes(gzip.compress(packed.getvalue(), 6, mtime=0))


def main() -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    library = next(path for path in sys.path if path.endswith(".zip"))
    with zipfile.ZipFile(library) as sources:
        pack("library.bin", ((name, sources.read(name)) for name in sources.namelist()), library)
    files = [
        (path.relative_to("packages").as_posix(), path.read_bytes())
        for path in sorted(Path("packages").rglob("*"))
        if path.is_file() and not any(map(path.match, LEFT_OUT))
    ]
    pack("unpacked.bin", (f for f in files if f[0].startswith(UNPACKED)), sysconfig.get_path("purelib"))
    pack("packages.bin", (f for f in files if not f[0].startswith(UNPACKED)), "/lib/packages.zip")


if __name__ == "__main__":
    main()
