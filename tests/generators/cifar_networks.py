"""The WideResNets and DenseNets that CIFAR checkpoints come from, under each public port's tensor names."""

import torch
from torch import nn


def convolution(width_in, width, side, stride=1, bias=False):
    return nn.Conv2d(width_in, width, side, stride, side // 2, bias=bias)


class BiasedWideBlock(nn.Module):
    def __init__(self, width_in, width, stride):
        super().__init__()
        self.bn1, self.conv1 = nn.BatchNorm2d(width_in), convolution(width_in, width, 3, bias=True)
        self.bn2, self.conv2 = nn.BatchNorm2d(width), convolution(width, width, 3, stride, bias=True)
        projection = [convolution(width_in, width, 1, stride, bias=True)] if width_in != width else []
        self.shortcut = nn.Sequential(*projection)

    def forward(self, x):
        return self.conv2(self.bn2(self.conv1(self.bn1(x).relu())).relu()) + self.shortcut(x)


class BiasedWideResNet(nn.Module):
    """meliketoy's layout, as WideResNet-16-2."""

    def __init__(self, classes):
        super().__init__()
        self.conv1 = convolution(3, 16, 3, bias=True)
        self.layer1, self.layer2, self.layer3 = (
            nn.Sequential(BiasedWideBlock(a, 2 * a, stride), BiasedWideBlock(2 * a, 2 * a, 1))
            for a, stride in [(16, 1), (32, 2), (64, 2)]
        )
        self.bn1, self.linear = nn.BatchNorm2d(128), nn.Linear(128, classes)

    def forward(self, x):
        x = self.layer3(self.layer2(self.layer1(self.conv1(x))))
        return self.linear(self.bn1(x).relu().mean((2, 3)))


class DenseLayer(nn.Module):
    def __init__(self, width_in, growth, bottleneck, new_first):
        super().__init__()
        self.bottleneck, self.new_first = bottleneck, new_first
        self.bn1 = nn.BatchNorm2d(width_in)
        self.conv1 = convolution(width_in, 4 * growth, 1) if bottleneck else convolution(width_in, growth, 3)
        if bottleneck:
            self.bn2, self.conv2 = nn.BatchNorm2d(4 * growth), convolution(4 * growth, growth, 3)

    def forward(self, x):
        new = self.conv1(self.bn1(x).relu())
        if self.bottleneck:
            new = self.conv2(self.bn2(new).relu())
        return torch.cat([new, x] if self.new_first else [x, new], 1)


def named(**modules):
    sequence = nn.Sequential()
    for name, module in modules.items():
        sequence.add_module(name, module)
    return sequence


def densenet(port, classes, bottleneck=True, growth=12, layers=3):
    """`port` is andreasveit, bamos, bearpaw or kuangliu."""
    width = 2 * growth
    parts = {"conv1": convolution(3, width, 3)}
    for number in (1, 2, 3):
        block = nn.Sequential(
            *(DenseLayer(width + i * growth, growth, bottleneck, port == "kuangliu") for i in range(layers))
        )
        parts |= (
            {f"block{number}": named(layer=block)} if port == "andreasveit" else {f"dense{number}": block}
        )
        width += layers * growth
        if number < 3:
            one = "" if port == "kuangliu" else "1"
            steps = {f"bn{one}": nn.BatchNorm2d(width), "relu": nn.ReLU()}
            steps |= {f"conv{one}": convolution(width, width // 2, 1), "pool": nn.AvgPool2d(2)}
            parts[f"trans{number}"] = named(**steps)
            width //= 2
    parts["bn1" if port in ("andreasveit", "bamos") else "bn"] = nn.BatchNorm2d(width)
    parts |= {"relu": nn.ReLU(), "pool": nn.AdaptiveAvgPool2d(1), "flatten": nn.Flatten()}
    parts["linear" if port == "kuangliu" else "fc"] = nn.Linear(width, classes)
    return named(**parts)
