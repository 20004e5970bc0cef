"""Small widgets that the app is built from."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from string import Template
from typing import Any

import ipywidgets as widgets
from anywidget import AnyWidget
from IPython.display import display
from traitlets import Unicode

from helpers.core.progress import has_reader
from helpers.core.summary import as_html
from helpers.files import cells

SPARE = Template(Path(__file__).with_name("spare.html").read_text(encoding="utf-8"))
UPLOADS = Path("uploads")
WIDE = {"layout": {"width": "auto", "flex": "1 1 auto"}}


class Uploader(AnyWidget):
    """A button that stores a file beside the notebook, and reports its path or its refusal."""

    _esm = Path(__file__).with_name("uploader.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("app.css").read_text(encoding="utf-8")
    role = Unicode().tag(sync=True)

    def __init__(self, role: str, report: Callable[[str, Exception | None], None]) -> None:
        super().__init__(role=role, layout={"flex": "none"})
        self._report, self._content = report, bytearray()
        self.on_msg(lambda _, message, buffers: self.receive(piece=buffers[0], **message))

    def receive(self, name: str, size: int, start: int, piece: bytes) -> None:
        """Take one piece of a file, and ask for the next."""
        name = Path(name).name
        try:
            cells.check_size(name, size, cells.MAX_BYTES, "bytes")
            self._content[start:] = piece
            if len(self._content) < size:
                return self.send({"next": len(self._content)})
            path = _keep(name, self._content)
        except (OSError, ValueError) as error:
            self._report(f"({name} was not uploaded)", error)
        else:
            self._report(path.as_posix(), None)
        self._content = bytearray()
        return self.send({})


def _keep(name: str, content: bytearray) -> Path:
    """A different file of that name is left as it is."""
    paths = (UPLOADS / (str(copy) if copy > 1 else "") / name for copy in count(1))
    path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return path


def button(text: str, action: Callable[[], Any], **options: Any) -> widgets.Button:
    made = widgets.Button(description=text, **options)
    made.on_click(lambda _: action())
    return made


def heading(text: str) -> widgets.HTML:
    return widgets.HTML(f"<h4>{text}</h4>")


def page(html: str) -> str:
    """HTML in the notebook's own style, in which nothing is taken for a formula."""
    return f'<div class="jp-RenderedHTMLCommon rendered_html tex2jax_ignore">{html}</div>'


def alert(title: str, error: object) -> str:
    return f'<p role="alert"><b>{title}</b> {as_html(str(error))}</p>'


def set_shown(widget: widgets.Widget, is_shown: object) -> None:
    widget.layout.display = None if is_shown else "none"


def bundle(
    box: widgets.Box, inner: AnyWidget, html: str, text: str
) -> tuple[dict[str, Any], dict[str, Any]]:
    """What a notebook is given: the widgets, and a page for a reader with no kernel."""
    if has_reader():
        display({"text/html": SPARE.substitute(html=html)}, raw=True)
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
    data = {"application/vnd.jupyter.widget-view+json": view, "text/html": html, "text/plain": text}
    _, for_colab = inner._repr_mimebundle_() or ({}, {})
    return data, for_colab
