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
    "genotype time day dose source description"
)
_TRAITS = "age sex gender bmi weight height survival"
_ENDINGS = "id ids identifier uuid name number num no nr code barcode ch"


def _words(name: object) -> list[str]:
    """`Patient_ID`, `patientID` and `patient.id` all give patient and id."""
    return [word.casefold() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(name))]


def _is_among(word: str, vocabulary: str) -> bool:
    return not {word, word.removesuffix("id")}.isdisjoint(vocabulary.split())


def _has_word(name: object, vocabulary: str) -> bool:
    return any(_is_among(word, vocabulary) for word in _words(name))


def names_a_batch(name: object) -> bool:
    return _has_word(name, _BATCHES)


def names_a_property(name: object) -> bool:
    """As `patient age`, `sample type` and `plate` do."""
    return _has_word(name, f"{_BATCHES} {_CATEGORIES} {_TRAITS}")


def names_a_unit(name: object) -> bool:
    """As `donor` and `study_subject_id` do, and `donor ethnicity` does not: the last word decides."""
    words = [word for word in _words(name) if word not in _ENDINGS.split()]
    if not words:
        return "id" in _words(name)
    return _is_among(words[-1], _UNITS) and not _has_word(name, _TRAITS)
