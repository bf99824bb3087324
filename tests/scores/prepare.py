"""Sends every PDF of a folder through `satchel message`, whole and cut, and judges the result.

A PDF passes if `qpdf --check` accepts it, it is unencrypted, and `pdftotext` reads the same text
in it as on the chosen pages of the original. Text passes if it comes with a reason.

usage: prepare.py FOLDER -- SATCHEL...
"""

import base64
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# Every PDF should reach `prepare`, and none should be turned away for its size.
UNLIMITED = [
    "--set=limits.requestBudgetBytes=1000000000",
    "--set=providers.anthropic.maxRequestBytes=2000000000",
    "--set=providers.anthropic.maxPages=100000",
]


def run(*command):
    return subprocess.run([str(word) for word in command], capture_output=True, check=False)


def page_count(pdf):
    found = re.search(rb"^Pages:\s+(\d+)", run("pdfinfo", pdf).stdout, re.MULTILINE)
    return int(found[1]) if found else 0


def words(pdf, pages=None):
    chosen = ["-f", pages[0], "-l", pages[1]] if pages else []
    return run("pdftotext", *chosen, pdf, "-").stdout.split()


def fault(sent, original, pages):
    """What is wrong with a PDF that was sent, if anything."""
    check = run("qpdf", "--check", sent)
    if check.returncode != 0:
        return "qpdf: " + check.stderr.decode(errors="replace").strip().partition("\n")[0]
    if b"File is not encrypted" not in check.stdout:
        return "still encrypted"
    # Where poppler cannot open the original, there is no text to compare with.
    if page_count(original) and words(sent) != words(original, pages):
        return "the text differs"
    return None


def judge(satchel, pdf, pages):
    """Returns `pdf`, `text` or `FAIL`, and a remark."""
    chosen = ["--pages", "{}-{}".format(*pages)] if pages else []
    done = run(*satchel, "message", "--provider", "anthropic", *UNLIMITED, *chosen, pdf)
    warning = done.stderr.decode(errors="replace").strip()
    if done.returncode != 0:
        return "FAIL", warning
    part = json.loads(done.stdout)["content"][0]
    if part["type"] == "text":
        return ("text", warning) if warning else ("FAIL", "text without a reason")
    with tempfile.NamedTemporaryFile(suffix=".pdf") as sent:
        sent.write(base64.b64decode(part["source"]["data"], validate=True))
        sent.flush()
        wrong = fault(sent.name, pdf, pages)
    return ("FAIL", wrong) if wrong else ("pdf", "")


def main():
    if len(sys.argv) < 4 or sys.argv[2] != "--":
        sys.exit(__doc__)
    counts = {"pdf": 0, "text": 0, "FAIL": 0}
    for pdf in sorted(Path(sys.argv[1]).rglob("*.pdf")):
        count = page_count(pdf)
        middle = (count + 1) // 2 or 1
        for pages in (None, (middle, max(middle, min(middle + 2, count)))):
            verdict, remark = judge(sys.argv[3:], pdf, pages)
            counts[verdict] += 1
            if verdict != "pdf":
                print(
                    verdict, pdf.name, "pages {}-{}:".format(*pages) if pages else "whole:", remark
                )
    print("{pdf} sound PDFs, {text} texts with a reason, {FAIL} failures".format(**counts))
    sys.exit(1 if counts["FAIL"] else 0)


if __name__ == "__main__":
    main()
