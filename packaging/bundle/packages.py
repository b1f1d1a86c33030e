"""The packages of a conda environment, from its own records."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True, order=True)
class Package:
    name: str
    version: str
    build: str
    licence: str
    recipe: Path  # It names the source.
    texts: tuple[Path, ...]  # Its licences, and those of the code inside it.


def package_of(record: dict[str, Any], environment: Path) -> Package:
    info = Path(record["extracted_package_dir"]) / "info"
    texts = [file for file in (info / "licenses").rglob("*") if file.is_file()]
    texts += [environment / path for path in record["files"] if path.startswith("share/licenses/")]
    name, version, build = record["name"], record["version"], record["build"]
    return Package(name, version, build, record.get("license", ""), info / "recipe", tuple(sorted(texts)))


def owners_in(environment: Path) -> dict[Path, Package]:
    owners: dict[Path, Package] = {}
    for file in (environment / "conda-meta").glob("*.json"):
        record = json.loads(file.read_text())
        owners |= dict.fromkeys(
            (environment / path for path in record["files"]), package_of(record, environment)
        )
    return owners
