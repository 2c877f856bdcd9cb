"""A peer in a process of its own: reads a course on each line of input, and answers with a lap.

Beside pytest's many objects, the garbage collector would slow a Python search by a fifth.
"""

import json
import sys
from pathlib import Path

from benches import baselines


def main(search, how, path):
    if how == "cythonized":
        from benches.cython_build import cythonized as load
    else:
        load = baselines.interpreted
    try:
        model = load(Path(path))
    except (ImportError, SyntaxError) as error:
        print(json.dumps(f"{type(error).__name__}: {error}"), flush=True)
        return
    print(json.dumps(None), flush=True)
    for line in sys.stdin:
        lap = getattr(baselines, search)(model, baselines.Course(*json.loads(line)))
        print(json.dumps(lap), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
