"""Writes what PyTorch makes of BodyPressure's networks, for published_test to match.

The weights are too large to keep, so both sides work them out from a recipe. Given a folder, this instead saves the
whole modules there, in both containers and as state dicts, for the test to find in REPOSE_SAVED_MODULES.
It needs PyTorch, SciPy, and OpenCV up to 4.10, which warps as it did for the authors.
"""
import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

import modules
import steps
from steps import Array

MAT_FROM_PIXEL = np.array([[1.31, 0.02, -9.3], [-0.03, 1.28, -4.1], [1e-4, -2e-4, 1]])
MASS_KG = 68.7


def scrambled(count: int, seed: int) -> Array:
    """From −1 to 1, by a hash that any language can repeat."""
    bits: Array = (np.arange(count, dtype=np.uint32) + np.uint32(seed * 1_000_003)) * np.uint32(2_654_435_761)
    bits = (bits ^ bits >> 15) * np.uint32(2_246_822_519)
    return np.asarray((bits ^ bits >> 13) / 2**31 - 1)


def middle_and_reach(name: str, tensor: Tensor) -> tuple[float, float]:
    """Such that signals neither fade nor grow from layer to layer."""
    if tensor.dim() == 0:
        return 0, 0
    if tensor.dim() > 1:
        takes_millimetres = tensor.shape[1] <= 3 and not name.startswith("CNN")
        return 0, (6 / tensor[0].numel()) ** 0.5 / (2000 if takes_millimetres else 1) * (8 if ".fc" in name else 1)
    if name.endswith("running_var"):
        return 1, 0.3
    if name.endswith("weight"):
        return (0.3, 0.1) if "bn2" in name else (1, 0.2)
    # These two leave each mask partly on and partly off.
    return {"resnetunet.conv_last.bias": (2.4, -2.1), "CNN_pack_3x3.6.bias": (0.5, 0.1)}.get(name, (0, 0.1))


def fill(module: nn.Module) -> str:
    """Gives the recipe: a line for each tensor, with its name, middle, reach and shape. Its seed is the line's number."""
    lines: list[str] = []
    for name, tensor in module.eval().state_dict().items():
        if not name.startswith("resnet_fc_last"):
            middle, reach = middle_and_reach(name, tensor)
            tensor.copy_(torch.from_numpy(middle + reach * scrambled(tensor.numel(), len(lines))).view(tensor.shape))
            lines.append(" ".join(map(str, [name, middle, reach, *tensor.shape])))
    return "\n".join(lines)


def recordings() -> dict[str, Array]:
    """A bed with a mound on it, a headboard, a gap at its foot, hair and lost readings."""
    random = np.random.default_rng(0)
    row, column = np.indices((160, 80))
    mound = np.exp(-((row - 80) / 50) ** 2 - ((column - 38) / 12) ** 2)
    raw = 2101 - 200 * mound + random.integers(-2, 3, row.shape)
    raw[:9, 20:60], raw[146:, :50], raw[22:27, 34:40] = 1650, 2600, 1500
    raw[random.random(row.shape) < 0.004] = 0
    readings = np.kron(random.integers(0, 255, (24, 12)) * (random.random((24, 12)) < 0.3), np.ones((8, 7)))
    points = (random.random((900, 3)) * (0.5, 2.1, 0.2) + (-0.05, -0.1, -0.05))
    return {"raw": raw.astype(np.uint16), "mat_from_pixel": MAT_FROM_PIXEL, "readings": readings.astype(np.uint8),
            "vertices": points.astype(np.float32)}


def image(values: Array) -> Tensor:
    return torch.from_numpy(values.astype(np.float32))[None, None]


def answers(stages: dict[str, nn.Module], depth: Array, vertices: Array) -> dict[str, dict[str, Array]]:
    """Both second stages take their first's answer. BPWnet's and CAL take `vertices` in place of a body's."""
    start = np.zeros(89, np.float32)
    start[10:13] = 0.314, 0.914, 0.1
    found = {}
    top = np.kron(steps.dmr(vertices), np.ones((2, 2)))
    inputs = [image(depth), torch.cat([image(depth), image(np.maximum(-top, 0)), image(100 * (top < 0))], 1)]
    values = start
    for name, images in zip(("bpwnet-mod1", "bpwnet-mod2"), inputs):
        values = values + 0.01 * stages[name].get_submodule("resnet")(images)[0].numpy()
        found[name] = steps.parameters(values)

    sinking = steps.pmr(vertices, -12.5)
    maps = [image(np.maximum(-sinking, 0))] + [vars(stages["bpwnet-cal"])[f"resnet_cc{axis}"][:1] for axis in "xy"]
    pressure = stages["bpwnet-cal"].get_submodule("CNN_pack_3x3")(torch.cat(maps, 1))
    found["bpwnet-cal"] = {"sinking": sinking, "pressure": pressure.numpy()}
    male = torch.tensor(np.r_[0, 1, found["bpwnet-mod2"]["betas"]], dtype=torch.float32)
    found["betanet"] = {"size": stages["betanet"].get_submodule("FC_pack_64")(male).numpy()}

    values, images, body, pressure = start, image(depth), torch.zeros(1), torch.zeros(1)
    for name in ("bpbnet-mod1", "bpbnet-mod2"):
        outputs, full = modules.run_unet(stages[name], images)
        halved = functional.avg_pool2d(full, 2)
        values = values + 0.01 * outputs[0].numpy()
        body = (100 * full[:, :1] + body) * (full[:, 1:2] + (body > 0) > 0.5)
        pressure = (10 * halved[:, 2:3] + pressure) * (halved[:, 3:] + (pressure > 0) > 0.5)
        images = torch.cat([image(depth), body, 100 * (body > 0)], 1)
        found[name] = steps.parameters(values) | {"body_depth": body.numpy(), "pressure": pressure.numpy()}
    return found


def main() -> None:
    torch.set_grad_enabled(False)
    stages = {"bpwnet-mod1": modules.bpwnet_stage(1), "bpwnet-mod2": modules.bpwnet_stage(3), "bpwnet-cal": modules.cal(),
              "betanet": modules.betanet(), "bpbnet-mod1": modules.bpbnet_stage(1), "bpbnet-mod2": modules.bpbnet_stage(3)}
    arrays = {f"{name}/recipe": np.array(fill(module).encode()) for name, module in stages.items()}
    if sys.argv[1:]:
        for form in ("zip", "legacy", "state"):
            (folder := Path(sys.argv[1]) / form).mkdir(parents=True, exist_ok=True)
            for name, module in stages.items():
                content = module.state_dict() if form == "state" else module
                torch.save(content, folder / f"{name}.pt", _use_new_zipfile_serialization=form != "legacy")
        return
    arrays |= recordings()
    arrays["depth"] = steps.cleaned_depth(arrays["raw"], MAT_FROM_PIXEL)
    arrays["reference"] = steps.reference_pressure(arrays["readings"], MASS_KG)
    for name, answer in answers(stages, arrays["depth"], arrays["vertices"]).items():
        arrays |= {f"{name}/{key}": values.astype(np.float32) for key, values in answer.items()}
    np.savez_compressed(Path(__file__).parent / "pytorch.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
