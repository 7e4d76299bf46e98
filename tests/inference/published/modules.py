"""BodyPressure's networks as PyTorch modules, with the structure and the names that its checkpoints have."""
import torch
from torch import Tensor, nn
from torch.nn import functional


class BasicBlock(nn.Module):  # type: ignore[misc,unused-ignore]
    def __init__(self, given: int, made: int) -> None:
        super().__init__()
        self.conv1 = nn.Conv2d(given, made, 3, made // given, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(made)
        self.conv2 = nn.Conv2d(made, made, 3, 1, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(made)
        narrowing = nn.Conv2d(given, made, 1, 2, bias=False)
        self.downsample = None if given == made else nn.Sequential(narrowing, nn.BatchNorm2d(made))

    def forward(self, flow: Tensor) -> Tensor:
        shortcut = flow if self.downsample is None else self.downsample(flow)
        return torch.relu(self.bn2(self.conv2(self.bn1(self.conv1(flow)).relu())) + shortcut)


def blocks(given: int, made: int, count: int) -> nn.Sequential:
    return nn.Sequential(BasicBlock(given, made), *(BasicBlock(made, made) for _ in range(count - 1)))


def resnet34(channels: int) -> nn.Sequential:
    layers = {"conv1": nn.Conv2d(channels, 64, 7, 2, 3, bias=False), "bn1": nn.BatchNorm2d(64), "relu": nn.ReLU(),
              "maxpool": nn.MaxPool2d(3, 2, 1), "layer1": blocks(64, 64, 3), "layer2": blocks(64, 128, 4),
              "layer3": blocks(128, 256, 6), "layer4": blocks(256, 512, 3), "avgpool": nn.AdaptiveAvgPool2d(1),
              "flatten": nn.Flatten(), "fc": nn.Linear(512, 89)}
    network = nn.Sequential()
    for name, layer in layers.items():
        network.add_module(name, layer)
    vars(network)["_norm_layer"] = nn.BatchNorm2d
    return network


def holder(**parts: object) -> nn.Module:
    module = nn.Module()
    for name, part in parts.items():
        setattr(module, name, part)
    return module


def rectified(given: int, made: int, kernel: int) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(given, made, kernel, padding=kernel // 2), nn.ReLU())


def bpwnet_stage(channels: int) -> nn.Module:
    resnet = resnet34(channels)
    return holder(resnet=resnet, resnet_fc_last=nn.Sequential(resnet[-1]), dtype=torch.FloatTensor,
                  zeros_z=torch.zeros(128, 24, 1))


def bpbnet_stage(channels: int) -> nn.Module:
    layers = list(resnet34(channels))
    parts = {"layer0": nn.Sequential(*layers[:3]), "layer1": nn.Sequential(*layers[3:5]), "layer2": layers[5],
             "layer3": layers[6], "layer4": layers[7], "fc_output": layers[-1], "conv_last": nn.Conv2d(64, 4, 1)}
    for name, kernel, sizes in (("layer{}_1x1", 1, [(64, 64), (64, 64), (128, 128), (256, 256), (512, 256)]),
                                ("conv_up{}", 3, [(192, 64), (320, 128), (384, 256), (512, 256)]),
                                ("conv_original_size{}", 3, [(channels, 64), (64, 64), (128, 64)])):
        parts |= {name.format(level): rectified(*size, kernel) for level, size in enumerate(sizes)}
    return holder(resnetunet=holder(**parts), resnet_zeros=torch.ones(128, channels, 128, 5))


def run_unet(stage: nn.Module, images: Tensor) -> tuple[Tensor, Tensor]:
    part = stage.get_submodule("resnetunet").get_submodule
    margin = vars(stage)["resnet_zeros"][:1]
    flow = images = torch.cat([margin, images, margin], 3)
    skips = []
    for level in range(5):
        flow = part(f"layer{level}")(flow)
        skips.append(part(f"layer{level}_1x1")(flow))
    outputs = part("fc_output")(flow.mean((2, 3)))
    flow = skips.pop()
    skips.insert(0, part("conv_original_size1")(part("conv_original_size0")(images)))
    for name in ("conv_up3", "conv_up2", "conv_up1", "conv_up0", "conv_original_size2"):
        flow = functional.interpolate(flow, scale_factor=2, mode="bilinear", align_corners=True)
        flow = part(name)(torch.cat([flow, skips.pop()], 1))
    return outputs, part("conv_last")(flow)[..., 5:-5]


def cal() -> nn.Module:
    sizes = [(3, 64, 1), (64, 64, 3), (64, 64, 3), (64, 1, 1)]
    return holder(CNN_pack_1x1=rectified(1, 32, 1),
                  CNN_pack_3x3=nn.Sequential(*(layer for size in sizes for layer in rectified(*size))),
                  resnet_ccx=(torch.arange(64.0) / 6.3).view(64, 1).repeat(128, 1, 1, 27),
                  resnet_ccy=torch.zeros(128, 1, 64, 27), resnet_zeros=torch.zeros(128, 1, 1, 27))


def betanet() -> nn.Module:
    return holder(FC_pack_64=nn.Sequential(nn.Linear(12, 128), nn.ReLU(), nn.Linear(128, 2)))
