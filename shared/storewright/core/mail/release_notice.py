"""The mail that tells a store's owner of a release that did not go as planned."""

from html import escape

from storewright.core.letters import shop_addresses
from storewright.core.publishing.releases.records import release_in
from storewright.core.publishing.releases.showing import shown
from storewright.core.space import View
from storewright.ids import digest
from storewright.net.mail import Mail
from storewright.storage.records import Record


async def release_notice(view: View, about: Record) -> Mail:
    release = release_in(about)
    name = (await view.root())["name"]
    told = shown(release, await view.in_env("demo").time_zone())
    outcome = "was not published" if release["status"] == "failed" else "needs your attention"
    paragraphs = [
        f"The release: {told['summary']}",
        f"{told['schedule']} It was scheduled by {told['subject']}.",
        release["problem"],
        *(
            f"Conflict: {each['path']} {', '.join(each['keys'])}".strip()
            for each in told.get("conflicts", [])
        ),
        "To see it, open Releases in the console.",
    ]
    return Mail(
        id=digest(view.space.store_id, release["id"], release["status"])[:32],
        to=await shop_addresses(view),
        subject=f"{name}: a scheduled release {outcome}",
        text="\n\n".join(paragraphs),
        html="".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs),
        sender_name=name,
    )
