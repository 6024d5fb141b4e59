"""Optimal tour lengths of TSPLIB instances (G. Reinelt).

They serve only to report a gap. An instance is recognized by its content, since an edited
file that keeps its name has another optimum.
"""

import hashlib

from simho_metaheuristics.problems.tsp.distances import Distances

# name: (optimum, digest)
OPTIMA = {
    "a280": (2579, "b4c7edbd1e29f303"),
    "att48": (10628, "dfbb221cd8980f4f"),
    "bayg29": (1610, "df1f1cba0918e1c2"),
    "bays29": (2020, "d9207cb772ba1904"),
    "berlin52": (7542, "203598848e84a374"),
    "burma14": (3323, "fd90a791e8bd352d"),
    "d198": (15780, "2294ff1a8a1e7ee0"),
    "dsj1000": (18659688, "7e182f4ba8591810"),
    "eil51": (426, "1c79f26e3977df53"),
    "fl417": (11861, "b74a6daed86523a9"),
    "fnl4461": (182566, "71a9120c4081b2c8"),
    "ftv35": (1473, "be49d474f0934896"),
    "gil262": (2378, "49f5de9ed72694d2"),
    "gr120": (6942, "22281354fe574eb0"),
    "gr17": (2085, "482b8d937439917e"),
    "gr24": (1272, "263bd2499a0b4763"),
    "kroA100": (21282, "0ec869b6f0bfd740"),
    "lin318": (42029, "584d1eadb91fc964"),
    "pcb3038": (137694, "c22b022ae6198a32"),
    "pcb442": (50778, "317b4d09c832dcbe"),
    "pr1002": (259045, "37c338dc5d942c76"),
    "pr136": (96772, "4c49c0b42eee6814"),
    "pr226": (80369, "2d96c74312c7c68d"),
    "pr439": (107217, "0cdc758f701ef039"),
    "rat195": (2323, "e3d0a0dff84ac2d3"),
    "ry48p": (14422, "43be9e470b5c47a3"),
    "si175": (21407, "2a561f099042fe63"),
    "ulysses22": (7013, "13c375b7890f5e77"),
}


def digest(distances: Distances) -> str:
    content = bytes([distances.metric]) + (distances.table + 0.0).astype("<f8").tobytes()
    return hashlib.sha256(content).hexdigest()[:16]


def known_optimum(distances: Distances) -> float | None:
    return {known: optimum for optimum, known in OPTIMA.values()}.get(digest(distances))
