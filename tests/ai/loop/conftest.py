from dataclasses import replace

import pytest

from storewright.ai.agents.modes import CODE_AGENT
from storewright.api.contracts.turns import Approval
from storewright.api.seam import WriteTicket
from storewright.web.common.tool_access import Access
from tests.support.install import OWNER


@pytest.fixture
async def make_setup(chat):
    """The code agent's set-up with no host, on the real driver, with any extra tools."""
    context = (await Access.of(chat.backend, OWNER)).context(chat.store, "demo", WriteTicket(via="agent"))

    def make(*tools, **options):
        setup = CODE_AGENT.setup(chat.backend.providers.driver(), context)
        extra = {"tools": {**setup.tools, **{tool.name: tool for tool in tools}}}
        return replace(setup, **{"approval": Approval(mode="auto")} | extra | options)

    return make
