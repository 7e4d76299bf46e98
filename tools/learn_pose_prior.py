"""Learn resources/priors/resting_poses.npz from SLP-3Dfits: a mixture of Student t over whole poses, and typical limbs.

    ./run exec python tools/learn_pose_prior.py SLP-3Dfits/fits resources/priors/resting_poses.npz
"""
import argparse
import pickle
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2
from scipy.spatial.transform import Rotation
from scipy.special import softmax

Array = NDArray[np.float64]

MIRROR = [0, 2, 1, 3, 5, 4, 6, 8, 7, 9, 11, 10, 12, 14, 13, 15, 17, 16, 19, 18, 21, 20, 23, 22]
LEFT_ARM, LEFT_LEG = [13, 16, 18, 20], [1, 4, 7]
BADLY_ALIGNED_SUBJECT = 7
FREEDOM = 12.0  # of the Student t: an odd pose stays possible
POOLED_POSES = 120.0  # each component's covariance is drawn toward the pooled one as if by this many poses
LEAST_SPREAD = 0.03  # radians
PRONE_SHARE = 0.005


def read_poses(folder: Path, last_subject: int) -> Array:
    """N × 24 × 3 axis-angles, each pose followed later by its mirror image."""
    subjects = [n for n in range(1, last_subject + 1) if n != BADLY_ALIGNED_SUBJECT]
    fits = [pickle.loads(path.read_bytes()) for n in subjects for path in sorted(folder.glob(f"p{n:03}/s[0-9][0-9].pkl"))]
    poses = np.array([np.r_[fit["global_orient"], fit["body_pose"]] for fit in fits], float).reshape(-1, 24, 3)
    return np.concatenate([poses, poses[:, MIRROR] * (1, -1, -1)])


def to_parameters(poses: Array) -> Array:
    """The fitter's parameters from pitch on (src/fitting/parameters.h). Place and heading on the bed are left free."""
    on_bed = Rotation.from_euler("x", np.pi) * Rotation.from_rotvec(poses[:, 0])
    return np.column_stack([on_bed.as_euler("ZXY")[:, 1:], poses[:, 1:].reshape(len(poses), -1)])


def learn_mixture(data: Array, count: int) -> tuple[Array, Array, Array]:
    """Shares, means and scale matrices, by expectation-maximisation."""
    size, dimensions = data.shape
    moving = int((data.std(0) > LEAST_SPREAD).sum())
    emphasis = np.r_[1, 3, np.ones(dimensions - 2)]  # so that no component starts across two postures
    belongs = np.eye(count)[kmeans2(data * emphasis, count, iter=30, minit="++", rng=0)[1]]
    typical = np.ones((size, count))
    for _ in range(15):
        weights, members = belongs * typical, belongs.sum(0)
        means = weights.T @ data / weights.sum(0)[:, None]
        scatter = np.array([(data - mean).T * weight @ (data - mean) for mean, weight in zip(means, weights.T)])
        scales = (scatter + POOLED_POSES * scatter.sum(0) / size) / (members + POOLED_POSES)[:, None, None]
        scales += LEAST_SPREAD**2 * np.eye(dimensions)
        distances = np.column_stack([((data - mean) @ np.linalg.inv(scale) * (data - mean)).sum(1)
                                     for mean, scale in zip(means, scales)])
        belongs = softmax(np.log(members) - np.linalg.slogdet(scales)[1] / 2
                          - (FREEDOM + moving) / 2 * np.log1p(distances / FREEDOM), axis=1)
        typical = (FREEDOM + moving) / (FREEDOM + distances)
    return members / size, means, scales


def with_prone(data: Array, shares: Array, means: Array, scales: Array) -> tuple[Array, Array, Array]:
    """SLP has nobody face down, so a loose, straight body turned over stands in."""
    supine = data[np.abs(data[:, 1]) < 0.3]
    mean = np.median(supine, axis=0)
    mean[:2] = 0, np.pi
    scale = np.diag(np.square(1.5 * supine.std(0) + LEAST_SPREAD))
    return np.r_[shares, PRONE_SHARE], np.vstack([means, mean]), np.concatenate([scales, scale[None]])


def typical_limbs(poses: Array, joints: list[int], directions: Array, count: int) -> Array:
    """The mean angles of groups of limbs that point the same way. `directions` are the bones at rest."""
    turn, ends = Rotation.identity(len(poses)), [np.zeros((len(poses), 3))]
    for joint, direction in zip(joints, directions):
        turn = turn * Rotation.from_rotvec(poses[:, joint])
        ends.append(ends[-1] + turn.apply(direction))
    groups = kmeans2(np.hstack(ends), count, iter=30, minit="++", rng=0)[1]
    return np.array([poses[groups == group][:, joints].mean(0).ravel() for group in range(count)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fits", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--last-subject", type=int, default=70, help="later ones are kept for measuring")
    parser.add_argument("--components", type=int, default=20)
    args = parser.parse_args()
    poses = read_poses(args.fits, args.last_subject)
    data = to_parameters(poses)
    shares, means, scales = with_prone(data, *learn_mixture(data, args.components))
    arms = typical_limbs(poses, LEFT_ARM, np.outer([0.13, 0.26, 0.25, 0.15], (1, 0, 0)), 96)
    legs = typical_limbs(poses, LEFT_LEG, np.array([(0, -0.4, 0), (0, -0.4, 0), (0, -0.05, 0.15)]), 48)
    np.savez_compressed(args.out, freedom=np.array([FREEDOM]), shares=np.float32(shares), means=np.float32(means),
                        scales=np.float32(scales.reshape(-1, data.shape[1])), left_arms=np.float32(arms),
                        left_legs=np.float32(legs))
    print(f"{len(poses) // 2} poses; roll of each component: {np.round(means[:, 1], 1)}")


if __name__ == "__main__":
    main()
