"""What a scan found, in a few sentences, from the facts that scan.json holds."""

import math
from collections.abc import Mapping
from typing import Any

from jdebench.core.names import counted
from jdebench.engine.stopping import full_permutations

Facts = Mapping[str, Any]


def _why_that_many(facts: Facts) -> str:
    done = facts["permutations"]
    if facts["permutations_asked"] is not None:
        return "That many permutations were asked for."
    if done >= full_permutations(facts["fdr"]):
        return "That is the full number of permutations at this level."
    if facts["passing"]:
        return "It stopped there, since more would hardly change how many pass."
    return "It stopped there, since more would be unlikely to let any pair pass."


def _of_genes(facts: Facts, total: str) -> list[str]:
    rule = f"at pfer = {facts['settings']['pfer']:g}, the bound on the mean number of false positives"
    found = f"Nothing is significant: none of {total} is selected {rule}."
    if facts["passing"]:
        found = f"Selected {facts['passing']:,} of {total} {rule}."
    if not facts["permutations"]:
        return [found, "The p-values are the method's own, and needed no permutations."]
    reason = "as asked" if facts["permutations_asked"] else "enough to resolve pfer / genes"
    return [found, f"Each gene had up to {counted(facts['permutations'], 'permutation')}, {reason}."]


def _of_pairs(facts: Facts, total: str) -> list[str]:
    level, passing = facts["fdr"], facts["passing"]
    rule = f"FDR {level:g} ({counted(facts['permutations'], 'permutation')})"
    if passing:
        found = [f"Significant at {rule}: {passing:,} of {total}.", _why_that_many(facts)]
        if passing > facts["scored"]:
            found.append(f"The table holds the best {facts['scored']:,}.")
        return found
    least = math.ceil(round(1 / level, 9)) - 1
    if facts["permutations_asked"] is not None and facts["permutations"] < least:
        return [f"Nothing is significant at {rule}, nor can be with fewer than {least:,}."]
    return [
        f"Nothing is significant at {rule} among {total}.",
        _why_that_many(facts),
        "The best can look striking by chance.",
    ]


def _of_replication(counts: Facts) -> str:
    found = f"{counts['same_direction']:,} of {counted(counts['compared'], 'pair')} go the same way"
    if "replicates" in counts:
        one = counts["replicates"] == 1
        verbs = "is significant here and so replicates" if one else "are significant here and so replicate"
        found += f", and {counts['replicates']:,} of those {verbs}"
    return f"Against the earlier table, {found}."


def verdict(facts: Facts) -> str:
    total = counted(facts["candidates"], facts["level"])
    if not facts["scored"]:
        sentences = ["Nothing could be scored."]
    elif facts["overlap"]:
        sentences = [
            f"Scored {total} without error rates: {facts['overlap']}. Candidates score high on the samples "
            "that chose them, even by chance. Test them on other samples, or scan without a list."
        ]
    elif facts["passing"] is None:
        sentences = [f"Scored {total}. Without permutations, nothing here is shown to be significant."]
    else:
        sentences = (_of_genes if facts["level"] == "gene" else _of_pairs)(facts, total)
    if facts["replication"]:
        sentences.append(_of_replication(facts["replication"]))
    return " ".join([*sentences, *facts["warnings"]])
