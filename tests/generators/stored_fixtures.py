"""stored_fixtures.py OODSCOPE_CLI FOLDER: has the program write one of each file that it stores.

tests/fixtures/stored keeps what past releases wrote, so never replace a file there: when a format gets a new
version, run this and add the new file under that version's name.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

cli, folder = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
start = Path(__file__).resolve().parents[1] / "fixtures/models/basic.safetensors"
folder.mkdir(parents=True)
os.chdir(folder)
os.environ["OODSCOPE_CACHE"] = "cache"

random = np.random.default_rng(0)
for low, name in enumerate(["dark", "grey", "light"]):
    Path("images", name).mkdir(parents=True)
    for index in range(4):
        pixels = random.integers(60 * low, 60 * low + 130, (8, 8, 3), np.uint8)
        Image.fromarray(pixels).save(f"images/{name}/{index}.png")

train = [
    cli,
    "train",
    "--data",
    "images",
    "--from",
    start,
    "--size",
    "8",
    "--val-share",
    "0",
    "--head",
    "deconf-c",
]
subprocess.run(
    [*train, "--epochs", "150", "--learning-rate", "0.05", "--out", "model.safetensors"], check=True
)
score = ["score", "model.safetensors", "--audit", "images", "--scores", "msp,deconf_h", "--csv", "model.csv"]
subprocess.run([cli, *score], check=True)
for chunk in Path("cache").rglob("*"):
    if chunk.is_file() and chunk.read_bytes().startswith(b"OODCHUNK"):
        Path("chunk").mkdir()
        shutil.move(chunk, "chunk")
shutil.rmtree("cache")

stopped = subprocess.Popen([*train, "--epochs", "60", "--out", "stopped.safetensors"])
while not Path("stopped.safetensors.resume").exists():
    time.sleep(0.001)
stopped.send_signal(signal.SIGINT)
stopped.wait()

# The first version of a model's record lacked two keys.
stored = Path("model.safetensors").read_bytes()
end = 8 + int.from_bytes(stored[:8], "little")
header = json.loads(stored[8:end])
record = json.loads(header["__metadata__"]["oodscope"])
del record["network"], record["training"]
header["__metadata__"]["oodscope"] = json.dumps(record | {"version": 1, "architecture": "resnet12"})
text = json.dumps(header).encode()
text += b" " * (-len(text) % 8)
Path("model-v1.safetensors").write_bytes(len(text).to_bytes(8, "little") + text + stored[end:])
