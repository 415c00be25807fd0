// load: marked/lib/marked.umd.js
// GitHub-flavoured Markdown to HTML.
function run(seed) {
  var { rnd, pick, times, word, text } = inputs(seed);
  function markdown(n) {
    function inline() {
      return times(4 + rnd(4), function () {
        var t = text(2 + rnd(5));
        return pick([t, t, t, "**" + t + "**", "_" + t + "_", "`" + word() + "()`", "~~" + t + "~~",
          "[" + t + "](https://example.com/" + word() + "?p=" + rnd(99) + ")", "https://example.org/" + word(), '"' + t + '"']);
      }).join(" ") + ".";
    }
    return times(n, function (i) {
      var body = [
        function () { return inline() + "\n" + inline(); },
        function () { return times(4, function (j) { return (j === 2 ? "  - " : "- ") + inline(); }).join("\n"); },
        function () { return "| Name | Size | Note |\n|:--|--:|:-:|\n" + times(4, function () { return "| " + word() + " | " + rnd(9999) + " | *" + text(3) + "* |"; }).join("\n"); },
        function () { return "```python\ndef " + word() + "_" + i + "(x):\n    return x < " + rnd(99) + "\n```"; },
        function () { return "> " + inline() + "\n>\n> 1. " + text(4) + "\n> 2. " + text(4); }
      ][i % 5]();
      return "#".repeat(1 + rnd(3)) + " " + text(3) + "\n\n" + inline() + "\n\n" + body;
    }).join("\n\n");
  }
  return marked.parse(markdown(20), { gfm: true });
}
