"""Sets of entries. A set is an `int` with a bit for each entry's number, so that sets are joined at once."""

from collections.abc import Collection, Iterable

# A set as a column holds it: one number, several with commas between them, or the bits.
Packed = int | str | bytes

# With fewer than one number in this many, their digits take less room than the bits.
_SPARSE = 48
# Up to this many are quicker to set one at a time.
_FEW = 16
_SET = ord("1")


def bits_of(numbers: Collection[int]) -> int:
    if len(numbers) <= _FEW:
        return sum(1 << number for number in set(numbers))
    digits = bytearray(b"0") * (max(numbers) + 1)
    for number in numbers:
        digits[number] = _SET
    return int(digits[::-1], 2)


def digits_of(bits: int) -> str:
    """A text whose character at each entry's number is "1" if the set has it. It ends at the last that is."""
    return format(bits, "b")[::-1]


def numbers_in(bits: int) -> list[int]:
    digits = digits_of(bits)
    numbers = []
    number = digits.find("1")
    while number >= 0:
        numbers.append(number)
        number = digits.find("1", number + 1)
    return numbers


def listed(packed: int | str | None) -> list[int]:
    if isinstance(packed, int):
        return [packed]
    return list(map(int, packed.split(","))) if packed else []


def unpacked(packed: Packed | None) -> int:
    return int.from_bytes(packed, "little") if isinstance(packed, bytes) else bits_of(listed(packed))


def packed_numbers(numbers: Collection[int]) -> Packed:
    if len(numbers) == 1:
        return next(iter(numbers))
    if len(numbers) > _FEW and len(numbers) * _SPARSE > max(numbers):
        return _packed_bits(bits_of(numbers))
    return ",".join(map(str, numbers))


def _packed_bits(bits: int) -> Packed:
    if bits.bit_count() <= _FEW or bits.bit_count() * _SPARSE < bits.bit_length():
        return packed_numbers(numbers_in(bits))
    return bits.to_bytes((bits.bit_length() + 7) // 8, "little")


def joined(one: Packed, other: Packed) -> Packed:
    if isinstance(one, bytes) or isinstance(other, bytes):
        return _packed_bits(unpacked(one) | unpacked(other))
    return packed_numbers({*listed(one), *listed(other)})


def without(whole: Packed, part: Packed) -> Packed:
    """An empty text if nothing is left."""
    if isinstance(whole, bytes) or isinstance(part, bytes):
        return _packed_bits(unpacked(whole) & ~unpacked(part))
    return packed_numbers(set(listed(whole)).difference(listed(part)))


def union(sets: Iterable[Packed | None]) -> int:
    dense = 0
    numbers: list[int] = []
    for each in sets:
        if isinstance(each, bytes):
            dense |= unpacked(each)
        else:
            numbers += listed(each)
    return dense | bits_of(numbers)
