"""The optimizer gives what the interpreter gives, on generated programs."""

import pytest

from tests.jit.programs import Generator, run
from tests.modes import MODES, Mode

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")

EAGER = MODES["eager-jit"]
EAGER_UNDER_STRESS = Mode(jit=True, environment=EAGER.environment | MODES["gc-stress"].environment)


@pytest.mark.parametrize("seed", range(16))
def test_generated_program(seed: int) -> None:
    program = Generator(seed).program()
    optimized = run(program, EAGER if seed % 4 else EAGER_UNDER_STRESS)
    assert optimized.splitlines() == run(program, MODES["interpreter"]).splitlines()
