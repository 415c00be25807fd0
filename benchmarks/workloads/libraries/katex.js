// load: katex/dist/katex.min.js
// Render TeX formulas to HTML and MathML.
function run(seed) {
  var { rnd, pick, times } = inputs(seed);
  function tex(d) {
    if (d === 0) return pick(["x", "y_i", "n", "\\alpha", "\\pi", "\\theta^2", "\\mathbf{v}", String(rnd(100))]);
    var a = tex(d - 1), b = tex(rnd(d));
    return pick(["\\frac{" + a + "}{" + b + "}", "\\sqrt{" + a + "+" + b + "}", "\\sum_{k=1}^{" + b + "} " + a,
      "\\int_0^\\infty " + a + "\\,dx", "\\left(" + a + "-" + b + "\\right)^2", a + " \\cdot \\sin " + b,
      "\\begin{pmatrix}" + a + "&0\\\\1&" + b + "\\end{pmatrix}", "\\hat{f}(" + a + ") \\leq " + b]);
  }
  return times(25, function (i) { return katex.renderToString(tex(3) + " = " + tex(1), { displayMode: i % 2 === 0 }); }).join("\n");
}
