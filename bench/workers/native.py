"""Runs the native converters: a job on each line of standard input, an answer on descriptor 3."""

import functools
import json
import os
import resource
import subprocess
import sys
import time


def markitdown():
    from markitdown import MarkItDown

    converter = MarkItDown()
    return lambda path: converter.convert(path).markdown


def pymupdf4llm():
    import pymupdf4llm

    return pymupdf4llm.to_markdown


def anydoc():
    import anydoc

    return anydoc.to_markdown


def rapidocr():
    import cv2
    from rapidocr import RapidOCR

    cv2.setNumThreads(1)
    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    engine = RapidOCR(params={**threads, "Global.log_level": "error"})
    return lambda path: "\n".join(engine(path).txts or [])


LOADERS = (markitdown, pymupdf4llm, anydoc, rapidocr)
LIBRARIES = {loader.__name__: functools.cache(loader) for loader in LOADERS}


def load(library):
    LIBRARIES[library]()
    return {}


def call(library, path, keep=False, batch=0):
    """The mean of as many calls as fill `batch` seconds. Loading the library is not counted."""
    convert = LIBRARIES[library]()
    started, calls = time.process_time(), 0
    while not calls or time.process_time() - started < batch:
        output = convert(path)
        calls += 1
    seconds = (time.process_time() - started) / calls
    with open("/proc/self/status") as status:
        peak = next(line for line in status if line.startswith("VmHWM"))
    memory = int(peak.split()[1]) * 1024
    return {"output": output if keep else None, "seconds": seconds, "memory": memory}


def run(command, keep=False, limit=None):
    """Starting the program is counted. It is here because Node cannot ask what a child used."""
    # What this process has held would count as the next child's memory.
    sink = subprocess.PIPE if keep else subprocess.DEVNULL
    with subprocess.Popen(command, stdout=sink) as child:
        if limit:
            resource.prlimit(child.pid, resource.RLIMIT_CPU, (limit, limit))
        output = child.stdout.read().decode(errors="replace") if keep else None
        _, status, used = os.wait4(child.pid, 0)
    seconds = used.ru_utime + used.ru_stime
    if status:
        return {"failure": "timeout" if os.WIFSIGNALED(status) and limit else "fails"}
    return {"output": output, "seconds": seconds, "memory": used.ru_maxrss * 1024}


JOBS = {"load": load, "convert": call, "run": run}

with open(3, "w", buffering=1) as answers:
    for line in sys.stdin:
        job = json.loads(line)
        try:
            answer = JOBS[job.pop("name")](**job)
        except Exception as error:  # noqa: BLE001 - any failure of a peer is its result
            answer = {"failure": "fails", "reason": str(error)}
        print(json.dumps(answer), file=answers)
