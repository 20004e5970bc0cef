"""Ties the figures that a lesson's prose quotes to the values that its code computes.

A tie is a comment in the Markdown, which no reader sees: `0.74<!--= accuracy -->` for a figure,
`<!--check ica > flat -->` for a claim in words, and `0.5<!--given-->` for what is not a result.
`<!--try f(x) -->` is code that the text invites in words, and `<!--try-->` follows code it shows.
"""

import dis
import re
import sys
from collections.abc import Collection
from decimal import Decimal
from types import CodeType
from typing import Any

from helpers.data.downloads import DatasetUnavailable

NO_DOWNLOAD = "This needs a data set that is not in the cache."
FIGURE = r"(?<![\w.])[-−]?\d+(?:,\d{3})*(?:\.\d+)?(?:\\?%)?"
SIGNED = rf"\+?{FIGURE}"
SMALL_COUNT = r"[-−]?(0?\d|1[012])"
TIE = re.compile(rf"({FIGURE})([$*]*)<!--=(.+?)-->", re.S)
CLAIM = re.compile(r"<!--check (.+?)-->", re.S)
NOT_RESULTS = [
    r"```.*?```|`[^`]*`|\]\([^)]*\)|^#[^\n]*|^\d+\. ",  # code, addresses, headings, list numbers
    r"<!--given table-->.*?(?:\n\n(?!\|)|\Z)",
    rf"{FIGURE}[$*]*<!--(?:=|given).*?-->|<!--.*?-->|</?\w[^<>\n]*>",
    r"(?:§|\b(?:[Ll]esson|[Ss]ection|Table|Figure|Exercise|Python)s? )[\d.]+",
    r"\b(?:19|20)\d\ds?\b|\d+(?:–\d+)? minutes|\b95% (?:confidence )?interval",
]


def written_like(figure: str, value: float) -> str:
    """The value, to the figure's number of digits and in its style.

    >>> written_like("0.0%", 0.7412), written_like("0,000", 2708), written_like("0.00", -0.5)
    ('74.1%', '2,708', '−0.50')
    """
    number = figure.rstrip("\\%")
    unit = figure[len(number) :]
    style = f"z{',' if ',' in number else ''}.{len(number.partition('.')[2])}f"
    text = f"{float(value) * (100 if unit else 1):{style}}{unit}"
    return text if figure.startswith("-") else text.replace("-", "−")


def agree(stored: str, fresh: str) -> bool:
    """Whether two texts are the same, but for spacing and for one in the last digit of a figure.

    Another machine's rounding can do that much. Whole numbers up to twelve must be exact.

    >>> agree("ICA 0.80, 74%", "ICA  0.79, 75%"), agree("0.80", "0.78"), agree("0 leak", "1 leak")
    (True, False, False)
    """
    words = ["".join(re.sub(SIGNED, "#", text).split()) for text in (stored, fresh)]
    figures = zip(re.findall(SIGNED, stored), re.findall(SIGNED, fresh), strict=False)
    return words[0] == words[1] and all(_is_near(*pair) for pair in figures)


def _is_near(*figures: str) -> bool:
    first, second = (Decimal(re.sub(r"[,\\%]", "", x).replace("−", "-")) for x in figures)
    if all(re.fullmatch(SMALL_COUNT, figure) for figure in figures):
        return first == second
    digits = max(len(str(number).partition(".")[2]) for number in (first, second))
    return abs(first - second) <= Decimal(10) ** -digits


def verify(
    prose: str, variables: dict[str, Any], unsound: Collection[str] = (), exact: bool = False
) -> None:
    """Raise if a tied figure or a claim disagrees with the lesson's variables.

    Ties that read an `unsound` variable, one that lacks a download, are left out.
    """
    ties = [(figure, code) for figure, _, code in TIE.findall(prose)]
    faults = []
    for figure, code in ties + [("", claim) for claim in CLAIM.findall(prose)]:
        code = code.strip()
        if names(f"({code})")[0] & set(unsound):
            print(NO_DOWNLOAD, file=sys.stderr)
            continue
        try:
            value = eval(f"({code})", variables)
        except DatasetUnavailable:
            continue
        except Exception as error:
            faults.append(f"The tie {code} raises {error!r}.")
            continue
        if not figure and not value:
            faults.append(f"The text claims that {code}, which is false.")
        elif figure:
            computed = written_like(figure, value)
            if computed != figure and (exact or not agree(figure, computed)):
                faults.append(f"The text says {figure}, but {code} is {computed}.")
    if faults:
        raise AssertionError("\n".join(faults))


def names(code: str | CodeType) -> tuple[set[str], set[str]]:
    """The variables that some code takes from earlier cells, and those that it sets.

    >>> names("sizes = [g.n_nodes for g in graphs]; sizes")
    ({'graphs'}, {'sizes'})
    """
    taken: set[str] = set()
    given: set[str] = set()
    compiled = compile(code, "<cell>", "exec") if isinstance(code, str) else code
    for step in dis.get_instructions(compiled):
        if step.opname == "STORE_NAME":
            given.add(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            taken |= {step.argval} - given
        elif isinstance(step.argval, CodeType):
            taken |= names(step.argval)[0] - given
    return taken, given


def invitations(prose: str) -> list[str]:
    """The code that a text invites its reader to run.

    >>> invitations("Try `VoteExplorer(rule=mine)`, `f(1)`<!--try--> or `g(x)`.<!--try g(2) -->")
    ['VoteExplorer(rule=mine)', 'f(1)', 'g(2)']
    """
    found = re.findall(r"<!--try (.+?)-->|<!--.*?-->|`([^`]+)`(<!--try-->)?", prose, re.S)
    return [
        hidden.strip() or " ".join(shown.split())
        for hidden, shown, marked in found
        if hidden or marked or re.match(r"\w+Explorer\(", shown)
    ]


def untied(prose: str) -> list[str]:
    """The decimals, percentages and whole numbers above twelve that have no tie.

    >>> untied("Of 3 classes, ICA gets 0.74<!--= ica --> and flat 58%, so $h = 0.8$.")
    ['58%', '0.8']
    """
    prose = prose.partition("## Further reading")[0]
    for pattern in NOT_RESULTS:
        # A formula's closing dollar may be inside the match, and is needed below.
        prose = re.sub(pattern, lambda m: " " + "$" * ("$<!--" in m[0]), prose, flags=re.S | re.M)
    # In a formula, only a decimal at the very end is a result.
    prose = re.sub(r"(\$\$?)[^$]+?(?:(?:=|approx) *(-?\d+\.\d+))?\s*\1", r" \2 ", prose)
    return [x for x in re.findall(FIGURE, prose) if not re.fullmatch(SMALL_COUNT, x)]
