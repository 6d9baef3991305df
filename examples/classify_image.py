"""Compiles ResNet-50 from PyTorch, and prints the five likeliest labels of each image.

python examples/classify_image.py IMAGE ...

It needs the extra `models`. The first run downloads the weights, exports the model to
build/resnet-50.mlir and compiles it. Later runs find the file there and the code in the disk cache.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
import transformers
from PIL import Image, ImageOps
from torch_mlir import fx

from xdsl_tir.runtime import build

NAME = "microsoft/resnet-50"
EXPORTED = Path("build/resnet-50.mlir")

SIDE, MARGIN = 224, 16
MEAN, DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
"""Of ImageNet's red, green and blue, which the model's inputs are normalised by."""


def export() -> str:
    model = transformers.AutoModelForImageClassification.from_pretrained(NAME, return_dict=False)
    example = torch.zeros(1, 3, SIDE, SIDE)
    return str(fx.export_and_import(model.eval(), example, output_type="linalg-on-tensors"))


def read_pixels(path: Path) -> np.ndarray:
    """Returns the middle of an image as a batch of one, with its colours on the second axis."""
    with Image.open(path) as image:
        upright = ImageOps.exif_transpose(image).convert("RGB")
    middle = ImageOps.crop(ImageOps.fit(upright, (SIDE + 2 * MARGIN,) * 2), MARGIN)
    pixels = (np.asarray(middle, np.float32) / 255 - MEAN) / DEVIATION
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)[None])


def main() -> None:
    parser = argparse.ArgumentParser(description="Classifies images with ResNet-50.")
    parser.add_argument("images", nargs="+", type=Path, metavar="IMAGE")
    try:
        images = {path: read_pixels(path) for path in parser.parse_args().images}
    except OSError as error:
        parser.error(str(error))

    if not EXPORTED.exists():
        EXPORTED.parent.mkdir(exist_ok=True)
        EXPORTED.write_text(export())
    classify = build(EXPORTED)["main"]

    labels = transformers.AutoConfig.from_pretrained(NAME).id2label
    for path, pixels in images.items():
        (logits,) = classify(pixels)
        weights = np.exp(logits - logits.max())
        print(path)
        for label in np.argsort(-logits)[:5]:
            print(f"{weights[label] / weights.sum():7.1%}  {labels[label]}")


if __name__ == "__main__":
    main()
