"""Failures that a user can act on. Each message is one line that names the cause."""


class ScorelineError(Exception):
    """Shown without a traceback, and never retried unless a subclass says so."""


class InputError(ScorelineError):
    """A page, file, option or setting cannot be used as it stands."""


class TooFewResultsError(InputError):
    """A model with vague priors has too little to go on."""


class NoTable(ScorelineError):
    """The matches or the stages cannot give what the rules need, so any table could be wrong."""


class FetchError(ScorelineError):
    """A site did not deliver a page."""


class HeldBackError(ScorelineError):
    """A scrape was read, but would damage what is stored."""


class StoreError(ScorelineError):
    """The store cannot be read or written."""


class StanError(ScorelineError):
    """Stan could not be installed, compiled or run."""


class ConvergenceError(StanError):
    """A fit missed the convergence gate in every attempt."""
