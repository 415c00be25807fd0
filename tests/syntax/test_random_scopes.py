"""Random programs that declare, hide, capture and evaluate a few names, checked against Node.

V8 hoists a function out of a block even past an outer block's function of the same name, which the specification
forbids. About one program in 5,000 shows that, and none from these seeds does.
"""

import json
import random
import shutil
import subprocess

import pytest

import jsengine

NAMES = "abc"
PROGRAMS_PER_SEED = 300

# Gives what a program logs. Closures that it saved run afterwards, when their scopes have ended.
RUNNER = """
(function (source) {
  const log = [], saved = [];
  const show = (value) => (typeof value === "function" ? "function" : String(value));
  const attempt = (action) => { try { log.push(show(action())); } catch (error) { log.push(error.name); } };
  attempt(() => Function("attempt", "saved", "a", source)(attempt, saved, "first"));
  saved.slice().forEach(attempt);
  return log.join();
})
"""


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def name(self) -> str:
        return self.random.choice(NAMES)

    def value(self) -> str:
        return self.random.choice([self.name(), str(self.random.randrange(100)), str(self.random.randrange(100))])

    def body(self, depth: int) -> str:
        return " ".join(self.statement(depth) for _ in range(self.random.randint(1, 3)))

    def statement(self, depth: int) -> str:
        name, value = self.name(), self.value()
        forms = [
            f"attempt(() => {name});",
            f"attempt(() => typeof {name});",
            f"try {{ const seen = {name}; attempt(() => seen); }} catch (error) {{ attempt(() => error.name); }}",
            f"saved.push(() => {name});",
            f"attempt(() => {name} = {value});",
            f"var {name} = {value};",
            f"{self.random.choice(['let', 'const'])} {name} = {value};",
            f"function {name}() {{}}",
        ]
        if depth and self.random.random() < 0.5:
            body, other = self.body(depth - 1), self.name()
            forms = [
                f"{{ {body} }}",
                f"attempt(function () {{ {body} }});",
                f"attempt(function {name}() {{ {body} }});",
                f"(({name}) => {{ {body} }})({value});",
                f"attempt(({name} = {value}, read = () => {other}) => {{ saved.push(read); {body} }});",
                f"for (let {name} = 0, turn = 0; turn < 2; turn++) {{ {body} }}",
                f"for (const {name} of [1, 2]) {{ {body} }}",
                f"try {{ throw {value}; }} catch ({name}) {{ {body} }}",
                f"with ({{ {name}: {value} }}) {{ {body} }}",
                f"switch (1) {{ case 0: {self.statement(0)} case 1: {body} }}",
                f"eval({json.dumps(body)});",
                f"new class {name} {{ field = attempt(() => {other}); constructor() {{ {body} }} }};",
            ]
        return self.random.choice(forms)


def run_in_node(script: str) -> list[str]:
    command = ["node", "-p", "JSON.stringify((0, eval)(fs.readFileSync(0, 'utf8')))"]
    return json.loads(subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout)


@pytest.mark.skipif(shutil.which("node") is None, reason="needs Node as the oracle")
@pytest.mark.parametrize("seed", range(3))
def test_scopes_behave_as_in_node(js: jsengine.Context, seed: int) -> None:
    writer = Writer(seed)
    programs = [f"var b, c; {writer.body(4)}" for _ in range(PROGRAMS_PER_SEED)]
    script = f"{json.dumps(programs)}.map({RUNNER})"
    assert dict(zip(programs, js.eval(script), strict=True)) == dict(zip(programs, run_in_node(script), strict=True))
