"""The models to choose from, people's own keys, their defaults, and what was spent."""

from typing import Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from storewright.api.contracts.billing import UsageRow
from storewright.api.contracts.operation import Operation
from storewright.api.shapes import Shape
from storewright.errors import ErrorCode

AuthMode = Literal["apiKey", "baseUrl"]


class StoreQuery(TypedDict, total=False):
    """Without `storeId`, the store is the token's, or else the default one."""

    storeId: str


class ModelsQuery(StoreQuery, total=False):
    credentialId: str


class SpendingQuery(StoreQuery, total=False):
    since: str


class CredentialChange(Shape):
    display_label: str | None = Field(default=None, max_length=100)
    api_key: str | None = Field(default=None, pattern=r"^\s*[!-~]{0,1000}\s*$", repr=False)
    base_url: str | None = Field(default=None, max_length=500)


class NewCredential(CredentialChange):
    provider_id: str
    auth_mode: AuthMode | None = None


class ModelChoice(Shape):
    """With no credential, the model is one of the operator's."""

    credential_id: str | None = Field(default=None, max_length=100)
    model_id: str = Field(min_length=1, max_length=200)


class Acknowledged(TypedDict):
    ok: Literal[True]


class ShownCredential(TypedDict):
    """A person's key for a provider, without the key itself."""

    id: str
    providerId: str
    displayLabel: str
    authMode: AuthMode
    baseUrl: str | None
    usable: bool
    createdAt: str


class OneCredential(TypedDict):
    credential: ShownCredential


class CredentialList(TypedDict):
    credentials: list[ShownCredential]


class CredentialTrial(TypedDict):
    """A key that works has a `modelCount`. Any other has an `error` and a `message`."""

    ok: bool
    modelCount: NotRequired[int]
    error: NotRequired[ErrorCode]
    message: NotRequired[str]


class DefaultModel(TypedDict):
    credentialId: str | None
    modelId: str


class DefaultModels(TypedDict):
    """The defaults are by agent. That of "code" stands in for any agent that has none."""

    defaults: dict[str, DefaultModel]


class OfferedModel(TypedDict):
    id: str
    label: str
    providerId: str
    tools: bool
    vision: bool | None
    contextWindow: int | None


class ModelList(TypedDict):
    models: list[OfferedModel]


class Spending(TypedDict):
    byUser: list[UsageRow]
    byScope: list[UsageRow]
    byModel: list[UsageRow]
    byDay: list[UsageRow]


LIST_CREDENTIALS = Operation(
    "GET",
    "/admin/api/ai/credentials",
    "List your own provider keys. A key is never returned.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    query=StoreQuery,
    answer=CredentialList,
)
ADD_CREDENTIAL = Operation(
    "POST",
    "/admin/api/ai/credentials",
    "Save a provider key of your own.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    body=NewCredential,
    query=StoreQuery,
    answer=OneCredential,
    status=201,
)
CHANGE_CREDENTIAL = Operation(
    "PUT",
    "/admin/api/ai/credentials/{id}",
    "Change one of your keys.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    body=CredentialChange,
    query=StoreQuery,
    answer=OneCredential,
)
DELETE_CREDENTIAL = Operation(
    "DELETE",
    "/admin/api/ai/credentials/{id}",
    "Delete one of your keys.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    query=StoreQuery,
    answer=Acknowledged,
)
TRY_CREDENTIAL = Operation(
    "POST",
    "/admin/api/ai/credentials/{id}/test",
    "Try one of your keys, by listing its provider's models.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    query=StoreQuery,
    answer=CredentialTrial,
)
READ_DEFAULTS = Operation(
    "GET",
    "/admin/api/ai/defaults",
    "Read your default model for each agent.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    query=StoreQuery,
    answer=DefaultModels,
)
SET_DEFAULT = Operation(
    "PUT",
    "/admin/api/ai/defaults/{scope}",
    "Set your default model for one agent.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    body=ModelChoice,
    query=StoreQuery,
    answer=DefaultModels,
)
CLEAR_DEFAULT = Operation(
    "DELETE",
    "/admin/api/ai/defaults/{scope}",
    "Clear your default model for one agent.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    query=StoreQuery,
    answer=DefaultModels,
)
LIST_MODELS = Operation(
    "GET",
    "/admin/api/ai/models",
    "List the operator's models or, with ?credentialId=, those of one of your keys.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    query=ModelsQuery,
    answer=ModelList,
)
LIST_PROVIDER_MODELS = Operation(
    "GET",
    "/admin/api/ai/providers/{id}/models",
    "List one provider's models: the operator's or, with ?credentialId=, those of one of your keys.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    query=ModelsQuery,
    answer=ModelList,
)
READ_SPENDING = Operation(
    "GET",
    "/admin/api/ai/audit",
    "Read usage by user, agent, model and day, in UTC, from ?since=.",
    functions=("agent",),
    admits="token",
    needs="ai.chat",
    further_rights="It also needs `store.read`. An owner sees everyone's usage, and others their own.",
    query=SpendingQuery,
    answer=Spending,
)
