"""Making a figure fit to send: upright, opaque, 8-bit PNG or JPEG within the size limit."""

import io
import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PIL import ExifTags, ImageOps, ImageSequence, UnidentifiedImageError
from PIL import Image as Pillow

from pytest_physics.catalog.figures import read_figure
from pytest_physics.core.errors import SampleError
from pytest_physics.core.values import Figure, Image, Request

MAX_PIXELS = 64_000_000
MAX_SIDE = 8000
MAX_PAGES = 50
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
_MIME = {"PNG": "image/png", "JPEG": "image/jpeg"}
DAMAGE = (OSError, SyntaxError, ValueError, EOFError, IndexError, TypeError, struct.error)


class Measures(NamedTuple):
    format: str
    mode: str
    width: int
    height: int
    size: int  # bytes


def render(request: Request, max_bytes: int) -> list[Image]:
    """The images that go with a request. `max_bytes` bounds each one's base64."""
    if request.drawn_text is None:
        return [prepare_figure(figure, max_bytes) for figure in request.figures]
    from pytest_physics.catalog.compose import compose

    figures = [prepare_figure(figure, math.inf).data for figure in request.figures]
    return [prepare(compose(request.drawn_text, figures), max_bytes)]


def prepare_figure(figure: Figure, max_bytes: float) -> Image:
    with _naming(figure.name):
        return prepare(read_figure(figure.path), max_bytes)


def measure(name: str, data: bytes) -> Measures:
    """Also finds damage, as cheaply as the format allows: PNG by its checksums, JPEG at an eighth of its size."""
    with _naming(name):
        opened = _open(data)
        measures = Measures(opened.format or "", opened.mode, *opened.size, len(data))
        if opened.format == "PNG":
            opened.verify()
        else:
            opened.draft(None, (1, 1))
            opened.load()
    return measures


def later_pages(name: str, tiff: bytes) -> list[bytes]:
    """Each page after the first, as PNG. A page that is marked as a smaller copy of another is left out."""
    pages: list[bytes] = []
    with _naming(name):
        for page in ImageSequence.Iterator(_open(tiff)):
            if page.tell() >= MAX_PAGES:
                raise SampleError(f"figure {name} has more than {MAX_PAGES} pages")
            if page.width * page.height > MAX_PIXELS:
                raise Pillow.DecompressionBombError
            if page.tell() and not page.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1:
                pages.append(_encoded(plain_pixels(page.copy())[0], "PNG", []).data)
    return pages


def prepare(data: bytes, max_bytes: float) -> Image:
    opened = _open(data)
    kind = "JPEG" if opened.format == "MPO" else opened.format or ""
    image = Image(data, _MIME.get(kind, ""))
    fits = image.base64_size <= max_bytes and max(opened.size) <= MAX_SIDE
    is_plain_png = kind == "PNG" and opened.mode in ("RGB", "L") and not opened.has_transparency_data
    # A plain PNG is checked by its checksums, which costs a hundredth of decoding it.
    if is_plain_png and fits and b"eXIf" not in data:
        opened.verify()
        return image

    pixels, changes = plain_pixels(opened)
    if kind not in _MIME:
        changes.append(f"converted from {kind}")
    if changes:
        image = _encoded(pixels, "JPEG" if kind == "JPEG" else "PNG", changes)
    if image.base64_size <= max_bytes and max(pixels.size) <= MAX_SIDE:
        return image
    return _shrunk(pixels, max_bytes, changes, image.base64_size)


def _open(data: bytes) -> Pillow.Image:
    opened = Pillow.open(io.BytesIO(data), formats=_FORMATS)
    if opened.width * opened.height > MAX_PIXELS:
        raise Pillow.DecompressionBombError
    return opened


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError:
        raise SampleError(f"figure {name} is not a PNG, JPEG, GIF, BMP, WebP or TIFF image") from None
    except (Pillow.DecompressionBombError, Pillow.DecompressionBombWarning):
        raise SampleError(f"figure {name} has more than {MAX_PIXELS // 1_000_000} million pixels") from None
    except DAMAGE as error:
        raise SampleError(f"figure {name} is damaged: {error}") from None


def plain_pixels(image: Pillow.Image) -> tuple[Pillow.Image, list[str]]:
    image.load()
    changes = []
    if image.getexif().get(ExifTags.Base.Orientation, 1) in range(2, 9):
        ImageOps.exif_transpose(image, in_place=True)
        changes.append("turned upright")
    if image.mode not in ("RGB", "RGBA", "L"):
        changes.append(f"converted from mode {image.mode}")
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips all above 255 to white.
        wide = image.convert("F")
        scale = 255 / (wide.getextrema()[1] or 1)  # type: ignore[operator]
        return wide.point(lambda value: value * scale).convert("L"), changes
    if image.has_transparency_data:
        image = image.convert("RGBA")
        if image.getchannel("A").getextrema()[0] != 255:
            image = Pillow.alpha_composite(Pillow.new("RGBA", image.size, "white"), image)
            changes.append("laid on white")
    return image if image.mode == "L" else image.convert("RGB"), changes


def _shrunk(pixels: Pillow.Image, max_bytes: float, changes: list[str], size_before: int) -> Image:
    scale = min(1.0, MAX_SIDE / max(pixels.size))
    while max(pixels.size) * scale >= 16:
        size = max(1, round(pixels.width * scale)), max(1, round(pixels.height * scale))
        note = f"shrunk from {pixels.width}x{pixels.height} ({size_before:,} bytes as base64) to {size[0]}x{size[1]}"
        image = _encoded(pixels.resize(size, Pillow.Resampling.LANCZOS), "JPEG", [*changes, f"{note} JPEG"])
        if image.base64_size <= max_bytes:
            return Image(image.data, image.mime, image.changes, shrunk=True)
        scale *= min(0.9, math.sqrt(max_bytes / image.base64_size))
    raise SampleError(f"a figure cannot be shrunk to --max-image-bytes={max_bytes}")


def _encoded(pixels: Pillow.Image, kind: str, changes: list[str]) -> Image:
    buffer = io.BytesIO()
    pixels.info.clear()  # a colour profile or a transparent colour would describe the old pixels
    pixels.save(buffer, kind, **({"quality": 92} if kind == "JPEG" else {"compress_level": 3}))
    return Image(buffer.getvalue(), _MIME[kind], tuple(changes))
