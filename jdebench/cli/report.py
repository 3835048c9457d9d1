"""`jdebench report`: rebuild the views of one study from its files, or join several studies."""

import argparse
import os
import re
import sys
from contextlib import nullcontext
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from jdebench.core.errors import JdebenchError


def _parser() -> argparse.ArgumentParser:
    config = (files("jdebench.conf") / "config.yaml").read_text(encoding="utf-8")
    keys = config[config.index("\nreport:") + 1 :]
    parser = argparse.ArgumentParser(
        prog="jdebench report",
        description="Rebuild summary.csv, figures, tables, report.html and MLflow from a study's folder,\n"
        "or a scan's report from its folder.\n"
        "Several folders are joined in a new one, and a replicate that they share counts once.",
        epilog="example:\n  jdebench report DIR report.width=86mm report.metric=auroc\n\n"
        f"The keys and their defaults:\n\n{keys}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "words",
        nargs="+",
        metavar="DIR | KEY=VALUE",
        help="a folder that `jdebench run` or `scan` made, or a key below",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="write to this new folder")
    parser.add_argument(
        "--outputs",
        type=Path,
        default=Path("outputs"),
        metavar="DIR",
        help="the folder of mlflow.db and of new folders (default: outputs)",
    )
    parser.add_argument("--no-figures", dest="figures", action="store_false", help="draw nothing")
    parser.add_argument("--no-mlflow", dest="mlflow", action="store_false", help="leave MLflow alone")
    return parser


def _folders_and_keys(words: list[str]) -> tuple[list[Path], dict[str, Any]]:
    """A folder's name may hold an equals sign too. `report.` may be left out of a key."""
    from jdebench.study.config.overrides import parse_override

    folders, keys = {}, {}
    for word in words:
        if re.match(r"\+*[\w.]+=", word) and not os.path.isdir(word):  # noqa: PTH112 (it never raises)
            key, (value,) = parse_override("report." + word.lstrip("+").removeprefix("report."))
            keys[key.removeprefix("report.")] = value
        else:
            folders[Path(word).resolve()] = Path(word)
    if not folders:
        raise JdebenchError("Name a study's folder, as in: jdebench report DIR report.width=86mm")
    return list(folders.values()), keys


def main(arguments: list[str]) -> int:
    options = _parser().parse_intermixed_args(arguments)

    from jdebench.scanning.saving.folder import holds_scan

    folders, keys = _folders_and_keys(options.words)
    keys |= {switch: False for switch in ("figures", "mlflow") if not getattr(options, switch)}
    if any(map(holds_scan, folders)):
        from jdebench.api.scan_folder import rebuild_report

        print(rebuild_report(folders, options.out, keys))
        return 0

    from jdebench.core.folders import claimed_folder
    from jdebench.report.settings import settings_for
    from jdebench.report.study import analyses
    from jdebench.report.study.bundle import publish
    from jdebench.report.study.selection import selected
    from jdebench.study.pooling import pooled
    from jdebench.study.record import StudyRecord

    records = [StudyRecord.load(folder) for folder in folders]
    if len(folders) == 1:
        record, sections = records[0], analyses.load(folders[0])
    else:
        from jdebench.study.merge import merge_records

        record = merge_records(records)
        # An analysis saw only its own study, so it keeps that study's name.
        sections = [
            replace(section, title=f"{section.title} ({folder.resolve().name})")
            for folder in folders
            for section in analyses.load(folder)
        ]
    settings = settings_for(records, keys)
    selected(pooled(record), settings)  # Refuses a bad name before anything is written.
    in_place = len(folders) == 1 and (options.out or folders[0]).resolve() == folders[0].resolve()
    target = (
        nullcontext(folders[0]) if in_place else claimed_folder(options.out, options.outputs, record.name)
    )
    with target as folder:
        if not in_place:
            record.save(folder)
        published = publish(
            record,
            folder,
            sections=sections,
            outputs=options.outputs,
            settings=settings,
        )
    print(published.text)
    for problem in published.problems:
        print(f"jdebench: error: {problem}", file=sys.stderr)
    return 0 if published.ok else 1
