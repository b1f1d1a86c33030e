"""tidy.py BUILD_FOLDER CACHE_FOLDER SOURCE…

Runs clang-tidy, except on sources that have passed before with the same text, headers, flags and checks.
"""

import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


@functools.cache
def fingerprint(file: Path) -> str:
    """Our files by content. A library's by path, which names its pinned environment."""
    if not file.is_relative_to(ROOT):
        return str(file)
    return f"{file.relative_to(ROOT)} {hashlib.sha256(file.read_bytes()).hexdigest()}"


def key_of(entry: dict[str, str], build: Path, tool: str) -> str:
    target = (build / entry["output"]).relative_to(build)
    listed = output_of("ninja", "-C", build, "-t", "deps", target).splitlines()
    inputs = [Path(os.path.normpath(build / line.strip())) for line in listed if line.startswith(" ")]
    if not inputs:
        raise SystemExit(f"{entry['file']} has not been built, so its headers are not known")
    parts = [tool, entry["command"].replace(str(ROOT), ""), *sorted(map(fingerprint, inputs))]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def main(build: Path, cache: Path, sources: list[str]) -> int:
    entries = {entry["file"]: entry for entry in json.loads((build / "compile_commands.json").read_text())}
    tool = output_of("clang-tidy", "--dump-config") + output_of("clang-format", "--version")
    cache.mkdir(parents=True, exist_ok=True)

    def passes(source: str) -> bool:
        stamp = cache / key_of(entries[str(ROOT / source)], build, tool)
        if not stamp.exists():
            command: list[str | Path] = ["clang-tidy", "--quiet", "-p", build, source]
            result = subprocess.run(command, check=False, capture_output=True, text=True)
            if result.returncode != 0:
                print(result.stdout or result.stderr, flush=True)
                return False
            stamp.touch()
        return True

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(passes, sources)).count(False)
    print(f"clang-tidy: {len(sources) - failures} of {len(sources)} sources are clean.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
