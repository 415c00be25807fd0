"""Renders Markdown with marked, and the $math$ in it with KaTeX.

npm install marked katex
python examples/markdown_math.py
"""

import sys

import jsengine

DOCUMENT = r"""
# Half

Any *whole* is $\frac12 + \frac12$.
"""

SETUP = r"""(marked, katex) => {
  const math = {
    name: "math",
    level: "inline",
    start: text => text.indexOf("$"),
    tokenizer(text) {
      const match = /^\$([^$]+)\$/.exec(text);
      return match && { type: "math", raw: match[0], formula: match[1] };
    },
    renderer: token => katex.renderToString(token.formula, { output: "mathml" }),
  };
  return new marked.Marked({ extensions: [math] });
}"""


def main(npm_folder: str = ".") -> None:
    with jsengine.Context(module_paths=[npm_folder]) as js:
        renderer = js.eval(SETUP)(js.import_module("marked"), js.require("katex"))
        print(renderer.parse(DOCUMENT))


if __name__ == "__main__":
    main(*sys.argv[1:])
