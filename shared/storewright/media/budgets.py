"""How many bytes of images an instance holds at once. Requests wait here before they load any."""

from storewright.media.sniffing import MAX_IMAGE_BYTES
from storewright.memory import MemoryBudget

# From reading an image out of storage until what is made of it has been saved.
stored_bytes = MemoryBudget(MAX_IMAGE_BYTES)
# From fetching one until it has been handed on. A holder of this may go on to wait for `stored_bytes`.
fetched_bytes = MemoryBudget(MAX_IMAGE_BYTES + 16 * 2**20)
