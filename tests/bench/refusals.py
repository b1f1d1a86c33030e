"""refusals.py OODSCOPE_CLI: the time and memory that refusing a file beyond each limit adds to a call."""

import json
import os
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
MODEL = FIXTURES / "models" / "padded.th"
MIB = 1 << 20
CALLS = {
    "model": ["info"],
    "classes": ["info", MODEL, "--classes"],
    "labels": ["score", MODEL, "--id", FIXTURES / "scores" / "images", "--labels"],
    "threshold": ["apply", "--no-cache"],
}


def safetensors(header):
    return struct.pack("<Q", len(header)) + header


def tensors(count):
    entry = {"dtype": "U8", "shape": [0], "data_offsets": [0, 0]}
    return safetensors(json.dumps({f"layer{index}.weight": entry for index in range(count)}).encode())


def pre_zip(pickled):
    seed = (FIXTURES / "formats" / "weights-pre-zip.pt").read_bytes()
    return seed[: seed.index(b".") + 1] + pickled


def zipped(pickled, data=b""):
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("m/data.pkl", pickled)
            archive.writestr("m/data/0", data)
        file.seek(0)
        return file.read()


def deep():
    return b'{"a":' + b"[" * (15 * MIB)


def wide():
    return b'{"a":[' + b"{}," * (5 * MIB)


CASES = [
    ("model", "pickle steps, zip", lambda: zipped(b"N" + b"\x85" * (63 * MIB))),
    ("model", "pickle steps, pre-zip", lambda: pre_zip(b"N" + b"\x85" * (100 * MIB))),
    ("model", "pickle memo", lambda: zipped(b"N" + b"\x94" * (63 * MIB))),
    ("model", "pickle marks", lambda: zipped(b"(" * (63 * MIB))),
    ("model", "pickle size", lambda: pre_zip(b"B" + struct.pack("<I", 99 * MIB) + bytes(100 * MIB))),
    ("model", "zip expansion", lambda: zipped(b"N.", bytes(200 * MIB))),
    ("model", "tensors", lambda: tensors(100_001)),
    ("model", "header size", lambda: safetensors(b"{" + b" " * (17 * MIB))),
    ("model", "header depth", lambda: safetensors(deep())),
    ("model", "header values", lambda: safetensors(wide())),
    ("classes", "depth", deep),
    ("classes", "values", wide),
    ("classes", "lines", lambda: b"a\n" * (8 * MIB)),
    ("labels", "size", lambda: b"a.jpg,1\n" * (17 * MIB)),
    ("labels", "lines", lambda: "some/folder/imagé.jpg,label 12\n".encode() * 4_100_000),
    ("threshold", "depth", deep),
    ("threshold", "values", wide),
]


def measure(kind, file):
    """Processor seconds, peak megabytes and the message."""
    rest = [MODEL, FIXTURES] if kind == "threshold" else []
    process = subprocess.Popen([sys.argv[1], *CALLS[kind], file, *rest], stderr=subprocess.PIPE, text=True)
    message = process.stderr.read()
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, message


def write_apart(file, make):
    """In a process of its own, since a child's peak memory starts at its parent's."""
    if (child := os.fork()) == 0:
        file.write_bytes(make())
        os._exit(0)
    os.waitpid(child, 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input"
        for kind, name, make in CASES:
            path.write_bytes(b"")
            base_seconds, base_megabytes, _ = measure(kind, path)
            write_apart(path, make)
            seconds, megabytes, message = measure(kind, path)
            assert "beyond what oodscope reads" in message, message
            seconds, megabytes = seconds - base_seconds, megabytes - base_megabytes
            print(f"{kind + ': ' + name:30} {seconds:5.2f} s {megabytes:5.0f} MB")
