"""Writes the checkpoints beside it with PyTorch itself: python tests/formats/files/make_torch.py"""
from pathlib import Path

import torch


def main() -> None:
    here = Path(__file__).parent
    # A legacy file holds the path and the whole source of each class.
    vars(torch.serialization)["get_source_lines_and_file"] = lambda kind: ([f"class {kind.__name__}"], 0, "source.py")
    # Each of these holds 0 to 23 as 2×3×4.
    count = torch.arange(24).reshape(2, 3, 4)
    tensors = {name: count.to(getattr(torch, name)) for name in ("float", "half", "double", "bfloat16", "long", "uint8")}
    tensors["permuted"] = count.permute(2, 0, 1).contiguous().permute(1, 2, 0)
    tensors["sliced"] = (torch.arange(-5, 60) / 2)[5:53:2].reshape(2, 3, 4)

    convolution = torch.nn.Conv1d(3, 2, 4, bias=False)
    convolution.weight.data = count.float()
    module = torch.nn.Module()
    module.add_module("layers", torch.nn.Sequential(convolution, torch.nn.ReLU(), torch.nn.BatchNorm1d(2)))
    module.add_module("alias", convolution)
    vars(module).update(plain=tensors["sliced"], kind=torch.nn.BatchNorm1d, itself=module)
    cycle: dict[str, object] = {}
    cycle.update(one=cycle, other=cycle)

    for container, zipped in (("zip", True), ("legacy", False)):
        contents = {"module": module, "nested": {"epoch": 3, "optimizer": {"step": count}, "state_dict": tensors}}
        for name, content in contents.items():
            torch.save(content, here / f"{name}_{container}.pt", _use_new_zipfile_serialization=zipped)
    torch.save(torch.nn.DataParallel(module).state_dict(), here / "parallel.pt")
    torch.save(cycle, here / "cycle.pt")
    torch.save({"huge": torch.zeros(1).expand(40_000, 40_000)}, here / "huge.pt")


if __name__ == "__main__":
    main()
