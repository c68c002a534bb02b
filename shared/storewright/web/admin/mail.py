"""The due work "mail"."""

from storewright.api.rights import OPERATOR
from storewright.core.due.records import Due
from storewright.web.backend import Backend
from storewright.web.common.mailer import mailer_of


async def handle(backend: Backend, due: Due) -> None:
    from storewright.core.mail.delivery import deliver

    await deliver(backend.core.acting_as(OPERATOR), mailer_of(backend.settings), due)
