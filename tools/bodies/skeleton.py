"""From MakeHuman's rig and A-pose to SMPL's 24 joints and T-pose."""

import numpy as np

from makehuman import Floats

PARENTS = [-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21]
MIRROR = [0, 2, 1, 3, 5, 4, 6, 8, 7, 9, 11, 10, 12, 14, 13, 15, 17, 16, 19, 18, 21, 20, 23, 22]
PELVIS, NECK, HEAD = 0, 12, 15
HIP, KNEE, ANKLE, FOOT, COLLAR, SHOULDER, ELBOW, WRIST, HAND = 1, 4, 7, 10, 13, 16, 18, 20, 22  # The left ones.
SPINE = [3, 6, 9]
FLIP = np.array([-1.0, 1.0, 1.0])

# Each middle and left joint as a blend of MakeHuman's. The limbs keep their anatomical pivots; the spine and collars
# move to about where SMPL has them, so that its angles bend this body in the same places.
PLACES = {
    PELVIS: {"pelvis": 0.65, "spine-4": 0.35},
    SPINE[0]: {"spine-4": 0.3, "spine-3": 0.7},
    SPINE[1]: {"spine-2": 0.85, "spine-1": 0.15},
    SPINE[2]: {"spine-2": 0.35, "spine-1": 0.65},
    NECK: {"neck": 1.0},
    HEAD: {"neck": 0.2, "head": 0.8},
    HIP: {"l-upper-leg": 1.0},
    KNEE: {"l-knee": 1.0},
    ANKLE: {"l-ankle": 1.0},
    FOOT: {"l-foot-1": 1.0},
    COLLAR: {"l-clavicle": 0.7, "l-shoulder": 0.3},
    SHOULDER: {"l-shoulder": 1.0},
    ELBOW: {"l-elbow": 1.0},
    WRIST: {"l-hand": 1.0},
    HAND: {"l-finger-2-1": 0.25, "l-finger-3-1": 0.5, "l-finger-5-1": 0.25},
}
BONES = {"neck": NECK, "head": HEAD, "thigh": HIP, "calf": KNEE, "foot": ANKLE, "ball": FOOT, "clavicle": COLLAR}
BONES |= {"upperarm": SHOULDER, "lowerarm": ELBOW, "hand": WRIST, "thumb": WRIST}
BONES |= {"index": HAND, "middle": HAND, "ring": HAND, "pinky": HAND}


def place_joints(landmarks: dict[str, Floats]) -> Floats:
    joints = np.zeros((len(PARENTS), 3))
    for joint, blend in PLACES.items():
        joints[joint] = np.sum([share * landmarks[name] for name, share in blend.items()], axis=0)
        joints[MIRROR[joint]] = joints[joint] * FLIP
    return joints


def merge_weights(bone_weights: dict[str, Floats], skin: Floats, joints: Floats) -> Floats:
    """A row for each vertex and a column for each of SMPL's joints."""
    weights = np.zeros((len(skin), len(PARENTS)))
    for bone, values in bone_weights.items():
        joint = BONES.get(bone.split("_")[0], PELVIS)
        weights[:, MIRROR[joint] if bone.endswith("_r") else joint] += values
    # The spine's joints have moved, so the trunk is shared out afresh by height.
    for joint in SPINE:
        ramp = np.clip(0.5 + (skin[:, 1] - joints[joint, 1]) / 0.16, 0, 1)
        weights[:, joint] = weights[:, PARENTS[joint]] * ramp**2 * (3 - 2 * ramp)
        weights[:, PARENTS[joint]] -= weights[:, joint]
    weights /= weights.sum(axis=1, keepdims=True)
    return weights


def to_t_pose(skin: Floats, landmarks: dict[str, Floats], weights: Floats) -> tuple[Floats, Floats]:
    """The skin and the joints with the arms level, palms down, and the legs hanging straight."""
    joints = place_joints(landmarks)
    forward = np.array([0.0, 0.0, 1.0])
    upper_arm, forearm = joints[ELBOW] - joints[SHOULDER], joints[WRIST] - joints[ELBOW]
    hinge = np.cross(upper_arm, forearm)
    knuckles = landmarks["l-finger-2-1"] - landmarks["l-finger-5-1"]

    def turn(along: Floats, across: Floats, to_along: list[float], to_across: list[float]) -> Floats:
        return _frame(np.array(to_along), np.array(to_across)) @ _frame(along, across).T

    hand = turn(joints[HAND] - joints[WRIST], knuckles, [1, 0, -0.05], [0, 0, 1])
    left = {
        HIP: turn(joints[KNEE] - joints[HIP], forward, [0.02, -1, 0.02], [0, 0, 1]),
        KNEE: turn(joints[ANKLE] - joints[KNEE], forward, [-0.02, -1, -0.08], [0, 0, 1]),
        COLLAR: turn(np.array([1.0, 0.0, 0.0]), forward, [1, 0.1, -0.1], [0, 0, 1]),
        SHOULDER: turn(upper_arm, hinge, [1, -0.04, -0.08], [0, -1, 0]),
        ELBOW: turn(forearm, hinge, [1, 0.02, 0], [0, -1, 0]),
        WRIST: hand,
        HAND: hand,
    }
    rotations = np.tile(np.eye(3), (len(PARENTS), 1, 1))
    # SMPL stands with its shoulders behind its pelvis, where MakeHuman has them in front.
    rotations[[*SPINE, NECK]] = turn(np.array([0.0, 1.0, 0.0]), forward, [0, 1, -0.08], [0, 0, 1])
    for joint, rotation in left.items():
        rotations[joint], rotations[MIRROR[joint]] = rotation, rotation * np.outer(FLIP, FLIP)
    posed = joints.copy()
    for joint, parent in list(enumerate(PARENTS))[1:]:
        posed[joint] = posed[parent] + rotations[parent] @ (joints[joint] - joints[parent])
    shifts = posed - np.einsum("jab,jb->ja", rotations, joints)
    blended = (weights @ rotations.reshape(-1, 9)).reshape(-1, 3, 3)
    return np.einsum("vab,vb->va", blended, skin) + weights @ shifts, posed


def _frame(along: Floats, across: Floats) -> Floats:
    normal = np.cross(along, across)
    axes = np.column_stack([along, np.cross(normal, along), normal]).astype(float)
    axes /= np.linalg.norm(axes, axis=0)
    return axes
