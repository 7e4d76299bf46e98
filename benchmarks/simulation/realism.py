"""Simulated pressure images beside PmatData's real ones: a picture, a table, and a classifier's score."""
from dataclasses import dataclass
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional

Array = NDArray[np.float32]

GROUPS = {"supine": (1, 8, 9, 10, 11, 12), "raised": (15, 16, 17), "left": (3, 14), "left, wedge": (6, 7),
          "right": (2, 13), "right, wedge": (4, 5)}
SUPINE, LEFT, RIGHT = range(3)
POSTURE_OF_GROUP = np.array([SUPINE, SUPINE, LEFT, LEFT, RIGHT, RIGHT])
JUNK_FRAMES = 2


@dataclass
class Frames:
    images: Array  # N × 64 × 32, from above, each with a mean of 1
    groups: NDArray[np.int64]  # indices into GROUPS

    def __post_init__(self) -> None:
        self.images = (self.images / self.images.mean((1, 2), keepdims=True)).astype(np.float32)

    @staticmethod
    def simulated(images: Array, postures: NDArray[np.int64], raised_or_wedged: NDArray[np.bool_]) -> "Frames":
        return Frames(images, 2 * postures + raised_or_wedged)

    @staticmethod
    def real(folder: Path, people: range, stride: int = 1) -> "Frames":
        images, groups = [], []
        for person in people:
            for group, files in enumerate(GROUPS.values()):
                for number in files:
                    frames = np.loadtxt(folder / f"S{person}/{number}.txt")[JUNK_FRAMES:][stride // 2::stride]
                    images.append(frames.reshape(-1, 64, 32)[:, :, ::-1])  # PmatData is seen from below
                    groups += [group] * len(frames)
        return Frames(np.concatenate(images), np.array(groups))


def measures(images: Array) -> dict[str, float]:
    """Medians. A cell is in contact above half the image's mean, which leaves out a real mat's faint background."""
    contact = images > 0.5
    cells = contact.sum((1, 2))
    along = images.sum(2).cumsum(1) / images[0].size
    return {"cells in contact": float(np.median(cells)),
            "peak / mean": float(np.median(images.max((1, 2)) * cells / (images * contact).sum((1, 2)))),
            **{f"row of {share:.0%} load": float(np.median((along < share).sum(1))) for share in (0.25, 0.5, 0.75, 0.9)}}


def compare(simulated: Frames, real: Frames, picture: Path) -> None:
    examples = 5
    figure, axes = plt.subplots(len(GROUPS), 2 * examples + 3, figsize=(14, 13), layout="constrained")
    print(f"{'real / simulated':14}", *(f"{name:>17}" for name in measures(real.images)))
    for group, name in enumerate(GROUPS):
        both = [frames.images[frames.groups == group] for frames in (real, simulated)]
        print(f"{name:14}", *(f"{a:9.1f} /{b:6.1f}" for a, b in zip(*(measures(images).values() for images in both))))
        for side, (images, source) in enumerate(zip(both, ("real", "simulated"))):
            shown = [*images[np.linspace(0, len(images) - 1, examples).astype(int)], images.mean(0)]
            for column, image in enumerate(shown):
                panel = axes[group, side * (examples + 1) + column]
                panel.imshow(image, vmin=0, vmax=14, cmap="viridis")
                panel.set(xticks=[], yticks=[], title=(source, "mean")[column == examples] if group == 0 else "")
            axes[group, -1].plot(images.mean((0, 2)), range(64), label=source)
        axes[group, 0].set_ylabel(name)
        axes[group, -1].set(ylim=(63, 0), xticks=[], yticks=[])
    axes[0, -1].set_title("load by row")
    figure.legend(*axes[0, -1].get_legend_handles_labels(), loc="outside lower right", ncols=2)
    figure.savefig(picture, dpi=110)


def network_input(images: Array) -> torch.Tensor:
    return torch.from_numpy(images).log1p()[:, None]


def train_classifier(frames: Frames, seed: int, epochs: int = 12) -> nn.Module:
    """A small convolutional network. Mirroring an image exchanges left and right."""
    torch.manual_seed(seed)
    layers: list[nn.Module] = []
    for inputs, outputs, stride in ((1, 16, 2), (16, 32, 2), (32, 32, 1), (32, 64, 2), (64, 64, 1)):
        layers += [nn.Conv2d(inputs, outputs, 3, stride, 1), nn.BatchNorm2d(outputs), nn.ReLU()]
    network = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(64, 3))
    images, labels = network_input(frames.images), torch.from_numpy(POSTURE_OF_GROUP[frames.groups])
    images, labels = torch.cat([images, images.flip(3)]), torch.cat([labels, torch.tensor([SUPINE, RIGHT, LEFT])[labels]])
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(labels)).split(64)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=len(batches))
    for batch in batches:
        left, top = torch.randint(0, 7, (2,)).tolist()
        shifted = functional.pad(images[batch], (3, 3, 3, 3))[..., top:top + 64, left:left + 32]
        optimiser.zero_grad()
        functional.cross_entropy(network(shifted), labels[batch], label_smoothing=0.05).backward()
        optimiser.step()
        schedule.step()
    return network.eval()


def score(network: nn.Module, frames: Frames) -> str:
    with torch.no_grad():
        answers = torch.cat([network(batch).argmax(1) for batch in network_input(frames.images).split(256)]).numpy()
    right = answers == POSTURE_OF_GROUP[frames.groups]
    by_group = ", ".join(f"{name} {right[frames.groups == group].mean():.0%}" for group, name in enumerate(GROUPS))
    return f"{right.mean():.1%} of {len(right)} frames ({by_group})"
