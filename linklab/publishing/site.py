"""The lessons as static pages, for reading without Python."""

from collections.abc import Mapping
from pathlib import Path

from linklab.publishing.pages import write_pages
from linklab.publishing.reading import Lesson


def export(lessons: list[Lesson], frames: Mapping[str, Path], folder: Path) -> Path:
    """Write a page for each lesson. The first is also the index: return that."""
    pages = {
        lesson.name: {
            "lesson": lesson,
            "lessons": lessons,
            "before": lessons[place - 1] if place else None,
            "after": next(iter(lessons[place + 1 :]), None),
        }
        for place, lesson in enumerate(lessons)
    }
    write_pages("lesson.html", pages | {"index": pages[lessons[0].name]}, frames, folder)
    return folder / "index.html"
