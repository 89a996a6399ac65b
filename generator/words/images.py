"""Images that a text holds as data: URIs. Nothing is ever fetched."""

from __future__ import annotations

import re
from base64 import b64decode, b64encode
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, unquote_to_bytes
from xml.etree.ElementTree import ParseError, fromstring, tostring

from boostdrill.answer_keys.errors import InputError

LARGEST_IMAGE = 2_000_000
WIDEST_POINTS, TALLEST_POINTS = 360, 260
_MOST_PIXELS = 25_000_000
_DATA_URI = re.compile(r"data:image/(png|jpeg|svg\+xml)(?:;charset=[\w-]+|;utf8)?(;base64)?,")
_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".svg": "svg+xml"}
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|[/\\]")
_ORIENTATION = 0x0112


class Picture(NamedTuple):
    kind: str
    """png, jpeg or svg."""
    data: bytes
    size: tuple[float, float] = (0, 0)
    """In points, within the largest printed size. An SVG states its own."""

    @property
    def uri(self) -> str:
        return _uri(_TYPES[f".{self.kind}"], self.data)


def _uri(media_type: str, data: bytes) -> str:
    return f"data:image/{media_type};base64,{b64encode(data).decode()}"


@lru_cache(maxsize=32)
def picture(address: str) -> Picture:
    if not (head := _DATA_URI.match(address)):
        raise InputError(
            f"The image {address[:60]!r} is not a PNG, JPEG or SVG that is held in the text, "
            "and nothing is fetched. Save it beside the text, and give its relative path."
        )
    kind, data = head[1].removesuffix("+xml"), unquote_to_bytes(address[head.end() :])
    try:
        data = b64decode(data, validate=True) if head[2] else data
        return _drawing(data) if kind == "svg" else _photograph(kind, data)
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, LookupError, ParseError, RecursionError) as error:
        raise InputError(f"This image is damaged, or is not a {kind.upper()} file.") from error


def _drawing(data: bytes) -> Picture:
    root = fromstring(data)
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        raise ValueError(root.tag)
    for element in root.iter():
        tag = element.tag.rpartition("}")[2]
        for name, value in element.items():
            if name.endswith("href") and tag != "a" and not value.startswith(("#", "data:")):
                raise InputError(f"This SVG needs {value[:60]!r}, and nothing is fetched.")
        if tag == "script" or any(name.startswith("on") for name in element.attrib):
            raise InputError("This SVG holds a script. Save it as a plain SVG or a PNG.")
    is_utf8 = b"\0" not in data and data.decode(errors="ignore").encode() == data
    return Picture("svg", data if is_utf8 else tostring(root))


def _photograph(kind: str, data: bytes) -> Picture:
    from PIL import Image, ImageOps

    too_large = InputError(f"An image has at most {_MOST_PIXELS:,} pixels.")
    try:
        image: Image.Image = Image.open(BytesIO(data), formats=[kind])
    except Image.DecompressionBombError:
        raise too_large from None
    if image.width * image.height > _MOST_PIXELS:
        raise too_large
    image.load()
    dots_per_inch = max(96.0, float(image.info.get("dpi", (0,))[0]))
    if image.getexif().get(_ORIENTATION, 1) != 1:  # Browsers turn a phone's photo; TeX does not.
        image, upright = ImageOps.exif_transpose(image), BytesIO()
        image.save(upright, kind, quality=90)
        data = upright.getvalue()
    scale = min(72 / dots_per_inch, WIDEST_POINTS / image.width, TALLEST_POINTS / image.height)
    return Picture(kind, data, (image.width * scale, image.height * scale))


def embed_images(markdown: str, folder: Path, largest: int = LARGEST_IMAGE) -> str:
    """The text with each image of `folder` inside it. An image has at most `largest` bytes."""
    from boostdrill.generator.words.source import with_targets

    def embedded(address: str, is_image: bool) -> str:
        if not is_image:
            return address
        uri = address if _ELSEWHERE.match(address) else _read(address, folder, largest)
        picture(uri)
        return uri

    return with_targets(markdown, embedded) if "![" in markdown else markdown


def _read(address: str, folder: Path, largest: int) -> str:
    try:
        path = folder / address
        path = path if path.exists() else folder / unquote(address)
        if path.suffix.lower() not in _TYPES:
            raise InputError(f"The image {address} must be a .png, .jpg or .svg file.")
        # A shared text must not be able to copy any picture on this computer into a paper.
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"The image {address} is outside the folder {folder}. Copy it there.")
        if not path.is_file():
            raise InputError(f"There is no image {path}.")
        if (size := path.stat().st_size) > largest:
            raise InputError(f"The image {path} has {size:,} bytes; the limit is {largest:,}.")
        return _uri(_TYPES[path.suffix.lower()], path.read_bytes())
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"The image {address[:60]!r} cannot be read.") from error
