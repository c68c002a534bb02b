from dataclasses import field, replace

from storewright.frozen import frozen


@frozen
class Login:
    name: str
    secret: str = field(default="", repr=False)
    attempts: int = field(default=0, compare=False)


@frozen
class Pet:
    name: str
    secret: str = ""


def test_instances_compare_and_hash_by_their_class_and_fields():
    assert len({Login("a"), Login("a", attempts=3), replace(Login("b"), name="a")}) == 1
    assert Login("a") not in (Login("b"), Login("a", "x"), Pet("a"), "a", None)


def test_a_field_can_be_kept_out_of_logs():
    assert repr(Login("a", "hunter2")) == "Login(name='a', attempts=0)"
