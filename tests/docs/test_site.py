import re
from importlib.resources import files

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config

from jdebench.cli.main import COMMANDS
from jdebench.contracts import catalog
from tests.docs.conftest import DOCS


def test_the_site_builds_strictly_is_complete_and_loads_nothing_from_another_host(tmp_path):
    config = load_config(str(DOCS.parent / "mkdocs.yml"), site_dir=str(tmp_path))
    assert config.strict
    build(config)
    pages = {page.stem: page.read_text(encoding="utf-8") for page in tmp_path.glob("*.html")}

    for name, page in pages.items():
        assert "<!-- generated" not in page, name
        assert not re.search(r'<(?:script|link|img)\b[^>]*(?:src|href)="(?:https?:)?//', page), name

    for command in COMMANDS:
        assert f"usage: jdebench {command}" in pages["commands"]
    defaults = yaml.safe_load((files("jdebench.conf") / "config.yaml").read_text(encoding="utf-8"))
    for key, value in defaults.items():
        for name in [f"{key}.{inner}" for inner in value] if isinstance(value, dict) and value else [key]:
            assert f"<td><code>{name}</code></td>" in pages["keys"]
    for name in catalog.names("method") + catalog.names("simulator"):
        assert f'<h3 id="{name}">' in pages["parameters"]
    row = "<code>group_size</code> <code>10</code> integer ≥ 4 the most samples in a subgroup"
    assert row in " ".join(re.sub("</?td>", " ", pages["parameters"]).split())
