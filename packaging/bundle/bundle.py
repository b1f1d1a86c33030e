"""Makes a staged `cmake --install` independent of the environment that it was built in.

bundle.py STAGE ENVIRONMENT [--to-ship]

The programs move to STAGE/lib/oodscope, beside the libraries, plugins and fonts that they load, and launchers
take their place. With --to-ship, every package must have a licence that may go with GPL code.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from licences import write_notices
from packages import Package, owners_in

HERE = Path(__file__).parent

# What is opened by name while the program runs, so that ldd does not list it.
PLUGINS = [
    "platforms/libqxcb.so",
    "platforms/libqwayland.so",
    "platforms/libqoffscreen.so",
    "wayland-shell-integration/libxdg-shell.so",
    "wayland-decoration-client/*.so",
    "platforminputcontexts/*.so",
    "platformthemes/*.so",
    "iconengines/*.so",
    "imageformats/libqsvg.so",
    "imageformats/libqjpeg.so",
]
OPENED_LIBRARIES = [
    "libonnxruntime_providers_shared.so",
    *(f"libmkl_{kernels}.so.*" for kernels in ("def", "mc3", "avx*", "vml_*", "intel_thread")),
    "libtorch_cuda_linalg.so",
    "libcaffe2_nvrtc.so",
    "libcudnn_*.so.?",
    "libnvrtc-builtins.so.*",
]
FONTS = ["Ubuntu-R.ttf", "Ubuntu-RI.ttf", "Ubuntu-M.ttf", "Ubuntu-B.ttf", "DejaVuSans.ttf"]
# These belong to the machine: its C library, and its GPU's driver.
FROM_THE_HOST = re.compile(r"lib(c|m|dl|rt|pthread|resolv|util|cuda|nvidia-ml)\.so")


def ldd(files: list[Path], *flags: str, search: Path | None = None) -> str:
    variables = {"PATH": os.environ["PATH"], "LC_ALL": "C", "LD_LIBRARY_PATH": str(search or "")}
    done = subprocess.run(["ldd", *flags, *files], env=variables, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def needed_by(files: list[Path], search: Path | None = None) -> dict[str, Path]:
    """Each library that the files load, by the name that they ask for."""
    found = re.findall(r"^\t([^\s/]+) => (.+?)(?: \(0x\w+\))?$", ldd(files, search=search), re.MULTILINE)
    return {name: Path(path) for name, path in found if not FROM_THE_HOST.match(name)}


def place(source: Path, target: Path, placed: dict[Path, Path]) -> None:
    """A library with two names must stay one file, or it would be loaded twice."""
    target.parent.mkdir(parents=True, exist_ok=True)
    source = source.resolve()
    if source in placed:
        target.symlink_to(os.path.relpath(placed[source], target.parent))
    else:
        placed[source] = Path(shutil.copy2(source, target))


def move_programs(stage: Path, home: Path) -> list[Path]:
    (home / "bin").mkdir(parents=True)
    for program in sorted((stage / "bin").iterdir()):
        program.rename(home / "bin" / program.name)
        shutil.copy(HERE / "launcher.sh", program)
    programs = sorted((home / "bin").iterdir())
    (home / "bin/qt.conf").write_text("[Paths]\nPrefix = ..\nPlugins = lib/qt6/plugins\n")
    return programs


def check_is_whole(home: Path, programs: list[Path], loaded: list[Path]) -> None:
    for name, path in needed_by(programs + loaded).items():
        if not path.resolve().is_relative_to(home):
            sys.exit(f"The bundle lacks {name} ({path}).")
    # The programs may have been linked with other builds of the same libraries.
    if missing := re.findall(r"undefined symbol: .*", ldd(programs, "-r")):
        sys.exit("The programs do not fit these libraries:\n" + "\n".join(missing[:10]))


def bundle(stage: Path, environment: Path) -> set[Package]:
    home = stage / "lib/oodscope"
    libraries = environment / "lib"
    programs = move_programs(stage, home)
    patterns = [f"qt6/plugins/{plugin}" for plugin in PLUGINS] + OPENED_LIBRARIES
    opened = sorted(file for pattern in patterns for file in libraries.glob(pattern))
    files = {home / file.relative_to(environment): file for file in opened}
    files |= {home / "lib" / name: path for name, path in needed_by(programs + opened, libraries).items()}
    # ldd lists a library once, though it may be asked for under several names, as OpenBLAS is.
    loaded = {file.resolve() for file in files.values()}
    files |= {home / "lib" / link.name: link for link in libraries.glob("*.so.?") if link.resolve() in loaded}
    files |= {home / "fonts" / name: environment / "fonts" / name for name in FONTS}

    owners = owners_in(environment)
    placed: dict[Path, Path] = {}
    for target, source in sorted(files.items()):
        if source.resolve() not in owners:
            sys.exit(f"{target.name} is not in {environment}, but: {source}")
        place(source, target, placed)
    shutil.copy(HERE / "fonts.conf", home / "fonts")
    check_is_whole(home, programs, [home / file.relative_to(environment) for file in opened])
    # FreeType's library is split from the package that has its licence.
    freetype = owners[environment / "include/freetype2/ft2build.h"]
    return {freetype if owners[source].name == "libfreetype6" else owners[source] for source in placed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", type=Path)
    parser.add_argument("environment", type=Path)
    parser.add_argument("--to-ship", action="store_true")
    call = parser.parse_args()
    packages = bundle(call.stage.resolve(), call.environment.resolve())
    if call.to_ship:
        write_notices(packages, call.stage / "share/doc/oodscope/bundled")


if __name__ == "__main__":
    main()
