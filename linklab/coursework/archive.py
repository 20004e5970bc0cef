"""Each student's submission, kept in the grading folder so that no later batch need repeat it."""

import json
import re
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from linklab.coursework.assignment import Assignment
from linklab.coursework.matching import Claim, Stray
from linklab.coursework.personal import id_key
from linklab.coursework.submission import answers_assignment, read_cells
from linklab.coursework.tables import write_file

MAX_DATA_FILES = 20
ZIP_PRECISION = 2  # seconds


@dataclass
class Received:
    """What counts as a student's submission."""

    digest: str = ""  # of the notebook; empty if they handed in none that can be graded
    name: str = ""
    number: int = 0
    modified: float = 0
    is_by_other: bool = False  # whether another id is typed in it
    batch: str = ""
    notes: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    seen: list[str] = field(default_factory=list)  # digests of every notebook so far
    data: dict[str, list] = field(default_factory=dict)  # each file's digest, number and time


@dataclass(frozen=True)
class Archive:
    folder: Path
    assignment: Assignment

    def load(self, student: str) -> Received | None:
        path = self.path(student, "current.json")
        return Received(**json.loads(path.read_bytes())) if path.exists() else None

    def path(self, student: str, name: str) -> Path:
        return self.folder / "submissions" / id_key(student) / name

    def receive(self, student: str, claims: list[Claim], batch: str) -> None:
        """Keep a batch's files of one student, and decide whether they replace the earlier ones."""
        earlier = self.load(student) or Received()
        offer = replace(self._choose(student, claims), batch=batch)
        if not offer.digest and earlier.digest and self.assignment.takes_files:
            offer.concerns = [each for each in offer.concerns if not each.startswith("wrong file")]
        kept = _prefer(offer, earlier) if earlier.digest else offer
        kept.seen = sorted({*earlier.seen, offer.digest} - {""})
        kept.data = self._keep_data(student, claims, earlier.data)
        write_file(self.path(student, "current.json"), json.dumps(asdict(kept)))

    def _choose(self, student: str, claims: list[Claim]) -> Received:
        """The latest notebook of this assignment, preferring one with the student's own id."""
        usable: list[Claim] = []
        concerns = []
        for claim in (claim for claim in claims if claim.upload.is_notebook):
            if problem := claim.upload.contents.problem:
                if ".ipynb" in claim.name.lower() and not usable:
                    concerns.append(f"unreadable: {claim.name}: {problem}")
            elif answers_assignment(read_cells(claim.upload.read()), self.assignment):
                usable.append(claim)
        if not usable:
            names = ", ".join(claim.name for claim in claims[:5])
            wrong = f"wrong file: no notebook of this assignment among {names}"
            return Received(concerns=concerns or [wrong])
        own = [each for each in usable if id_key(each.upload.contents.id) in ("", id_key(student))]
        chosen = (own or usable)[0]
        if chosen is not usable[0]:
            concerns.append(f"a later file, {usable[0].name}, has another id and was not graded")
        notes = ["late"] if chosen.is_late else []
        if sum(".ipynb" in claim.name for claim in claims) > 1:
            notes.append(f"several files: graded {chosen.name}")
        elif not chosen.name.endswith(f"{self.assignment.name}.ipynb"):
            notes.append(f"renamed file: {chosen.name}")
        upload = chosen.upload
        write_file(self.path(student, f"{upload.contents.digest}.ipynb"), upload.read())
        stamp = chosen.number, upload.modified
        return Received(upload.contents.digest, chosen.name, *stamp, not own, "", notes, concerns)

    def _keep_data(self, student: str, claims: list[Claim], earlier: dict) -> dict[str, list]:
        """The latest data file of each name, where the assignment takes any."""
        data = dict(earlier)
        files = [claim for claim in claims if ".ipynb" not in claim.name.lower()]
        for claim in files[:MAX_DATA_FILES] if self.assignment.takes_files else []:
            try:
                write_file(self.path(student, claim.upload.contents.digest), claim.upload.read())
            except ValueError:  # too large or damaged, and the notebook will say that it is missing
                continue
            entry = [claim.upload.contents.digest, claim.number, claim.upload.modified]
            # Canvas adds -1 to a name that it has seen before.
            plain = re.sub(r"-\d+(?=\.)", "", claim.name) if claim.number else claim.name
            for name in {claim.name, plain, claim.name.removeprefix(f"{student}_")}:
                is_safe = re.fullmatch(r'[^.\x00-\x1f<>:"|?*][^\x00-\x1f<>:"|?*]{0,60}', name)
                if is_safe and entry[1:] >= data.get(name, entry)[1:]:
                    data[name] = entry
        return data

    def strays(self, found: list[Stray], claimed: set[str], batch: str) -> list[dict]:
        """Every batch's unplaced files. One is forgotten once placed, or gone from its batch."""
        path = self.folder / "unmatched.json"
        earlier = json.loads(path.read_bytes()) if path.exists() else []
        placed = claimed | {
            digest
            for current in self.folder.glob("submissions/*/current.json")
            for digest in json.loads(current.read_bytes())["seen"]
        }
        listed = [
            each for each in earlier if each["batch"] != batch and each["digest"] not in placed
        ]
        for upload, why, suspects in found:
            digest = upload.contents.digest
            entry = {"file": str(upload.path), "why": why, "digest": digest, "batch": batch}
            listed = [
                each for each in listed if (each["file"], each["digest"]) != (entry["file"], digest)
            ]
            listed.append(entry | {"suspects": [] if digest in placed else suspects})
        listed.sort(key=lambda each: each["file"])
        write_file(path, json.dumps(listed))
        return listed


def _prefer(offer: Received, earlier: Received) -> Received:
    """The later of two submissions. Where that is in doubt the earlier stays, for review."""
    if offer.digest == earlier.digest:
        concerns = earlier.concerns if offer.batch != earlier.batch else offer.concerns
        return replace(earlier, number=max(offer.number, earlier.number), concerns=concerns)
    if not offer.digest:
        doubts = offer.concerns
    elif offer.is_by_other and not earlier.is_by_other:
        doubts = [f"another file, {offer.name}, has another id and was not graded"]
    elif offer.number and earlier.number:
        return offer if offer.number >= earlier.number else earlier
    elif offer.digest not in earlier.seen:
        if offer.modified >= earlier.modified - ZIP_PRECISION:
            return offer
        doubts = [f"another version, {offer.name}, came later with an older date: not graded"]
    elif offer.batch == earlier.batch:  # the instructor has taken the other away
        return offer
    elif offer.modified > earlier.modified:
        doubts = [f"an earlier version, {offer.name}, came again with a newer date: not graded"]
    else:
        doubts = []
    return replace(earlier, concerns=list(dict.fromkeys([*earlier.concerns, *doubts])))
