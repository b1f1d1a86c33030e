"""Writes tests/fixtures/detectors: a tiny DETR with what transformers makes of it, exported detectors,
COCO files with the figures of pycocotools, netcal and scikit-learn, and Cal-DETR's losses and gradients.

Needs torch, transformers, onnx, scipy, scikit-learn, pycocotools and netcal.
"""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw
from safetensors.torch import save_file
from scipy.optimize import linear_sum_assignment, minimize_scalar
from sklearn.calibration import _sigmoid_calibration
from sklearn.isotonic import IsotonicRegression
from torch import nn
from torchvision.ops import box_convert, generalized_box_iou
from transformers import DetrConfig, DetrForObjectDetection, DetrImageProcessorPil, ResNetConfig

TESTS = Path(__file__).resolve().parent.parent
sys.path.append(str(TESTS / "bench"))
from box_oracles import coco_figures, every_layer  # noqa: E402

OUT = TESTS / "fixtures" / "detectors"
NAMES = ["N/A", "disc", "tile", "bar", "ring"]
CATEGORY_IDS = {"disc": 0, "tile": 7, "bar": 9007199254740993}


def write_json(name, value):
    (OUT / name).write_text(json.dumps(value, separators=(",", ":")) + "\n")


def tiny_detr():
    backbone = ResNetConfig(
        embedding_size=8,
        hidden_sizes=[8, 8, 8, 16],
        depths=[1] * 4,
        layer_type="basic",
        out_features=["stage4"],
    )
    config = DetrConfig(
        backbone_config=backbone,
        d_model=16,
        encoder_layers=2,
        decoder_layers=3,
        num_queries=12,
        encoder_ffn_dim=24,
        decoder_ffn_dim=24,
        encoder_attention_heads=2,
        decoder_attention_heads=2,
        id2label=dict(enumerate(NAMES)),
    )
    model = DetrForObjectDetection(config).eval()
    for name, tensor in model.state_dict().items():
        if not tensor.is_floating_point():
            continue
        if "query_position" in name:
            tensor.normal_(0, 3)
        elif tensor.dim() > 1:
            gain = 2.5 if "class_labels" in name or "q_proj" in name else 1.3
            tensor.normal_(0, gain / tensor[0].numel() ** 0.5)
        elif name.endswith(("weight", "running_var")):
            tensor.uniform_(0.7, 1.3)
        else:
            tensor.normal_(0, 0.1)
    processor = DetrImageProcessorPil(size={"shortest_edge": 96, "longest_edge": 144})
    # Or else one class would win everywhere.
    pictures = [Image.open(file) for file in sorted((OUT / "images").iterdir())]
    logits = torch.cat(
        [model(processor(picture, return_tensors="pt").pixel_values).logits[0] for picture in pictures]
    )
    layer, gain = model.class_labels_classifier, 1.5 / logits.std(0)
    layer.weight.mul_(gain[:, None])
    layer.bias.sub_(logits.mean(0)).mul_(gain)
    model.save_pretrained(OUT / "detr")
    processor.save_pretrained(OUT / "detr")
    return model, processor


def draw_images(random):
    (OUT / "images").mkdir(parents=True, exist_ok=True)
    for index in range(24):
        size = [(80, 60), (60, 80), (121, 47), (64, 64)][index % 4]
        image = Image.new("RGB", size, tuple(random.integers(0, 256, 3)))
        for shape in ("ellipse", "rectangle", "ellipse"):
            corner = random.uniform(0, 0.6, 2) * size
            far = corner + random.uniform(0.2, 0.5, 2) * size
            getattr(ImageDraw.Draw(image), shape)([*corner, *far], fill=tuple(random.integers(0, 256, 3)))
        image.save(OUT / "images" / f"{index:02}.png", optimize=True)


def detect(model, processor, random):
    """The annotations come from the model's own boxes, so that some are matched, false and missed."""
    images, annotations, expected = [], [], {}
    for index, file in enumerate(sorted((OUT / "images").iterdir())):
        picture = Image.open(file)
        pixels = processor(picture, return_tensors="pt").pixel_values
        logits, _ = every_layer(model, pixels)
        found = processor.post_process_object_detection(model(pixels), 0, [picture.size[::-1]])[0]
        rows = box_convert(found["boxes"], "xyxy", "xywh")
        order = found["scores"].argsort(descending=True)
        centred = logits.double() - logits.double().mean(-1, keepdim=True)
        u = ((centred - centred.mean(0)) ** 2).sum(0) / (len(logits) - 1)
        modulated = (centred[-1] * (1 - u.tanh())).softmax(-1)
        own = [values.gather(1, found["labels"][:, None]) for values in (u, modulated, *logits.softmax(-1))]
        table = torch.cat([rows, found["labels"][:, None], found["scores"][:, None], *own], 1)
        expected[f"{index}.table"] = table[order].float()
        images.append(
            {"id": 40 * index, "file_name": file.name, "width": picture.width, "height": picture.height}
        )
        wanted = [
            (NAMES[label], box.numpy())
            for label, box in zip(found["labels"], rows, strict=True)
            if random.random() < 0.5
        ]
        for name, box in [*wanted, ("tile", np.array([3.0, 3, 9, 9]))]:
            if name in CATEGORY_IDS and index != 5:
                box = (box * random.uniform(0.93, 1.07, 4)).round(2).tolist()
                annotations.append({"image_id": 40 * index, "category_id": CATEGORY_IDS[name], "bbox": box})
    # The second check image, at 70 × 100 px.
    channel, y, x = torch.meshgrid(torch.arange(3), torch.arange(70), torch.arange(100), indexing="ij")
    pattern = ((3 + 2 * channel) * x + 5 * y + x * y + 85 * channel) % 256
    expected["logits"], expected["boxes"] = every_layer(model, pattern[None] / 255)
    save_file({name: tensor.contiguous() for name, tensor in expected.items()}, OUT / "expected.safetensors")
    categories = [{"id": number, "name": name} for name, number in CATEGORY_IDS.items()]
    write_json("annotations.json", {"images": images, "annotations": annotations, "categories": categories})


class Outputs(nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, pixel_values):
        outputs = self.model(pixel_values)
        return outputs.logits, outputs.pred_boxes


class SigmoidDetector(nn.Module):
    """Two layers of 40 queries and 4 classes, so that logits and boxes have one shape."""

    def __init__(self):
        super().__init__()
        self.logits, self.boxes = nn.Linear(3, 320), nn.Linear(3, 160)

    def forward(self, pixel_values, pixel_mask):
        colour = (pixel_values * pixel_mask[:, None]).mean((2, 3))
        return self.boxes(colour).view(-1, 40, 4).sigmoid(), (2 * self.logits(colour) - 3).view(
            -1, 2, 40, 4
        ).transpose(0, 1)


class SamplingDetector(nn.Module):
    def forward(self, pixel_values):
        sampled = nn.functional.grid_sample(pixel_values, torch.zeros(1, 1, 4, 2), align_corners=False)[
            :, :, 0
        ]
        return sampled - 9, sampled.sigmoid()


def export(model, processor):
    example = torch.zeros(1, 3, 96, 128)
    torch.jit.trace(Outputs(model), example, check_trace=False).save(OUT / "detr.pt")
    torch.jit.trace(SamplingDetector(), example).save(OUT / "sampling.pt")
    sigmoid = SigmoidDetector().eval()
    torch.onnx.export(
        sigmoid,
        (example, torch.ones(1, 96, 128, dtype=torch.long)),
        OUT / "sigmoid.onnx",
        dynamo=False,
        input_names=["pixel_values", "pixel_mask"],
        output_names=["pred_boxes", "logits"],
        dynamic_axes={"pixel_values": {2: "h", 3: "w"}, "pixel_mask": {1: "h", 2: "w"}},
    )
    pixels = processor(Image.open(OUT / "images" / "00.png"), return_tensors="pt").pixel_values
    boxes, logits = sigmoid(pixels, torch.ones_like(pixels[:, 0]))
    scores, pairs = logits[-1, 0].sigmoid().flatten().topk(100)
    corners = box_convert(boxes[0, pairs // 4], "cxcywh", "xywh") * torch.tensor([80, 60, 80, 60])
    u = logits[:, 0].var(0).flatten()[pairs]
    write_json(
        "sigmoid.json",
        torch.cat([corners, torch.stack([pairs % 4, scores, u], 1)], 1).double().round(decimals=5).tolist(),
    )


def coco_case(random):
    """With crowds, images with no box or no result, equal scores, and 110 boxes of a class in one image."""
    images = [
        {"id": 3 * index, "file_name": f"{index}.jpg", "width": 200, "height": 160} for index in range(40)
    ]
    annotations, results = [], []

    def some_box():
        return np.concatenate([random.uniform(0, 100, 2), random.uniform(10, 90, 2)]).round()

    for image in images[2:]:
        for _ in range(random.integers(0, 7)):
            box, category = some_box(), int(random.choice([1, 5, 90]))
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": image["id"],
                    "category_id": category,
                    "bbox": box.tolist(),
                    "area": box[2] * box[3],
                    "iscrowd": int(random.random() < 0.1),
                    "segmentation": [[1, 2, 3, 4, 5, 6]],
                }
            )
            for _ in range(random.integers(0, 3)):
                slip = random.uniform(0, 0.3)
                moved = box + box[[2, 3, 2, 3]] * random.uniform(-slip, slip, 4)
                results.append((image["id"], category, moved.round(), 1 - slip * random.random()))
    for image in [*images[1:-1], *[images[7]] * 110]:
        results.append(
            (
                image["id"],
                5 if image is images[7] else int(random.choice([1, 5, 6, 90])),
                some_box(),
                random.random() ** 4,
            )
        )
    categories = [{"id": number, "name": f"class {number}"} for number in (90, 1, 5, 6)]
    write_json(
        "coco.json", {"info": {}, "annotations": annotations, "images": images, "categories": categories}
    )
    # No score lies on a bin's edge, where netcal takes the other side.
    write_json(
        "coco-results.json",
        [
            {
                "image_id": image,
                "category_id": category,
                "bbox": box.tolist(),
                "score": round(round(0.99 * score, 2) + 0.001, 3),
            }
            for image, category, box, score in results
        ],
    )
    figures = coco_figures(OUT / "coco.json", OUT / "coco-results.json")
    scores, right = np.array(figures.pop("scores")), np.array(figures.pop("right"))
    logits = np.log(scores / (1 - scores))
    targets = np.where(right, (right.sum() + 1) / (right.sum() + 2), 1 / ((~right).sum() + 2))
    slope, bias = _sigmoid_calibration(logits, right)
    cooled = minimize_scalar(
        lambda a: np.sum(np.logaddexp(0, a * logits) - targets * a * logits), tol=1e-12
    ).x
    steps = IsotonicRegression().fit_transform(scores, targets).round(11)
    levels = np.unique(steps)
    isotonic = {
        "scores": [0, *(scores[steps == level].mean() for level in levels), 1],
        "confidences": [0, *levels, 1],
    }
    write_json(
        "coco-expected.json",
        figures
        | {
            "platt": {"slope": -slope, "bias": -bias},
            "temperature": {"slope": cooled, "bias": 0},
            "isotonic": isotonic,
        },
    )


def cal_detr_loss(logits, boxes, targets, modulates, mixing):
    """An object at a time, from the formulas. `logits` is images × layers × queries × classes."""
    total = 0
    for layer in range(logits.shape[1]):
        is_last = layer == logits.shape[1] - 1
        seen, wanted, over_objects, objects = [], [], 0, 0
        for all_logits, all_boxes, (classes, truth) in zip(logits, boxes, targets, strict=True):
            z = all_logits[layer]
            if is_last and modulates:
                centred = all_logits - all_logits.mean(-1, keepdim=True)
                z = centred[-1] * (1 - (((centred - centred.mean(0)) ** 2).sum(0) / layer).tanh())
            giou = generalized_box_iou(
                *(box_convert(some, "cxcywh", "xyxy") for some in (all_boxes[layer], truth))
            )
            l1 = (all_boxes[layer][:, None] - truth[None]).abs().sum(-1)
            queries, taken = linear_sum_assignment((5 * l1 - 2 * giou - z.softmax(-1)[:, classes]).detach())
            labels = torch.full((len(z),), z.shape[1] - 1)
            for query, index in zip(queries, taken, strict=True):
                labels[query] = classes[index]
                over_objects += 5 * l1[query, index] + 2 * (1 - giou[query, index])
                objects += 1
                if is_last:
                    others = set(classes[taken].tolist()) - {classes[index].item()}
                    soft = torch.zeros(z.shape[1], dtype=z.dtype)
                    soft[classes[index]] = 0.9 if others else 1
                    for other in others:
                        soft[other] = 0.1 / len(others)
                    over_objects += mixing * nn.functional.cross_entropy(
                        0.9 * z[query] + 0.1 * z[queries].mean(0), soft
                    )
            seen.append(z)
            wanted.append(labels)
        weights = torch.tensor([1] * (logits.shape[-1] - 1) + [0.1], dtype=logits.dtype)
        total += (
            nn.functional.cross_entropy(torch.cat(seen), torch.cat(wanted), weights) + over_objects / objects
        )
    return total


def losses():
    """The images have several classes, one class, no object, and more objects than there are queries."""
    logits = (torch.randn(4, 1, 6, 5) * 2 + torch.randn(4, 3, 6, 5) * 0.6).double().requires_grad_()
    boxes = (torch.rand(4, 3, 6, 4) * 0.5 + 0.15).double().requires_grad_()
    labels = ([0, 2, 2, 3], [1, 1], [], [0, 1, 2, 3, 0, 1, 2, 3])
    targets = [
        (torch.tensor(own, dtype=torch.long), (torch.rand(len(own), 4) * 0.5 + 0.15).double())
        for own in labels
    ]
    tensors = {"logits": logits, "boxes": boxes}
    for index, (classes, truth) in enumerate(targets):
        tensors |= {f"classes.{index}": classes, f"truth.{index}": truth}
    for name, (modulates, mixing) in {
        "plain": (0, 0),
        "modulated": (1, 0),
        "mixed": (0, 0.5),
        "both": (1, 0.5),
    }.items():
        loss = cal_detr_loss(logits, boxes, targets, modulates, mixing)
        by_logits, by_boxes = torch.autograd.grad(loss, (logits, boxes))
        tensors |= {f"{name}.loss": loss[None], f"{name}.logits": by_logits, f"{name}.boxes": by_boxes}
    save_file(
        {name: tensor.detach().float().contiguous() for name, tensor in tensors.items()},
        OUT / "losses.safetensors",
    )


def main():
    torch.manual_seed(3)
    random = np.random.default_rng(3)
    draw_images(random)
    with torch.no_grad():
        model, processor = tiny_detr()
        detect(model, processor, random)
        export(model, processor)
    coco_case(random)
    losses()


if __name__ == "__main__":
    main()
