"""Has other people's programs read the files that Satchel makes.

    readers.py FORM.pdf... -- SATCHEL

Needs LibreOffice, python-docx, openpyxl, Pillow, qpdf and Poppler. Each field of each form is filled,
must show in pdftoppm's picture, and must read back.
"""

import datetime
import json
import os
import subprocess
import sys
import tempfile

import docx
import openpyxl
from PIL import Image, ImageChops

MARKDOWN = (
    """# Report

Ships rose by **4%**,[^a] says [the port](https://example.com). Ελλάδα, Россия.

1. One
   - Inner
2. Two

![Quay](quay.png)

## Ports

| Code | Day | Share | Sum | Note |
|---|---|---|---|---|
"""
    + "| 00501 | 2024-03-04 | 12.5% | 1,234.50 | =1+1 |\n" * 90
    + "\n[^a]: Counted twice.\n"
)


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def tool(name, request, *files):
    answer = json.loads(
        run(
            SATCHEL,
            "tool",
            name,
            "--max-memory",
            "64",
            "--input",
            json.dumps(request),
            "--out",
            ".",
            *files,
        )
    )
    assert not answer["isError"], answer["text"]


def check_documents():
    Image.new("RGB", (300, 200), "teal").save("quay.png")
    for ending in ("docx", "xlsx", "pdf"):
        tool("create_document", {"path": f"a.{ending}", "markdown": MARKDOWN}, "quay.png")

    word = docx.Document("a.docx")
    assert [it.style.name for it in word.paragraphs[:2]] == ["Heading 1", "Normal"]
    assert len(word.inline_shapes) == 1 and len(word.tables[0].rows) == 91

    sheet = openpyxl.load_workbook("a.xlsx")["Ports"]
    assert [it.value for it in sheet[2]] == [
        "00501",
        datetime.datetime(2024, 3, 4),
        0.125,
        1234.5,
        "=1+1",
    ]
    assert (sheet.freeze_panes, sheet["E2"].data_type) == ("A2", "s")

    run("qpdf", "--check", "a.pdf")
    assert [
        it["title"]
        for it in json.loads(run("qpdf", "--json", "--json-key=outlines", "a.pdf"))["outlines"]
    ] == ["Report"]
    for ending in ("docx", "xlsx"):
        run(
            "soffice",
            f"-env:UserInstallation=file://{os.getcwd()}/profile",
            "--headless",
            "--convert-to",
            "pdf",
            "--outdir",
            ending,
            f"a.{ending}",
        )
    for path in ("a.pdf", "docx/a.pdf", "xlsx/a.pdf"):
        text = run("pdftotext", "-layout", path, "-")
        assert text.count("1,234.50") == 90 and text.count("Share") > 1, path
        assert "Ελλάδα, Россия" in text and "Counted twice" in text, path


def widgets(path):
    """Each with its field's entries, its page and its box."""
    found = json.loads(run("qpdf", "--json", "--json-key=acroform", "--json-key=qpdf", path))
    objects = found["qpdf"][1]
    for field in found["acroform"]["fields"]:
        own = objects[f"obj:{field['annotation']['object']}"]["value"]
        looks = own.get("/AP", {})
        looks = objects[f"obj:{looks}"]["value"] if isinstance(looks, str) else looks
        states = looks.get("/N", {})
        states = objects[f"obj:{states}"].get("value", {}) if isinstance(states, str) else states
        yield {
            **field,
            "rect": own["/Rect"],
            "on": next((it for it in states if it != "/Off"), None),
        }


def wanted_value(widget):
    if widget["fieldflags"] & 1 or widget["annotation"]["annotationflags"] & 2:
        return None
    if widget["istext"]:
        return "Ж"
    if widget["ischoice"]:
        return widget["choices"][-1]
    return widget["on"] and widget["on"][1:]


def check_form(path):
    before = [it for it in widgets(path) if wanted_value(it)]
    # Of a group of boxes, the last.
    chosen = {it["fullname"]: it for it in before}
    emptied = {name: False if it["on"] else "" for name, it in chosen.items()}
    filled = {name: wanted_value(it) for name, it in chosen.items()}
    for name, fields in (("empty", emptied), ("filled", filled)):
        request = {
            "path": f"{name}.pdf",
            "parts": [{"upload": os.path.basename(path)}],
            "fields": fields,
        }
        tool("edit_pdf", request, path)
        run("qpdf", "--check", f"{name}.pdf")
    values = {it["fullname"]: it["value"] for it in widgets("filled.pdf")}
    for name, value in filled.items():
        assert values[name] in (f"u:{value}", f"/{value}"), (name, values[name])
    for page in {it["pageposfrom1"] for it in chosen.values()}:
        for name in ("empty", "filled"):
            run(
                "pdftoppm",
                "-r",
                "144",
                "-f",
                str(page),
                "-l",
                str(page),
                "-singlefile",
                "-gray",
                f"{name}.pdf",
                name,
            )
        changed = ImageChops.difference(Image.open("empty.pgm"), Image.open("filled.pgm"))
        for name, widget in chosen.items():
            left, bottom, right, top = (2 * it for it in widget["rect"])
            box = (
                left,
                changed.height - max(top, bottom),
                right,
                changed.height - min(top, bottom),
            )
            assert widget["pageposfrom1"] != page or changed.crop(box).getbbox(), name
    print(f"{os.path.basename(path)}: {len(chosen)} fields are filled, shown and read back")


*forms, _, SATCHEL = (it if it == "--" else os.path.abspath(it) for it in sys.argv[1:])
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    check_documents()
    print("LibreOffice, python-docx, openpyxl, qpdf and pdftotext read what was written")
    for form in forms:
        check_form(form)
