"""Check that the words of each block lie inside its boxes, as `pdftotext -bbox` places them.

    boxes.py [--min 0.95] FILE... -- dist/satchel

The command is run as `CMD convert FILE --blocks`. A word is a run of letters and digits. It is
inside if pdftotext has a word on that page which holds it and whose middle is in one of the boxes.
Words that pdftotext finds nowhere on the page, such as those joined at a hyphen, do not count.
"""

import argparse
import html
import json
import re
import subprocess
import sys
import unicodedata
from collections import defaultdict

WORD = re.compile(r"[^\W_]+")
PLACED = re.compile(r'<word xMin="(.+?)" yMin="(.+?)" xMax="(.+?)" yMax="(.+?)">(.*?)</word>')

Places = dict[str, list[tuple[float, float]]]


def words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text))


def output(*command: str) -> str:
    return subprocess.run(command, check=False, capture_output=True, encoding="utf-8").stdout


def places_on(page: str) -> Places:
    places: Places = defaultdict(list)
    for left, top, right, bottom, text in PLACED.findall(page):
        middle = ((float(left) + float(right)) / 2, (float(top) + float(bottom)) / 2)
        for word in words(html.unescape(text)):
            places[word].append(middle)
    return places


def count(file: str, command: list[str]) -> tuple[int, int]:
    """The words that are inside, and all that count."""
    placed = output("pdftotext", "-cropbox", "-bbox", file, "-")
    pages = [places_on(page) for page in placed.split("<page ")[1:]]
    inside = total = 0
    for block in map(json.loads, output(*command, "convert", file, "--blocks").split("\n")[:-1]):
        if block["type"] in ("notice", "image") or "file" in block or not pages:
            continue
        for word in words(block["text"]):
            middles = pages[block["page"] - 1].get(word, [])
            total += bool(middles)
            inside += any(
                box["left"] <= x <= box["right"] and box["top"] <= y <= box["bottom"]
                for box in block["boxes"]
                for x, y in middles
            )
    return inside, total


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--min", type=float, default=0.95, help="exit 1 if a file is below this")
    parser.add_argument("files", nargs="+", metavar="FILE")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments, command = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    if not command:
        parser.error("name the converter after --")

    counts = {file: count(file, command) for file in arguments.files}
    shares = {file: inside / total for file, (inside, total) in counts.items() if total}
    for file in sorted(shares, key=shares.__getitem__)[:3]:
        print(f"{file}: {shares[file]:.2%} of {counts[file][1]} words")
    inside, total = map(sum, zip(*counts.values()))
    print(f"{inside / total:.2%} of {total} words in {len(shares)} files lie inside their boxes")
    return 0 if min(shares.values()) >= arguments.min else 1


if __name__ == "__main__":
    sys.exit(main())
