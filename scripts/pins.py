"""Write constraints.txt: versions that have wheels on each supported platform and Python.

python -m scripts.pins              keep the present pins where they will do
python -m scripts.pins --upgrade    take the newest versions
"""

import argparse
import os
import subprocess
import sys
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
CONSTRAINTS = ROOT / "constraints.txt"
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
PLATFORMS = {
    "x86_64-manylinux_2_28": 'sys_platform == "linux"',
    "x86_64-pc-windows-msvc": 'sys_platform == "win32"',
    "aarch64-apple-darwin": 'sys_platform == "darwin" and platform_machine == "arm64"',
    "x86_64-apple-darwin": 'sys_platform == "darwin" and platform_machine == "x86_64"',
}
OLDEST_MACOS = "13.0"


def resolve(python: str, platform: str, *options: str | Path, prefer: str = "") -> dict[str, str]:
    """The version of each package that the project needs there, from wheels alone."""
    with TemporaryDirectory() as scratch:
        pins = Path(scratch, "pins.txt")
        pins.write_text(prefer, encoding="utf-8")
        command = [sys.executable, "-m", "uv", "pip", "compile", ROOT / "pyproject.toml", *options]
        command += ["--python-version", python, "--python-platform", platform, "-o", pins]
        command += ["--only-binary", ":all:", "--no-annotate", "--no-header", "--quiet"]
        environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
        subprocess.run(command, check=True, env=environment)
        return dict(line.split("==") for line in pins.read_text(encoding="utf-8").split())


def pin_everywhere(prefer: str) -> list[str]:
    """Lines of constraints. Each target takes the first's versions, unless they lack a wheel."""
    first: dict[str, str] = {}
    found = {}
    for python in PYTHONS:
        for platform in PLATFORMS:
            shared = "".join(f"{name}=={version}\n" for name, version in first.items())
            found[python, platform] = resolve(
                python, platform, "--all-extras", prefer=shared or prefer
            )
            first = found[python, platform] | first
    lines = []
    for name, usual in sorted(first.items()):
        platforms = defaultdict(list)
        for platform, marker in PLATFORMS.items():
            versions = tuple(found[python, platform].get(name, usual) for python in PYTHONS)
            platforms[versions].append(marker)
        for versions, markers in platforms.items():
            where = [f"({' or '.join(markers)})"] if len(platforms) > 1 else []
            for version, when in _ranges(versions):
                lines.append(f"{name}=={version} ; {' and '.join(when + where)}".rstrip("; "))
    return lines


def _ranges(versions: tuple[str, ...]) -> list[tuple[str, list[str]]]:
    """Each run of Pythons that share a version, as markers."""
    ranges = []
    for version, run in groupby(range(len(PYTHONS)), key=lambda i: versions[i]):
        places = list(run)
        start, end = places[0], places[-1] + 1
        markers = [f'python_version >= "{PYTHONS[start]}"'] if start else []
        markers += [f'python_version < "{PYTHONS[end]}"'] if end < len(PYTHONS) else []
        ranges.append((version, markers))
    return ranges


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write constraints.txt.")
    parser.add_argument("--upgrade", action="store_true", help="take the newest versions")
    present = "" if parser.parse_args().upgrade else CONSTRAINTS.read_text(encoding="utf-8")
    lines = ["# Written by `make constraints`.", *pin_everywhere(present)]
    CONSTRAINTS.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
