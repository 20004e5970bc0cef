"""From a student's id to their own graphs and numbers."""

import hashlib
import unicodedata


def id_key(student_id: object) -> str:
    """An id without what typing and spreadsheets change: case, outer spaces and leading zeros.

    >>> id_key(" S001 "), id_key("00420"), id_key(420)
    ('s001', '420', '420')
    """
    key = unicodedata.normalize("NFKC", str(student_id)).strip().casefold()
    return (key.lstrip("0") or "0") if key.isdecimal() else key


def seed_for(student_id: object, assignment: str) -> int:
    """The student's seed for an assignment: the same on every machine and in every release.

    >>> seed_for("s001", "links")
    601763961
    """
    if not id_key(student_id):
        raise ValueError(
            'Type your id between the quotes in the cell above, as in student_id = "s001", '
            "then run both cells again."
        )
    digest = hashlib.sha256(f"{assignment}/{id_key(student_id)}".encode()).digest()
    return int.from_bytes(digest[:4]) // 4  # leaves room to count upwards within 32 bits
