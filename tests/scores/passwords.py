"""Has LibreOffice save files with a password, each of which must read as it does without.

    passwords.py -- SATCHEL

Needs LibreOffice, and the Python that its `uno` module is for.
"""

import os
import subprocess
import sys
import tempfile
import time

import uno
from com.sun.star.beans import NamedValue, PropertyValue
from com.sun.star.connection import NoConnectException

PASSWORD = "Schlüssel"
LINES = [f"Ship {number} left the port." for number in range(500)]
FILTERS = {
    "swriter": {"odt": "writer8", "doc": "MS Word 97", "docx": "MS Word 2007 XML"},
    "scalc": {"ods": "calc8", "xls": "MS Excel 97", "xlsx": "Calc MS Excel 2007 XML"},
}


def properties(**values):
    return [PropertyValue(Name=name, Value=value) for name, value in values.items()]


def connect(pipe: str):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(600):
        try:
            services = resolver.resolve(f"uno:{pipe};urp;StarOffice.ServiceManager")
            return services.createInstance("com.sun.star.frame.Desktop")
        except NoConnectException:
            time.sleep(0.2)
    sys.exit("LibreOffice did not start.")


def convert(path: str, *flags: str) -> subprocess.CompletedProcess:
    command = [sys.argv[-1], "convert", path, *flags]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def check(document, path: str, name: str) -> None:
    document.storeToURL(f"file://{path}", properties(FilterName=name))
    plain = convert(path).stdout
    assert all(line in plain for line in LINES), path
    keys = uno.Any(
        "[]com.sun.star.beans.NamedValue",
        (NamedValue("OOXPassword", PASSWORD), NamedValue("CryptoType", "Standard")),
    )
    lock = {"EncryptionData": keys} if path.endswith("x") else {"Password": PASSWORD}
    document.storeToURL(f"file://{path}", properties(FilterName=name, **lock))
    assert convert(path, "--password", PASSWORD).stdout == plain, path
    assert "needs a password" in convert(path).stderr, path
    assert "does not open" in convert(path, "--password", "wrong").stderr, path


with tempfile.TemporaryDirectory() as folder:
    pipe = f"pipe,name=satchel-{os.getpid()}"
    office = subprocess.Popen(
        ["soffice", "--headless", f"-env:UserInstallation=file://{folder}", f"--accept={pipe};urp"]
    )
    desktop = connect(pipe)
    try:
        for program, filters in FILTERS.items():
            document = desktop.loadComponentFromURL(
                f"private:factory/{program}", "_blank", 0, properties(Hidden=True)
            )
            if program == "swriter":
                document.Text.String = "\r".join(LINES)
            else:
                cells = document.Sheets[0].getCellRangeByPosition(0, 0, 1, len(LINES) - 1)
                cells.DataArray = [(line, number) for number, line in enumerate(LINES)]
            for ending, name in filters.items():
                check(document, f"{folder}/file.{ending}", name)
            document.close(True)
    finally:
        desktop.terminate()
        office.wait()
print("Each file reads the same with its password.")
