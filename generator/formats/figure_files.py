"""A sheet's figures, drawn in one batch: inside the document, or in a folder beside it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal
from zlib import crc32

from boostdrill.generator.figures import Figure
from boostdrill.generator.formats.pages import QuestionView
from boostdrill.generator.words.images import Picture


def _images(
    figures: Sequence[Figure], kind: Literal["png", "svg", "pdf"], large: bool
) -> list[bytes]:
    if not figures:
        return []
    from boostdrill.generator.formats.figure_images import images

    return images(figures, kind, large)


def svg_figures(views: Sequence[QuestionView], large: bool) -> Callable[[Figure], bytes]:
    """Draws the views' figures in one batch, and gives each one's SVG."""
    figures = [figure for view in views for figure in (*view.figures, *view.solution_figures)]
    drawings = dict(zip(map(id, figures), _images(figures, "svg", large), strict=True))
    return lambda figure: drawings[id(figure)]


class FigureFiles:
    """Gives each figure a path in a folder beside a document, and then draws them in one batch."""

    def __init__(self, document: Path, kind: Literal["png", "pdf"], large: bool) -> None:
        # TeX and Markdown links both stumble over spaces and punctuation in a path.
        stem = document.stem.replace(".solutions", "-solutions")
        safe = re.sub("[^A-Za-z0-9_-]", "-", stem)
        if safe != stem:  # Two documents must never share their figures.
            safe += f"-{crc32(os.fsencode(stem)):08x}"
        self._folder = document.with_name(f"{safe}-figures")
        self._kind, self._large = kind, large
        self._figures: dict[Path, Figure] = {}
        self._pictures: dict[Picture, Path] = {}

    def __call__(self, figure: Figure) -> str:
        name = f"{len(self._figures) + 1}.{self._kind}"
        self._figures[self._folder / name] = figure
        return f"{self._folder.name}/{name}"

    def picture(self, picture: Picture) -> str:
        """The path for an image that a text holds."""
        name = f"image-{len(self._pictures) + 1}.{picture.kind}"
        return f"{self._folder.name}/{self._pictures.setdefault(picture, self._folder / name).name}"

    @property
    def files(self) -> dict[Path, bytes]:
        drawings = _images(list(self._figures.values()), self._kind, self._large)
        held = {path: picture.data for picture, path in self._pictures.items()}
        return dict(zip(self._figures, drawings, strict=True)) | held
