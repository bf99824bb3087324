"""Check that the words which pdftotext finds in a PDF are in Satchel's Markdown.

    words.py [--min 0.99] FILE... -- dist/satchel

The command is run as `CMD convert FILE`. A word is a run of letters and digits, and counts as
often as it occurs. pdftotext reads each page without its top margin, where running headers are.
The default margin fits R-intro.pdf; fullrefman.pdf needs `--margin 90` to leave its headers out.
"""

import argparse
import re
import subprocess
import sys
import unicodedata
from collections import Counter

WORD = re.compile(r"[^\W_]+")
MARKUP = re.compile(r"<!-- page \d+ -->|</?su[bp]>|\]\([a-z]+:[^()\s]*\)")


def words(text: str) -> Counter[str]:
    return Counter(WORD.findall(unicodedata.normalize("NFKC", text)))


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--min", type=float, default=0.99, help="exit 1 below this share")
    parser.add_argument("--margin", default="66", help="height of the top margin in points")
    parser.add_argument("files", nargs="+", metavar="FILE")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    arguments, command = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1 :]
    if not command:
        parser.error("name the converter after --")

    shares = []
    for file in arguments.files:
        area = ["-x", "0", "-y", arguments.margin, "-W", "99999", "-H", "99999"]
        expected = words(output("pdftotext", *area, file, "-"))
        missing = expected - words(MARKUP.sub("", output(*command, "convert", file)))
        shares.append(1 - missing.total() / expected.total())
        print(f"{file}: {shares[-1]:.2%} of {expected.total()} words")
        print("  most missed:", ", ".join(f"{word} {n}" for word, n in missing.most_common(12)))
    return 0 if min(shares) >= arguments.min else 1


if __name__ == "__main__":
    sys.exit(main())
