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
LIBRARIES = {load.__name__: functools.cache(load) for load in LOADERS}


def call(library, path):
    """Loading the library is not counted."""
    convert = LIBRARIES[library]()
    started = time.process_time()
    output = convert(path)
    seconds = time.process_time() - started
    with open("/proc/self/status") as status:
        peak = next(line for line in status if line.startswith("VmHWM"))
    return {"output": output, "seconds": seconds, "memory": int(peak.split()[1]) * 1024}


def run(command, limit=None):
    """Starting the program is counted. It is here because Node cannot ask what a child used."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        if limit:
            resource.prlimit(child.pid, resource.RLIMIT_CPU, (limit, limit))
        output = child.stdout.read().decode(errors="replace")
        _, status, used = os.wait4(child.pid, 0)
    seconds = used.ru_utime + used.ru_stime
    if status:
        return {"failure": "timeout" if os.WIFSIGNALED(status) and limit else "fails"}
    return {"output": output, "seconds": seconds, "memory": used.ru_maxrss * 1024}


with open(3, "w", buffering=1) as answers:
    for line in sys.stdin:
        job = json.loads(line)
        try:
            answer = run(**job) if "command" in job else call(**job)
        except Exception as error:
            answer = {"failure": "fails", "reason": str(error)}
        print(json.dumps(answer), file=answers)
