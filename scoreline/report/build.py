"""Builds the static report from the store, redoing only the parts whose inputs have changed."""

import datetime as dt
import logging
from dataclasses import dataclass
from pathlib import Path

from scoreline.errors import InputError
from scoreline.report.language import writing_in
from scoreline.report.plan import FOLDERS, INDEX, plan_site
from scoreline.settings import Settings
from scoreline.storage.site import Site
from scoreline.storage.store import Store

log = logging.getLogger(__name__)

_MOST_PASSES = 5


@dataclass(frozen=True)
class Built:
    # This is the path or URL of index.html.
    index: str
    files_written: int


def build_report(settings: Settings, to: Path | None = None, today: dt.date | None = None) -> Built:
    """Write the site into the folder `to`, or else into the store's own `report` folder."""
    store, today = Store(settings.store), today or dt.datetime.now(dt.UTC).date()
    site, written = Site(store, to), set[str]()
    # A slow build can overwrite a newer one's pages, so each looks again after it has written.
    for _ in range(_MOST_PASSES):
        if not (parts := plan_site(settings, store, today)):
            # A mistyped store must not take a published site down.
            if store.exists:
                site.remove([INDEX, *site.listing(FOLDERS)])
            raise InputError(
                f"{store.location} has nothing to report; run: scoreline demo, "
                "or scoreline nightly j1"
            )
        listing = site.listing(FOLDERS)
        files = {part.lead: site.current_files(part.lead, part.digest, listing) for part in parts}
        stale = [part for part in parts if not files[part.lead]]
        for part in stale:
            with writing_in(settings.language):
                texts = part.render()
            site.write(part.lead, part.digest, texts)
            files[part.lead] = list(texts)
            written.update(texts)
        wanted = {path for paths in files.values() for path in paths}
        if not site.remove(listing.keys() - wanted) and not stale:
            break
    if written:
        log.info("Wrote %d of the report's %d files", len(written), len(wanted))
    return Built(site.location(INDEX), len(written))
