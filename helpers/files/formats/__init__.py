"""Graph file formats, each told by its opening or else by its extension."""

import re

from helpers.core.tables.parts import Parts
from helpers.files.formats.numbered import matrix_market, pajek
from helpers.files.formats.tagged import gexf, gml, graphml, node_link
from helpers.files.formats.ucinet import ucinet

FORMATS = [
    (graphml, r"(?s)<.*<graphml\b|<graphml\b", [".graphml"]),
    (gexf, r"(?s)<.*<gexf\b|<gexf\b", [".gexf"]),
    (pajek, r"(?i)(%.*\n\s*+)*+\*(vertices|network)\b", [".net", ".paj", ".pajek"]),
    (matrix_market, r"(?i)%+MatrixMarket", [".mtx"]),
    (gml, r"((Creator|Version) .*\n\s*+)*+graph\s*\[", [".gml"]),
    (ucinet, r"(?i)dl[\s,]+(n[rcm]?\s*=|n\s+\d|format\b)", [".dl"]),
    (node_link, r'\{\s*"', [".json", ".cyjs"]),
]


def read_format(text: str, extension: str, name: str) -> Parts | None:
    """Read text in the format that its opening or its extension names; None if it is a table."""
    readers = [read for read, start, _ in FORMATS if re.match(start, text[:2000].lstrip())]
    readers += [read for read, _, extensions in FORMATS if extension in extensions]
    try:
        return readers[0](text) if readers else None
    except Exception as error:  # the libraries fail in many ways on a damaged file
        cause = str(error).rstrip(".")
        if isinstance(error, LookupError | TypeError | AttributeError | RecursionError):
            cause = f"a part is missing or out of place ({cause[:80]})"
        raise ValueError(
            f"{name} cannot be read: {cause}. Export it again, or save its links as a CSV table."
        ) from error
