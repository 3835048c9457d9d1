"""The methods text: what this study did, in sentences that a journal would print.

Citations stand in it as `[@key]`, and `render.citations` writes them out.
"""

from jdebench import __version__
from jdebench.contracts.description import cited_keys, conf_file
from jdebench.core.names import counted
from jdebench.report.render.citations import CitedText
from jdebench.report.study.view import StudyView

from .data import data_sentences
from .evaluation import evaluation_sentences
from .methods import method_sentences


def methods_text(view: StudyView) -> CitedText:
    """Three paragraphs: the data, the methods, and how they were judged."""
    record = view.record
    version = record.environment.get("versions", {}).get("jdebench", __version__)
    count = record.methods["method"].nunique()
    opening = (
        f"We {'compared' if count > 1 else 'evaluated'} {counted(count, 'method')} in "
        f"{counted(len(record.scenarios), 'scenario')}, using jdebench {version} [@jdebench]."
    )
    paragraphs = [[opening, *data_sentences(view)], method_sentences(view), evaluation_sentences(view)]
    text = "\n\n".join(filter(None, map(" ".join, paragraphs)))

    known = dict(conf_file("references.yaml"))
    known["jdebench"] = known["jdebench"] | {"year": record.created[:4], "note": f"Version {version}"}
    for one in (*view.names.simulators.values(), *view.names.methods.values()):
        known |= one.references
    return CitedText(text, {key: known[key] for key in cited_keys(text) if key in known})
