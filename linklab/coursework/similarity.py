"""Signs that a submission was copied, from the published source or from a classmate.

Work is compared as sets of short runs of tokens. Comments, layout and the names of variables are
left out, so changing those hides nothing.
"""

import builtins
import keyword
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations

from linklab.coursework.assignment import MARKER, Assignment
from linklab.coursework.submission import Submission, Written

RUN = {"code": 8, "text": 5}  # tokens in a run
# Fewer shared runs than this could be chance: it is about a dozen lines of code, or sixty words.
MIN_SHARED = {"code": 160, "text": 60}
MIN_SHARE = 0.8
MIN_HIDDEN_LINES = 3

TOKEN = re.compile(r"""#.*|"{3}[\s\S]*?"{3}|"[^"\n]*"|'[^'\n]*'|\.?[^\W\d]\w*|\d+|\S""")
LANGUAGE = {*keyword.kwlist, *dir(builtins)}

Prints = dict[str, set[int]]  # by kind, the runs in somebody's work


def _runs(kind: str, texts: Iterable[str]) -> set[int]:
    runs = set()
    for text in texts:
        tokens = list(_code_tokens(text)) if kind == "code" else re.findall(r"\w+", text.casefold())
        shifted = (tokens[start:] for start in range(RUN[kind]))
        runs |= set(map(hash, zip(*shifted, strict=False)))
    return runs


def _code_tokens(code: str) -> Iterator[str]:
    for token in TOKEN.findall(code):
        if not token.startswith(("#", '"""')):
            is_variable = token.isidentifier() and token not in LANGUAGE
            yield "name" if is_variable else token.replace("'", '"')


def _match(kind: str, ours: Prints, theirs: Prints) -> bool:
    """Whether nearly all of the shorter work is in the longer, so that padding hides nothing."""
    first, second = ours.get(kind, set()), theirs.get(kind, set())
    return len(first & second) >= max(MIN_SHARED[kind], MIN_SHARE * min(len(first), len(second)))


@dataclass
class Original:
    """The source, as something that could be copied."""

    assignment: Assignment

    def __post_init__(self) -> None:
        cells = self.assignment.cells
        self.handed_out = {kind: _runs(kind, (cell.public for cell in cells)) for kind in RUN}
        solutions = [cell.source for cell in cells if self.assignment.tests(cell.name)]
        models = [re.split("END MARK ?SCHEME", cell.source)[-1] for cell in self.assignment.written]
        self.prints = self._prints(solutions, models)
        public = _lines(cell.public for cell in cells) | _lines(solutions)
        self.hidden = _lines(c.source for c in cells if c.kind in ("test", "given")) - public
        self.whole_tests = {
            frozenset(_lines([cell.source], 0))
            for cell in cells
            if cell.kind == "test" and _lines([cell.source], 0) - _lines([cell.public], 0)
        }

    def prints_of(self, work: Submission) -> Prints:
        figures = {cell.text for cells in work.code.values() for cell in cells}
        code = {step.cell.text for step in work.steps if step.cell} - figures
        return self._prints(code, work.answers.values())

    def _prints(self, code: Iterable[str], text: Iterable[str]) -> Prints:
        work = {"code": code, "text": text}
        return {kind: _runs(kind, work[kind]) - self.handed_out[kind] for kind in RUN}

    def concerns(self, cells: list[Written], prints: Prints) -> list[str]:
        """What a notebook has from the source that no handout has."""
        found = []
        if any(MARKER.search(cell.text) for cell in cells):
            found.append("it has the source's solution or test markers")
        code = [cell.text for cell in cells if cell.type == "code"]
        has_test = any(frozenset(_lines([text], 0)) in self.whole_tests for text in code)
        if has_test or len(self.hidden & _lines(code)) >= max(
            MIN_HIDDEN_LINES, len(self.hidden) / 4
        ):
            found.append("it has hidden tests")
        kinds = [kind for kind in RUN if _match(kind, prints, self.prints)]
        return found + [f"nearly all its {kind} matches the published answers" for kind in kinds]

    def classmates(self, prints: dict[str, Prints]) -> dict[str, list[str]]:
        """Concerns for students whose work matches another's, and not simply the source."""
        found: dict[str, list[str]] = {}
        for kind in RUN:
            own = [id for id in prints if not _match(kind, prints[id], self.prints)]
            twins: dict[str, list[str]] = {}
            for first, second in combinations(own, 2):
                if _match(kind, prints[first], prints[second]):
                    twins.setdefault(first, []).append(second)
                    twins.setdefault(second, []).append(first)
            for id, others in twins.items():
                concern = f"nearly all its {kind} matches that of {', '.join(sorted(others))}"
                found.setdefault(id, []).append(concern)
        return found


def _lines(texts: Iterable[str], longer_than: int = 30) -> set[str]:
    """The lines of code, by default only those too long to coincide."""
    lines = (line.strip() for text in texts for line in text.splitlines())
    return {line for line in lines if len(line) > longer_than and not line.startswith("#")}
