"""Host functions, exposed classes and iterators."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import pytest

from jsengine import Context, JSArray, JSError


@pytest.fixture
def js(js_in_every_mode: Context) -> Context:
    return js_in_every_mode


def test_expose(js: Context) -> None:
    @js.expose
    def price(sku: str, currency: str = "EUR") -> dict:
        return {"sku": sku, "cents": 499}

    assert js.eval("[price('tea').cents * 2, price.name, price.length].join()") == "998,price,1"
    assert js["price"] is price
    assert js.expose(len, "size") is len and js.eval("size([1, 2])") == 2


def test_surplus_arguments_are_dropped(js: Context) -> None:
    class Doubler:
        def __call__(self, number: int) -> int:
            return number * 2

    @functools.wraps(Doubler().__call__)
    def wrapped(*arguments: int) -> int:
        return Doubler()(*arguments)

    for double in (lambda x: x * 2, Doubler(), Doubler().__call__, functools.partial(lambda a, b: a * b, 2), wrapped):
        assert js.eval("f => [1, 2].map(f).join()")(double) == "2,4"
    assert js.eval("f => f(1, 2, 3)")(lambda *all: len(all)) == 3


def test_annotations_ask_for_copies(js: Context) -> None:
    seen = []

    @js.expose
    def take(a: dict, b: "list[int] | None", c: bytes, d: object, *rest: list) -> None:
        seen.extend([a, b, c, d, *rest])

    js.eval("take({ x: [1] }, [2], new Uint8Array([3]), [4], [5], [6])")
    assert seen[:3] == [{"x": [1]}, [2], b"\3"] and isinstance(seen[3], JSArray) and seen[4:] == [[5], [6]]


def test_a_function_has_one_wrapper(js: Context) -> None:
    js["first"] = js["second"] = print
    assert js.eval("first === second") is True


def test_host_functions_call_back(js: Context) -> None:
    js["factorial"] = lambda n: 1 if n == 0 else n * js.call("viaScript", n - 1)
    assert js.eval("function viaScript(n) { return factorial(n) } viaScript(10)") == 3628800


def test_a_result_that_cannot_cross_is_named(js: Context) -> None:
    @js.expose
    def broken() -> list:
        return [object()]

    assert js.eval("try { broken() } catch (error) { error.message }").startswith("result of broken, [0]: object ")


class Account:
    currency = "EUR"

    def __init__(self, owner: str, balance: int = 0) -> None:
        self.owner = owner
        self.tags: list[str] = []
        self._balance = balance

    @property
    def balance(self) -> int:
        return self._balance

    def deposit(self, amount: int) -> "Account":
        self._balance += amount
        return self

    @classmethod
    def anonymous(cls) -> "Account":
        return cls("nobody")

    @staticmethod
    def fee() -> int:
        return 2

    def _audit(self) -> None:
        raise AssertionError


def test_an_exposed_class(js: Context) -> None:
    js.expose(Account)
    account = js.eval("var account = new Account('Ada', 5); account.deposit(2).deposit(3)")
    assert isinstance(account, Account) and account.balance == 10 and js["account"] is account
    assert js["Account"] is Account
    summary = "[account instanceof Account, account.balance, account.currency, Account.currency, Account.fee()].join()"
    assert js.eval(summary) == "true,10,EUR,EUR,2"
    assert js.eval("JSON.stringify([account, Account.anonymous().owner])") == '[{"owner":"Ada","tags":[]},"nobody"]'
    assert js.eval("x => x === account")(account) is True


def test_attributes_are_live(js: Context) -> None:
    js.expose(Account)
    account = js["account"] = Account("Ada")
    js.eval("account.owner = 'Grace'; account.tags = ['new']")
    assert (account.owner, account.tags) == ("Grace", ["new"])
    account.added = 1
    assert js.eval("[account.added, delete account.owner, 'owner' in account].join()") == "1,false,true"
    with pytest.raises(JSError, match="TypeError"):
        js.eval("'use strict'; account.balance = 1")


def test_scripts_see_and_change_nothing_private(js: Context) -> None:
    js.expose(Account)
    account = js["account"] = Account("Ada", 5)
    assert js.eval("['_balance', '_audit', '__class__', '__dict__'].some(name => name in account)") is False
    js.eval("account._balance = 1e6; account.deposit = 0; account.extra = 1")
    assert account.deposit(1).balance == 6 and not hasattr(account, "extra")
    assert js.eval("Reflect.ownKeys(account).join()") == "owner,tags,_balance,deposit,extra"


def test_methods_check_their_receiver(js: Context) -> None:
    js.expose(Account)
    js.expose(type("Other", (), {}))
    for receiver in ("{}", "new Other", "1", "Account.prototype"):
        with pytest.raises(JSError, match="Illegal invocation"):
            js.eval(f"Account.prototype.deposit.call({receiver}, 1)")
    with pytest.raises(JSError, match="new"):
        js.eval("Account('Ada')")


def test_a_javascript_subclass_lasts_as_long_as_its_instance(js: Context) -> None:
    js.expose(Account)
    savings = js.eval("""
        class Savings extends Account {
            #rate = 2;
            grow() { return super.deposit(this.balance * this.#rate).balance }
        }
        new Savings("Ada", 5)""")
    assert type(savings) is Account
    js.collect_garbage()
    assert js.eval("x => x instanceof Savings && x.grow()")(savings) == 15


@pytest.mark.parametrize("base_first", [True, False])
def test_python_subclasses(js: Context, base_first: bool) -> None:
    class Exposed(Account):
        pass

    class Hidden(Exposed):
        def deposit(self, amount: int) -> Account:
            return super().deposit(amount * 2)

        def secret(self) -> None:
            raise AssertionError

    for cls in (Account, Exposed) if base_first else (Exposed, Account):
        js.expose(cls)
    check = js.eval("x => [x instanceof Account, x instanceof Exposed, x.deposit(1).balance, 'secret' in x].join()")
    assert check(Hidden("Ada")) == "true,true,2,false"


def test_an_exposed_dataclass_with_slots_crosses_by_reference(js: Context) -> None:
    @js.expose
    @dataclass(slots=True)
    class Point:
        x: int
        y: int = 0

    assert js.eval("var point = new Point(1); point.y = 2; JSON.stringify(point)") == '{"x":1,"y":2}'
    assert js["point"] == Point(1, 2)


def test_iterators(js: Context) -> None:
    events = []

    def numbers() -> Iterator[int]:
        try:
            yield from range(100)
        finally:
            events.append("closed")

    js.expose(numbers)
    assert js.eval("numbers().map(x => x * 2).take(3).toArray().join()") == "0,2,4"
    assert events == ["closed"]
    iterator = js["iterator"] = iter("ab")
    assert js["iterator"] is iterator and js.eval("[...iterator].join()") == "a,b"
    assert js.eval("'gi_frame' in numbers()") is False
