"""Refuses a package that may not ship with GPL-3.0 code, and gathers the notices of the rest."""

import re
import shutil
import sys
from pathlib import Path

from packages import Package

# SPDX ids. Read a licence before adding it here.
COMPATIBLE = {
    *("0BSD", "BSD-2-Clause", "BSD-3-Clause", "BSL-1.0", "ISC", "MIT", "MIT-open-group", "Zlib"),
    *("HPND", "HPND-sell-variant", "IJG", "FTL", "blessing", "bzip2-1.0.6", "curl", "libpng-2.0"),
    *(
        "Apache-2.0",
        "Apache-2.0 WITH LLVM-exception",
        "GPL-2.0-or-later",
        "GPL-3.0-only WITH GCC-exception-3.1",
    ),
    *("LGPL-2.0-or-later", "LGPL-2.1-only", "LGPL-2.1-or-later", "LGPL-3.0-only"),
}
# Fonts are not linked, so their licences need only let them be bundled with any program.
FONT_LICENCES = {"Bitstream-Vera", "Ubuntu-font-1.0"}
# Where conda-forge's label is not the SPDX id of the text that the package holds.
RELABELLED = {
    ("libpng", "zlib-acknowledgement"): "libpng-2.0",
    ("font-ttf-dejavu-sans-mono", "BSD-3-Clause"): "Bitstream-Vera",
    ("font-ttf-ubuntu", "LicenseRef-Ubuntu-Font-Licence-Version-1.0"): "Ubuntu-font-1.0",
    **{
        (name, "LicenseRef-libglvnd"): "MIT"
        for name in ("libegl", "libgl", "libglvnd", "libglx", "libopengl")
    },
}
PROPRIETARY = re.compile(r"^\s*(Intel Simplified Software License|End User License Agreement)", re.MULTILINE)


def licence_of(package: Package) -> str:
    return RELABELLED.get((package.name, package.licence), package.licence)


def may_ship(package: Package) -> bool:
    """An expression with brackets matches no id, and so is refused."""
    # A label may cover only the package's own code, as OpenCV's does.
    if any(PROPRIETARY.search(text.read_text(errors="replace")) for text in package.texts):
        return False
    allowed = FONT_LICENCES if package.name.startswith("font-") else COMPATIBLE
    return any(set(choice.split(" AND ")) <= allowed for choice in licence_of(package).split(" OR "))


def write_notices(packages: set[Package], folder: Path) -> None:
    if refused := [f"{each.name} ({each.licence})" for each in sorted(packages) if not may_ship(each)]:
        sys.exit("These are not known to be fit to ship with GPL code: " + ", ".join(refused))
    rows = []
    for package in sorted(packages):
        # SQLite is in the public domain.
        if not package.texts and package.licence != "blessing":
            sys.exit(f"{package.name} has no licence text. Was the package cache emptied?")
        shutil.copytree(package.recipe, folder / package.name / "recipe")
        for number, text in enumerate(package.texts):
            target = folder / package.name / text.name
            shutil.copy(text, target.with_name(f"{number}-{text.name}") if target.exists() else target)
        rows.append(f"| {package.name} | {package.version} | {package.build} | {licence_of(package)} |\n")
    (folder / "README.md").write_text(
        "# Bundled packages\n\n"
        "These are conda-forge's builds. Each has a folder here with its licence, and with the recipe\n"
        "that gives the address, checksum and patches of its source.\n\n"
        "| Package | Version | Build | Licence |\n|---|---|---|---|\n" + "".join(rows)
    )
