"""Time `check`, `check --diff` and `list` on packages in several languages.

    python bench/trees.py [FOLDER...]

Each tree is timed whole, as ten copies, and by one file: its first with a judge, if it has any.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from packages import binary, measure, results, unpacked

PACKAGES = [
    "pypi:haystack-ai==3.4.1",
    "pypi:agno==3.1.10",
    "pypi:transformers==5.27.1",
    "pypi:litellm==1.115.1",
    "pypi:deepeval==4.3.7",
    "npm:@langchain/community@1.1.29",
    "npm:@n8n/n8n-nodes-langchain@2.41.1",
    "npm:effect@4.2.3",
    "npm:promptfoo@0.123.1",
    "crate:rig-core@0.30.0",
    "crate:genai@0.2.0-rc.2",
    "crate:datafusion@56.1.0",
]
SOURCE = {".py", ".js", ".ts", ".rs", ".go", ".java", ".cs"}


def time_tree(program: str, tree: Path) -> str:
    sources = sorted(path for path in tree.rglob("*.*") if path.suffix in SOURCE)
    judges = results([program, "list", str(tree)])["judges"]
    one = judges[0]["path"] if judges else str(sources[len(sources) // 2])
    with tempfile.TemporaryDirectory() as folder:
        for copy in range(10):
            shutil.copytree(tree, Path(folder, str(copy)), symlinks=True)
        jobs = {
            "check": ["check", str(tree)],
            "list": ["list", str(tree)],
            "--diff": ["check", "--diff", str(tree)],
            "one file": ["check", one],
            "ten copies": ["check", folder],
        }
        times = measure({name: [program, *args] for name, args in jobs.items()})
    cells = [f"{name} {wall * 1000:.0f} ms" for name, (wall, _, _) in times.items()]
    return f"{tree.name}: {len(sources)} files, {len(judges)} judges; {', '.join(cells)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    folders, program = parser.parse_args().folders, binary()
    for tree in folders or map(unpacked, PACKAGES):
        print(time_tree(program, tree), flush=True)


if __name__ == "__main__":
    main()
