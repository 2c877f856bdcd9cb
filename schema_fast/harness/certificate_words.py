"""A certificate in words."""

from collections.abc import Sequence

from schema_fast.engine.audit.findings import SpecialCase, StoredFrames
from schema_fast.harness.certificate import Certificate, HeldOut, Ignored
from schema_fast.harness.perception import counted, listed

_MOST_STEPS = 8


def tell_certificate(certificate: Certificate, most: int | None = 12) -> str:
    """With up to `most` lines for each kind of finding."""

    def section(heading: str, lines: Sequence[object], otherwise: str = "") -> list[str]:
        shown = [f"  {line}" for line in lines[:most]]
        more = [f"  and {len(lines) - len(shown):,} more"] * (len(lines) > len(shown))
        return [heading, *shown, *more] if lines else [otherwise] * bool(otherwise)

    exercised = f"Branches: {certificate.exercised:,} of {certificate.branches:,} were exercised."
    lines = [
        _backtest(certificate),
        _held_out(certificate.held_out),
        _ignored(certificate.ignored),
        *section(
            "Special cases:",
            list(map(_special_case, certificate.special_cases)),
            "Special cases: none found.",
        ),
        *section(
            "Constants by level, which a new level will not have:",
            [f"line {case.line}: `{case.text}`" for case in certificate.level_constants],
        ),
        *section(
            "Stored frames:", list(map(_stored, certificate.stored_frames)), "Stored frames: none found."
        ),
        *section("Files that it reads:", certificate.files),
        *section(
            f"{exercised} Never taken, apart from what lies behind these:", certificate.untested, exercised
        ),
    ]
    return "\n".join(lines)


def _backtest(certificate: Certificate) -> str:
    if certificate.green:
        return f"Backtest: green on {counted(certificate.transitions, 'transition')}."
    wrong = certificate.mismatches
    rest = " It kept timing out, so the rest was not checked." * certificate.stopped_early
    steps = f", at steps {listed(wrong, _MOST_STEPS)}" * bool(wrong)
    return f"Backtest: red on {len(wrong):,} of {certificate.transitions:,}{steps}.{rest}"


def _held_out(held_out: HeldOut | None) -> str:
    start = "Accuracy since the model was written:"
    if held_out is None:
        return f"{start} unknown, as the trace does not say when that was."
    if held_out.accuracy is None:
        return f"{start} not tested, as it was written after every transition."
    right = held_out.transitions - len(held_out.mismatches)
    counts = f"{right:,} of {held_out.transitions:,} from step {held_out.written_at} on"
    return f"{start} {held_out.accuracy:.1%}, or {counts}."


def _ignored(ignored: Ignored) -> str:
    if not ignored.most:
        return "Ignored: none of the grid."
    return (
        f"Ignored: {ignored.share:.1%} of the grid on average and {ignored.most:.1%} at most, which holds "
        f"{ignored.changes:.1%} of all changes and excuses {counted(len(ignored.steps), 'step')}."
    )


def _special_case(case: SpecialCase) -> str:
    steps = f", at steps {listed(case.steps, _MOST_STEPS)}" * bool(case.steps)
    return f"line {case.line}, by {case.by}: `{case.text}`{steps}"


def _stored(stored: StoredFrames) -> str:
    place = f"line {stored.line}, `{stored.place}`" if stored.line else f"`{stored.place}`"
    if stored.form == "hashes":
        return f"{place}: knows {counted(stored.count, 'grid')} by a hash, first at step {stored.step}"
    if stored.form == "picture":
        return f"{place}: {counted(stored.count, 'picture')} of a quarter of the grid or more"
    which = "the opening grid" if stored.step is None else f"the grid after step {stored.step}"
    return f"{place}: about {counted(stored.count, 'recorded frame')}, such as {which}"
