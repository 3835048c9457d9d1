"""`jdebench report`: rebuild the views of one study from its files, or join several studies."""

import argparse
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="jdebench report",
        description="Rebuild summary.csv, figures, tables, report.html and MLflow from a study's folder. "
        "Several folders are joined in a new one, and a replicate that they share counts once.",
    )
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="DIR", help="a folder that `jdebench run` made"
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


def main(arguments: list[str]) -> int:
    options = _parser().parse_intermixed_args(arguments)

    from jdebench.core.folders import claimed_folder
    from jdebench.report.study import analyses
    from jdebench.report.study.bundle import publish
    from jdebench.study.record import StudyRecord

    folders = list({folder.resolve(): folder for folder in options.folders}.values())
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
            figures=options.figures,
            mlflow=options.mlflow,
        )
    print(published.text)
    for problem in published.problems:
        print(f"jdebench: error: {problem}", file=sys.stderr)
    return 0 if published.ok else 1
