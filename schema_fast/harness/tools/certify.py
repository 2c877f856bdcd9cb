"""The tool that gives a second opinion on the model."""

from schema_fast.harness.certificate import certify_run
from schema_fast.harness.certificate_words import tell_certificate
from schema_fast.harness.run import Run
from schema_fast.harness.tools.base import Tool


class Certify(Tool):
    """Show what a green backtest hides, before you trust the model with a long plan. It costs no actions.

    It lists the branches that no recorded step has taken, special cases by level or step, and stored frames.
    It tells how much of the grid is ignored, and how the model has done since it was written.
    `everything` cuts no list short.
    """

    name = "certify"
    everything: bool = False

    def use(self, run: Run) -> str:
        certificate = certify_run(run)
        return tell_certificate(certificate, None) if self.everything else tell_certificate(certificate)
