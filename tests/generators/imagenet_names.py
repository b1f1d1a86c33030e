"""Writes engine/formats/class_imagenet.inc from the lists that timm keeps."""

from pathlib import Path

from timm.data import ImageNetInfo

TARGET = Path(__file__).resolve().parents[2] / "engine" / "formats" / "class_imagenet.inc"
CREDIT = """\
// The classes of ImageNet-1k (Russakovsky et al., 2015), as timm lists them. The ids and names are from
// WordNet 3.0, Copyright 2006 by Princeton University. Written by tests/generators/imagenet_names.py.
"""

info = ImageNetInfo("imagenet-1k")
lines = [f"{name} {info.label_name_to_description(name)}" for name in info.label_names()]
TARGET.write_text(CREDIT + 'R"(' + "\n".join(lines) + ')"\n')
