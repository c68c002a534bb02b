"""A change set as it is being written: who makes it, and the records that say so."""

import time
from dataclasses import field, replace

from storewright.api.contracts.route import WriteBody
from storewright.api.gate import Gate
from storewright.api.rights import Caller
from storewright.content.comparison.titles import as_title
from storewright.content.documents.paths import DocPath, Env
from storewright.content.documents.readings import Readings
from storewright.core.journal.records import (
    Carrying,
    ChangeHeader,
    Revision,
    change_shelf,
    header_in,
    header_put,
    revision_key,
    revision_put,
)
from storewright.core.space import Space
from storewright.errors import ApiError
from storewright.frozen import frozen
from storewright.ids import new_id
from storewright.jsontext import Json
from storewright.storage.records import Key, Put, Record


@frozen
class ChangeSet:
    id: str
    space: Space
    caller: Caller
    via: str
    # Set while publishing, or undoing a publish: those move demo's base along with prod.
    publishes: bool = False
    undoes: str | None = None
    # It puts its whole space back to an earlier state.
    restores: bool = False
    # What its writer has read, and so may write over.
    read: Readings = field(default_factory=dict)
    # Off for a writer that has just read for itself all that it writes over.
    checks_reads: bool = True
    # The change sets that the same writer made before this one.
    earlier: tuple[str, ...] = ()
    gate: Gate | None = None
    # The job that it is written by, which may hold the head.
    job: str | None = None
    # Fixed words, such as "Restored to just after", and the id of a change whose title follows them.
    # Never copy another title or a document's words here: a purge would not find them.
    title: str | None = None
    quotes: str | None = None
    is_titled_by_maker: bool = True
    carries: tuple[Carrying, ...] = ()

    @classmethod
    def of(cls, caller: Caller, body: WriteBody, env: Env | None = None) -> "ChangeSet":
        """The request's change set. A set has one environment, so its id is extended for the other's."""
        change_id = body.change_id or new_id("chg")
        env = env or body.env
        if env != body.env:
            change_id = f"{change_id[:90]}-{env}"
        return cls(
            change_id,
            Space(body.store_id, env),
            caller,
            body.via,
            read=body.read,
            earlier=tuple(body.earlier_changes),
            gate=body.gate,
            title=as_title(body.change_title or ""),
        )

    def titled(self, words: str, quoting: str | None = None) -> "ChangeSet":
        """With this title, unless its maker gave one. `quoting` is a change whose title follows the words."""
        return (
            self
            if self._shown_title
            else replace(self, title=words, quotes=quoting, is_titled_by_maker=False)
        )

    @property
    def _shown_title(self) -> str | None:
        # What a person asked of a turn is the title of its edits, and not of the publish that follows them.
        return None if self.publishes and self.via == "agent" and self.is_titled_by_maker else self.title

    @property
    def goes_back(self) -> bool:
        return self.restores or self.undoes is not None

    @property
    def key(self) -> Key:
        return change_shelf(self.space.store_id).key(self.id)

    def opening(self, existing: Record | None) -> list[Put]:
        """The record that lists this set, unless an earlier commit has written all that it says."""
        if existing:
            header = header_in(existing).copy()
            if header["env"] != self.space.env or header["subject"] != self.caller.subject:
                raise ApiError(
                    "invalid",
                    f'The change id "{self.id}" belongs to another person or environment. Use a new one.',
                )
        else:
            header = ChangeHeader(
                env=self.space.env, subject=self.caller.subject, via=self.via, at=time.time()
            )
            if self.undoes:
                header["undoes"] = self.undoes
        if self.undoes and self.undoes not in header.get("undid", []):
            header["undid"] = [*header.get("undid", []), self.undoes]
        for carrying in self.carries:
            if carrying not in header.get("carries", []):
                header["carries"] = [*header.get("carries", []), carrying]
        # A purge leaves an empty title, which a later commit must not fill again.
        if self._shown_title and "title" not in header:
            header["title"] = self._shown_title
            if self.quotes:
                header["quotes"] = self.quotes
        return [] if existing and existing.data == header else [header_put(self.key, header, existing)]

    def revision(
        self,
        path: DocPath,
        rev: int,
        values: Json | None,
        gist: str | None = None,
        first: int | None = None,
        entry_remains: bool = False,
    ) -> Put:
        revision = Revision(
            path=str(path), rev=rev, values=values, changeId=self.id, published=self.publishes, at=time.time()
        )
        if gist:
            revision["gist"] = gist
        if first:
            revision["first"] = first
        if entry_remains:
            revision["entryRemains"] = True
        if self.space.env == "prod" and not self.publishes:
            revision["direct"] = True
        return revision_put(revision_key(self.space, path, rev), revision)
