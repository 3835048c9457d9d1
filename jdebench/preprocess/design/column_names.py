"""What a column's name says about it. Values alone cannot tell six donors from six subtypes."""

import re

_UNITS = (
    "donor patient pat pt subject subj individual ind indiv participant person mouse mice rat animal pig "
    "fish plant embryo litter cage family twin clone line organoid replicate rep biorep sample specimen "
    "biosample biopsy library ident unit case"
)
_BATCHES = (
    "batch plate run lane flowcell chip slide site centre center study cohort lab platform pool plex date"
)
_CATEGORIES = (
    "type subtype celltype class subclass group status state condition diagnosis disease histology grade "
    "stage cluster clusters louvain leiden annotation label labels tissue treatment response "
    "genotype time day dose"
)
_TRAITS = "age sex gender bmi weight height survival"


def _has_word(name: object, words: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).casefold()
    found = {word.removesuffix("id") for word in re.findall(r"[a-z]+", spaced)} | set(
        re.findall(r"[a-z]+", spaced)
    )
    return not found.isdisjoint(words.split())


def names_a_batch(name: object) -> bool:
    return _has_word(name, _BATCHES)


def names_a_property(name: object) -> bool:
    """As `patient age`, `sample type` and `plate` do."""
    return _has_word(name, f"{_BATCHES} {_CATEGORIES} {_TRAITS}")


def names_a_unit(name: object) -> bool:
    """As `donor` and `study_subject_id` do, and `donor sex` does not: the last telling word decides."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(name))
    telling = [word for word in words if _has_word(word, _UNITS) or names_a_property(word)]
    return bool(telling) and _has_word(telling[-1], _UNITS) and not _has_word(name, _TRAITS)
