"""Holds page 1 of each PDF, as `satchel render` draws it in 64 MiB, against pdftoppm's.

    python3 tests/scores/render.py [--min SHARE] [--font FILE] FOLDER... -- SATCHEL

Needs Pillow and pdftoppm. Two pages are alike if, in grey at 96 by 96 pixels, they correlate by 0.9.
pdftoppm finds the installed fonts by itself, so give Satchel one for the scripts that it lacks.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

SIDE, ALIKE = 96, 0.9


def greys(path: Path) -> bytes:
    return Image.open(path).convert("L").resize((SIDE, SIDE), Image.BOX).tobytes()


def correlation(ours: bytes, theirs: bytes) -> float:
    if len(set(ours)) == 1 or len(set(theirs)) == 1:
        return float(ours == theirs)
    return statistics.correlation(ours, theirs)


def compare(pdf: Path, satchel: str, flags: list[str], folder: Path) -> float | None:
    """None if pdftoppm cannot draw the page either."""
    reference = ["pdftoppm", "-singlefile", "-cropbox", "-scale-to", "1568", pdf, folder / "theirs"]
    if subprocess.run(reference, capture_output=True, check=False).returncode != 0:
        return None
    command = [
        satchel,
        "render",
        pdf,
        "--pages",
        "1",
        "--max-memory",
        "64",
        "--out",
        folder,
        *flags,
    ]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.stderr:
        print(f"{pdf.name}: {run.stderr.strip()}")
    if run.returncode != 0:
        return 0.0
    return correlation(greys(Path(run.stdout.strip())), greys(folder / "theirs.ppm"))


def main() -> int:
    split = sys.argv.index("--")
    parser = argparse.ArgumentParser()
    parser.add_argument("--min", type=float, default=0.95)
    parser.add_argument("--font")
    parser.add_argument("folders", nargs="+", type=Path)
    arguments = parser.parse_args(sys.argv[1:split])
    scores, flags = [], ["--font", arguments.font] if arguments.font else []
    for pdf in sorted(pdf for folder in arguments.folders for pdf in folder.rglob("*.pdf")):
        with tempfile.TemporaryDirectory() as folder:
            score = compare(pdf, sys.argv[split + 1], flags, Path(folder))
        if score is not None:
            scores.append(score)
            if score < ALIKE:
                print(f"{pdf.name}: unlike pdftoppm's ({score:.3f})")
    alike = sum(score >= ALIKE for score in scores)
    print(f"{alike} of {len(scores)} first pages look like pdftoppm's")
    return int(alike < arguments.min * len(scores))


sys.exit(main())
