"""Digests and HMAC for `crypto.subtle`. A key may be, or hold, a secret's handle."""

import base64
import hashlib
import hmac
from typing import Literal

from pydantic import Base64Bytes

from storewright.api.shapes import Shape
from storewright.core.services.handles import Handles
from storewright.core.services.operations import Operations, operation


class DigestArguments(Shape):
    hash: Literal["SHA-1", "SHA-256", "SHA-384", "SHA-512"]
    data: Base64Bytes

    @property
    def algorithm(self) -> str:
        return self.hash.replace("SHA-", "sha")


class SignArguments(DigestArguments):
    key: Base64Bytes


class VerifyArguments(SignArguments):
    signature: Base64Bytes


def hashing(handles: Handles) -> Operations:
    def mac(args: SignArguments) -> bytes:
        return hmac.digest(handles.in_key(args.key), args.data, args.algorithm)

    async def digest(args: DigestArguments) -> str:
        return base64.b64encode(hashlib.new(args.algorithm, args.data).digest()).decode()

    async def sign(args: SignArguments) -> str:
        return base64.b64encode(mac(args)).decode()

    async def verify(args: VerifyArguments) -> bool:
        return hmac.compare_digest(mac(args), args.signature)

    return {
        "digest": operation(DigestArguments, digest),
        "sign": operation(SignArguments, sign),
        "verify": operation(VerifyArguments, verify),
    }
