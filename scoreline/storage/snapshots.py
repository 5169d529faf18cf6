"""Pages and files exactly as they were read, named by their checksum."""

import datetime as dt
import gzip
import hashlib
import json

from scoreline.storage.store import Store


def keep_snapshot(store: Store, source_url: str, content: bytes) -> None:
    """Keep a page as it was read, unless the same content is kept already."""
    sha256 = hashlib.sha256(content).hexdigest()
    label = {"source_url": source_url, "fetched_at": str(dt.datetime.now(dt.UTC)), "sha256": sha256}
    if store.files.read(f"raw/{sha256}.json") is None:
        store.initialise()
        store.files.create(f"raw/{sha256}.gz", gzip.compress(content, 1, mtime=0))
        store.files.create(f"raw/{sha256}.json", json.dumps(label).encode())
