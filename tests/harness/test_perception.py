from schema_fast.harness.perception import Box, contrast, show


def grid(*cells):
    painted = bytearray(4096)
    for x, y, colour in cells:
        painted[y * 64 + x] = colour
    return bytes(painted)


def test_a_crop_has_a_ruler_and_folds_repeated_rows():
    assert show(grid((10, 3, 12)), box=Box(8, 0, 11, 4)).splitlines() == [
        "    x 0011",
        "      8901",
        "  0-2 0000",
        "    3 00c0",
        "    4 0000",
    ]


def test_changes_are_grouped_by_region():
    text = contrast(grid(), grid((1, 1, 1), (3, 2, 1), (63, 63, 2)), "a | b")
    assert [line for line in text.splitlines() if line.endswith(":")] == [
        "x 1-3, y 1-2 (a | b):",
        "x 63-63, y 63-63 (a | b):",
    ]
    assert text.endswith("63 00 | 02")


def test_many_regions_become_one():
    scattered = grid(*((i, i, 1) for i in range(0, 64, 8)))
    assert contrast(grid(), scattered, "a | b").startswith("x 0-56, y 0-56")


def test_equal_grids():
    assert contrast(grid(), grid(), "a | b") == "No cell differs."
