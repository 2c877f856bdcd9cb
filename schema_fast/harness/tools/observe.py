"""The tool that shows a grid."""

from typing import Annotated, Literal

from msgspec import Meta

from schema_fast.core.actions import spaced
from schema_fast.core.grid import Grid
from schema_fast.harness import reports
from schema_fast.harness.cells import WHOLE, Box
from schema_fast.harness.errors import Refusal
from schema_fast.harness.objects import list_objects
from schema_fast.harness.perception import counted, show
from schema_fast.harness.picture import picture
from schema_fast.harness.run import Run
from schema_fast.harness.tiles import LARGEST_TILE, find_lattice, tile_map
from schema_fast.harness.tools.base import Answer, Index, Tool, parse_crop
from schema_fast.harness.tools.data import Position, Sight


class Observe(Tool):
    """Show the grid as it is now, or as it was before the action numbered `step`.

    `view`: "cells" gives a hex digit a cell (a=10 to f=15), with x in two lines on top, tens over units, and
    y in the margin. "tiles" gives a character a tile, of size `tile` or else the size that fits best.
    "objects" lists the patches of one colour. "auto" gives tiles if the grid is tiled, and else cells.
    `crop` is "left,top,right,bottom", edges included. `frame` picks a frame of the animation of `step`.
    `png` adds a picture.
    """

    name = "observe"
    view: Literal["auto", "cells", "tiles", "objects"] = "auto"
    crop: str | None = None
    step: Index | None = None
    frame: Index | None = None
    tile: Annotated[int, Meta(ge=2, le=LARGEST_TILE)] | None = None
    png: bool = False

    def use(self, run: Run) -> Answer:
        box = parse_crop(self.crop)
        caption, grid = self._choose(run)
        is_now = self.frame is None and self.step in (None, len(run.trace.steps))
        sight = Sight(grid, Position.of(run), run.gate.note) if is_now else Sight(grid)
        return Answer(
            f"{caption}\n{self._show(grid, box)}",
            png=picture([grid], box) if self.png else None,
            data=sight if self.crop is None and self.view != "objects" else None,
        )

    def _choose(self, run: Run) -> tuple[str, Grid]:
        steps = run.trace.steps
        index = len(steps) - (self.frame is not None) if self.step is None else self.step
        if not 0 <= index <= len(steps) - (self.frame is not None):
            raise Refusal(f"there is no step {max(0, index)}: {counted(len(steps), 'action')} so far")
        if self.frame is not None:
            frames = run.gate.animation(index)
            if self.frame >= len(frames):
                raise Refusal(
                    f"there is no frame {self.frame}: step {index} has {counted(len(frames), 'frame')}"
                )
            return f"Frame {self.frame} of step {index}, which has {len(frames)}:", frames[self.frame]
        if index < len(steps):
            return f"Before step {index}, action {steps[index].action}:", run.trace.grid_before(index)
        lines = [f"{run.alias}. {reports.position(run)}"]
        if self.crop is None and run.gate.note:
            lines.append(f"Your last note: {run.gate.note}")
        if self.crop is None and run.gate.dropped:
            lines.append(f"Dropped from the last plan: {spaced(run.gate.dropped)}")
        return "\n".join(lines), run.trace.last_grid

    def _show(self, grid: Grid, box: Box) -> str:
        if self.view == "objects":
            return list_objects(grid, box)
        if self.view == "tiles" or (self.view == "auto" and self.tile):
            if box != WHOLE:
                raise Refusal("a tile map cannot be cropped")
            lattice = find_lattice(grid, self.tile)
            too_many = (
                f"Too many tiles of {lattice.size}x{lattice.size} differ for a map, so here are the cells."
            )
            return tile_map(grid, lattice) or f"{too_many}\n{show(grid)}"
        return reports.shortest_view(grid) if self.view == "auto" and box == WHOLE else show(grid, box=box)
