"""A seed is a hash of coordinates, never a place in a sequence: no draw depends on what ran before."""

import hashlib
import json

import numpy as np


def derive_seed(*coordinates: object) -> int:
    """Hash JSON-like coordinates, such as (root seed, scenario, replicate), to a 63-bit seed."""
    text = json.dumps(coordinates, sort_keys=True, default=lambda value: value.tolist())
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "big") >> 1


def generator(*coordinates: object) -> np.random.Generator:
    return np.random.default_rng(derive_seed(*coordinates))
