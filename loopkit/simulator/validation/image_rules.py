"""The API's rules about images. Only an image's header is read."""

import struct
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress

from loopkit.simulator.validation.merged_request import MergedRequest, Violation

OPENINGS = {"iVBO": "png", "/9j/": "jpeg", "R0lG": "gif", "UklG": "webp", "JVBE": "pdf"}
MAX_BASE64_BYTES, MAX_PIXELS = 10 * 1024 * 1024, 8000
MANY_IMAGES, MAX_PIXELS_OF_MANY = 20, 2000


def bad_image(merged: MergedRequest) -> Iterator[Violation]:
    for turn, position, inner, image in merged.images:
        if "data" in image["source"] and (problem := _problem(image["source"], len(merged.images))):
            yield merged.at_block(turn, position, f"{inner}.image.source.base64{problem}")


def _problem(source: dict[str, str], images: int) -> str | None:
    text, kind = source["data"], OPENINGS.get(source["data"][:4])
    if not text:
        return ": image cannot be empty"
    if len(text) > MAX_BASE64_BYTES:
        return f": image exceeds 10 MB maximum: {len(text)} bytes > {MAX_BASE64_BYTES} bytes"
    try:
        data = b64decode(text, validate=True)
    except ValueError:
        return ": invalid base64 data"
    if kind and source["media_type"] != f"image/{kind}":
        return f".data: Image does not match the provided media type {source['media_type']}"
    too_large = ".data: At least one of the image dimensions exceed max allowed size"
    with suppress(struct.error):  # The header is incomplete.
        if (longest := max(_dimensions(kind, data))) > MAX_PIXELS:
            return f"{too_large}: {MAX_PIXELS} pixels"
        if images > MANY_IMAGES and longest > MAX_PIXELS_OF_MANY:
            return f"{too_large} for many-image requests: {MAX_PIXELS_OF_MANY} pixels"
    return None


def _dimensions(kind: str | None, data: bytes) -> tuple[int, ...]:
    if kind == "jpeg":
        at = 2
        while (segment := struct.unpack_from(">HH", data, at))[0] not in (0xFFC0, 0xFFC1, 0xFFC2):
            at += 2 + segment[1]
        return struct.unpack_from(">HH", data, at + 5)
    if kind == "webp":  # Each of its three encodings packs the two numbers differently.
        start, step, bits = {b"VP8X": (24, 24, 24), b"VP8L": (21, 14, 14)}.get(data[12:16], (26, 16, 14))
        packed = int.from_bytes(data[start : start + 6], "little")
        return tuple((packed >> shift) % 2**bits + (step == bits) for shift in (0, step))
    return struct.unpack_from({"png": ">16xII", "gif": "<6xHH"}[kind], data) if kind else (0,)
