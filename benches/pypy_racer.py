"""Runs under PyPy: reads a course on each line of input, and answers with a lap of `lean_bfs`."""

import json
import sys
from pathlib import Path

from benches.baselines import Course, interpreted, lean_bfs


def main(path):
    try:
        model = interpreted(path)
    except (ImportError, SyntaxError) as error:
        print(json.dumps(f"{type(error).__name__}: {error}"), flush=True)
        return
    print(json.dumps(None), flush=True)
    for line in sys.stdin:
        print(json.dumps(lean_bfs(model, Course(*json.loads(line)))), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
