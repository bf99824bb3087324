"""Has other people's libraries write the files that the tests read: write.py FOLDER"""

import base64
import bz2
import datetime
import decimal
import hashlib
import io
import lzma
import os
import sqlite3
import struct
import sys
import tarfile
import zipfile
import zlib

import docx
import numbers_parser
import openpyxl
import py7zr
import pyarrow
import pyarrow.parquet
import pyzipper
import zstandard
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from msoffcrypto.format.ooxml import OOXMLFile

PASSWORD = "Schlüssel"
MEMBERS = {"notes/größe.txt": b"Ships rose.\n", "sums.csv": b"City,Sum\nOslo,10\nPune,5\n"}
LARGE_DICTIONARY = 256 << 20


def save(name: str, data: bytes) -> None:
    with open(name, "wb") as file:
        file.write(data)


def lock(name: str, document, password: str = PASSWORD) -> None:
    plain = io.BytesIO()
    document.save(plain)
    plain.seek(0)
    with open(name, "wb") as file:
        OOXMLFile(plain).encrypt(password, file)


def office() -> None:
    document = docx.Document()
    document.add_paragraph("Ships rose.")
    lock("locked.docx", document)
    # Past 7 MB, a container lists its table's sectors outside its header.
    ballast = docx.opc.part.Part(
        docx.opc.packuri.PackURI("/ballast.bin"), "application/octet-stream", os.urandom(8 << 20)
    )
    document.part.package.relate_to(ballast, "ballast")
    lock("locked-large.docx", document)
    book = openpyxl.Workbook()
    book.active.append(["City", "Sum"])
    for number in range(1, 2001):
        book.active.append([f"City {number}", number])
    lock("locked.xlsx", book)
    lock("protected.xlsx", book, "VelvetSweatshop")


def package(parts: dict) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path, data in {"mimetype": "application/vnd.oasis.opendocument.text", **parts}.items():
            archive.writestr(path, data)
    return file.getvalue()


def open_document() -> None:
    """As LibreOffice encrypts since version 24.8, which is newer than Debian's."""
    text = "<office:body><office:text><text:p>Ships rose.</text:p></office:text></office:body>"
    inner = package({"content.xml": f"<office:document-content>{text}</office:document-content>"})
    salt, vector = os.urandom(16), os.urandom(12)
    stretch = Argon2id(salt=salt, length=32, iterations=3, lanes=4, memory_cost=65536)
    key = stretch.derive(hashlib.sha256(PASSWORD.encode()).digest())
    manifest = f"""<manifest><file-entry full-path="encrypted-package" size="{len(inner)}"><encryption-data>
        <algorithm algorithm-name="http://www.w3.org/2009/xmlenc11#aes256-gcm"
            initialisation-vector="{base64.b64encode(vector).decode()}"/>
        <start-key-generation start-key-generation-name="http://www.w3.org/2001/04/xmlenc#sha256"/>
        <key-derivation argon2-iterations="3" argon2-memory="65536" argon2-lanes="4" key-size="32"
            salt="{base64.b64encode(salt).decode()}"/></encryption-data></file-entry></manifest>"""
    encrypted = vector + AESGCM(key).encrypt(vector, zlib.compress(inner)[2:-4], None)
    save("locked.odt", package({"encrypted-package": encrypted, "META-INF/manifest.xml": manifest}))


def numbers() -> None:
    document = numbers_parser.Document(sheet_name="Ports", num_rows=301, num_cols=4)
    table = document.sheets[0].tables[0]
    day = datetime.datetime(2024, 2, 29)
    rows = [["City", "Share", "Day", "Open"]] + [
        [f"Port {n}", n / 8, day, True] for n in range(1, 301)
    ]
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            table.write(row, column, value)
    table.set_cell_formatting(1, 1, "percentage", decimal_places=1)
    document.save("ports.numbers")


def rar() -> bytes:
    """No free library writes the format, so this one stores its members unpacked."""

    def block(kind: int, flags: int, body: bytes) -> bytes:
        header = struct.pack("<BHH", kind, flags, len(body) + 7) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    archive = b"Rar!\x1a\x07\0" + block(0x73, 0, bytes(6))
    for name, data in MEMBERS.items():
        name = name.encode()
        fields = (len(data), len(data), 3, zlib.crc32(data), 0, 20, 0x30, len(name), 0o100644)
        archive += block(0x74, 0x8000, struct.pack("<IIBIIBBHI", *fields) + name) + data
    return archive


def archives() -> None:
    lzma2 = {"id": py7zr.FILTER_LZMA2}
    for name, options in {
        "files.7z": {},
        "locked.7z": {"password": PASSWORD},
        "locked-names.7z": {"password": PASSWORD, "header_encryption": True},
        "large.7z": {"filters": [{**lzma2, "dict_size": LARGE_DICTIONARY}]},
    }.items():
        with py7zr.SevenZipFile(name, "w", **options) as archive:
            for path, data in MEMBERS.items():
                archive.writestr(data, path)
    with pyzipper.AESZipFile(
        "locked.zip", "w", pyzipper.ZIP_DEFLATED, encryption=pyzipper.WZ_AES
    ) as archive:
        archive.setpassword(PASSWORD.encode())
        for path, data in MEMBERS.items():
            archive.writestr(path, data)
    save("files.rar", rar())

    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w") as archive:
        for path, data in MEMBERS.items():
            about = tarfile.TarInfo(path)
            about.size = len(data)
            archive.addfile(about, io.BytesIO(data))
    tar = tar.getvalue()
    for ending, compress in {
        "bz2": bz2.compress,
        "xz": lzma.compress,
        "zst": zstandard.compress,
    }.items():
        # In two streams, as the tools write that pack on several cores.
        save(f"files.tar.{ending}", compress(tar[:700]) + compress(tar[700:]))
        save(f"sums.csv.{ending}", compress(MEMBERS["sums.csv"]))
    save(
        "large.tar.xz",
        lzma.compress(tar, filters=[{"id": lzma.FILTER_LZMA2, "dict_size": LARGE_DICTIONARY}]),
    )
    wide = zstandard.ZstdCompressionParameters(window_log=LARGE_DICTIONARY.bit_length() - 1)
    stream = zstandard.ZstdCompressor(compression_params=wide).compressobj()
    save("large.tar.zst", stream.compress(tar) + stream.flush())


def databases() -> None:
    ids = range(1, 1001)
    table = pyarrow.table(
        {
            "id": ids,
            "city": [None if n == 2 else f"Port|{n % 3}" for n in ids],
            "price": [decimal.Decimal(n) / 100 for n in ids],
            "day": [datetime.date(2024, 2, 29)] * len(ids),
            "at": [datetime.datetime(2024, 2, 29, 9, 30)] * len(ids),
            "tags": [["a", "b"]] * len(ids),
            "key": [2**60 + n for n in ids],
        }
    )
    for codec in ["none", "snappy", "gzip", "zstd", "brotli", "lz4"]:
        version = "2.0" if codec in ("zstd", "lz4") else "1.0"
        options = {"compression": codec, "row_group_size": 300, "data_page_version": version}
        pyarrow.parquet.write_table(table, f"{codec}.parquet", **options)

    database = sqlite3.connect("shop.sqlite")
    database.executescript("""
        PRAGMA journal_mode = WAL;
        CREATE TABLE city (id INTEGER PRIMARY KEY, name TEXT, photo BLOB);
        CREATE TABLE "the ""sales" (city INT REFERENCES city(id), amount REAL);
        CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;
        INSERT INTO city VALUES (1, 'Oslo', x'00ff'), (2, 'Pune', NULL);
    """)
    database.executemany(
        'INSERT INTO "the ""sales" VALUES (?, ?)', [(1 + n % 2, n / 2) for n in ids]
    )
    database.commit()
    database.close()


if __name__ == "__main__":
    os.makedirs(sys.argv[1], exist_ok=True)
    os.chdir(sys.argv[1])
    for write in (office, open_document, numbers, archives, databases):
        write()
