"""The dependencies of `websearch-all`: the core and every plugin.

No index has them yet, so they are named by their folders. A release build (WEBSEARCH_RELEASE=1)
names them plainly, as a published wheel must.
"""

import os
import tomllib
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Siblings(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        root = Path(self.root)
        metadata["dependencies"], metadata["optional-dependencies"] = [], {}
        for file in [root / "core/pyproject.toml", *sorted(root.glob("plugins/*/pyproject.toml"))]:
            project = tomllib.loads(file.read_text(encoding="utf-8"))["project"]
            if os.environ.get("WEBSEARCH_RELEASE"):
                where = f"=={project['version']}"
            else:
                where = f" @ {file.parent.as_uri()}"
            metadata["dependencies"].append(project["name"] + where)
            for extra, needs in project.get("optional-dependencies", {}).items():
                metadata["optional-dependencies"].setdefault(extra, []).extend(needs)
