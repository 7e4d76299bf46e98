"""Writes the files beside it with NumPy, SciPy and Python themselves: ./run exec python tests/formats/files/make.py"""
import pickle
import sys
import types
from pathlib import Path

import numpy as np
from scipy import io, sparse


class Ch:
    """Pickles as chumpy's class does."""

    __module__ = "chumpy.ch"

    def __init__(self, **state: object) -> None:
        vars(self).update(state, _dirty_vars={"x"}, _itr=None)


class Select(Ch):
    __module__ = "chumpy.reordering"


def main() -> None:
    for name in ("chumpy", "chumpy.ch", "chumpy.reordering"):
        sys.modules[name] = types.ModuleType(name)
        vars(sys.modules[name]).update(Ch=Ch, Select=Select)
    here = Path(__file__).parent
    # Each of these holds 0 to 23 as 2×3×4.
    count = np.arange(24).reshape(2, 3, 4)
    plain = {"f8": count.astype("f8"), "f2": count.astype("f2"), "big_endian": count.astype(">i4"),
             "fortran": np.asfortranarray(count.astype("u2")),
             "permuted": count.transpose(1, 0, 2).copy().transpose(1, 0, 2)}
    wrapped = {"ch": Ch(x=plain["f8"]), "lists": count.tolist(),
               "select": Select(a=Ch(x=np.arange(30.0)[::-1].copy()), idxs=29 - count.ravel(), preferred_shape=(2, -1, 4))}
    holes = np.array([[0, 1.5, 0], [-2, 0, 3]])
    cycle: list[object] = []
    cycle.append(cycle)
    others = {"csc": sparse.csc_matrix(holes), "csr": sparse.csr_array(holes), "scalar": np.float32(2.5),
              "info": {"name": "naïve €\n\\", "count": -70000}, "cycle": cycle, "huge": 10**30}
    for protocol in range(6):
        (here / f"protocol{protocol}.pkl").write_bytes(pickle.dumps(plain | wrapped | others, protocol))
    np.savez(here / "numpy.npz", allow_pickle=True, text=np.array("naïve €"), objects=np.array([None]), **plain)
    io.savemat(here / "scipy.mat", {"f8": plain["f8"], "u1": count.astype("u1"), "text": "words"}, do_compression=True)


if __name__ == "__main__":
    main()
