"""The former name, until `ai/agents/scopes.py` follows."""

from storewright.ai.tools.scopes.document_buffer import DocumentBuffer

Workbench = DocumentBuffer
