"""Ties the figures that a lesson's prose quotes to the values that its code computes.

A tie is a comment in the Markdown, which no reader sees: `0.74<!--= accuracy -->` for a figure,
`<!--check ica > flat -->` for a claim in words, and `0.5<!--given-->` for what is not a result.
"""

import re
from typing import Any

FIGURE = r"(?<![\w.])[-−]?\d+(?:,\d{3})*(?:\.\d+)?(?:\\?%)?"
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


def verify(prose: str, variables: dict[str, Any]) -> None:
    """Raise if a tied figure or a claim disagrees with the lesson's variables."""
    faults = [
        f"The text says {figure}, but {expression.strip()} is {computed}."
        for figure, _, expression in TIE.findall(prose)
        if (computed := written_like(figure, eval(f"({expression})", variables))) != figure
    ]
    claims = [claim for claim in CLAIM.findall(prose) if not eval(f"({claim})", variables)]
    faults += [f"The text claims that {claim.strip()}, which is false." for claim in claims]
    if faults:
        raise AssertionError("\n".join(faults))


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
    return [x for x in re.findall(FIGURE, prose) if not re.fullmatch(r"[-−]?(0?\d|1[012])", x)]
