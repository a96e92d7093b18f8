"""Runs in Pyodide during a build. Packs the standard library and `packages/` into `runtime/`."""

import gzip
import io
import marshal
import re
import sys
import sysconfig
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

File = tuple[str, bytes]

HEADER = MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)  # PEP 552: never compared with the source
# The SDK's lines show in tracebacks, and anyio reads its own.
WITH_SOURCE = re.compile(r"anthropic/(?!types/|resources/beta/)|anyio/|loopkit/")
# These are used as real files, so python.mjs unpacks them. The rest is imported from its archive.
UNPACKED = ("jiter/", "loopkit/", "pydantic_core/")
LEFT_OUT = ("*.pyc", "*.pyi", "*.c", "*-linux-*.so", "*.dist-info/RECORD", "*/tests/*", "bin/*")


def compiled(files: Iterable[File], place: str) -> Iterator[File]:
    for path, content in files:
        if path.endswith(".py"):
            code = compile(content, f"{place}/{path}", "exec", dont_inherit=True)
            is_unpacked_with_source = path.startswith("loopkit/")
            yield (
                cache_from_source(path) if is_unpacked_with_source else f"{path}c",
                HEADER + marshal.dumps(code),
            )
        if not path.endswith(".py") or WITH_SOURCE.match(path):
            yield path, content


def zipped(files: Iterable[File], compression: int = zipfile.ZIP_STORED) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files:
            archive.writestr(zipfile.ZipInfo(path), content, compression)
    return packed.getvalue()


def main() -> None:
    warnings.simplefilter("ignore", SyntaxWarning)
    library = next(path for path in sys.path if path.endswith(".zip"))
    with zipfile.ZipFile(library) as sources:
        modules = compiled(((name, sources.read(name)) for name in sources.namelist()), library)
        Path("runtime", "python_stdlib.zip").write_bytes(zipped(modules, zipfile.ZIP_DEFLATED))
    files = [
        (path.relative_to("packages").as_posix(), path.read_bytes())
        for path in sorted(Path("packages").rglob("*"))
        if path.is_file() and not any(map(path.match, LEFT_OUT))
    ]
    for name, is_unpacked, place in [
        ("unpacked.bin", True, sysconfig.get_path("purelib")),
        ("packages.bin", False, "/lib/packages.zip"),
    ]:
        own = compiled((file for file in files if file[0].startswith(UNPACKED) == is_unpacked), place)
        # For many small files, one gzip stream around the zip is much smaller than a compressed zip.
        Path("runtime", name).write_bytes(gzip.compress(zipped(own), 6, mtime=0))


if __name__ == "__main__":
    main()
