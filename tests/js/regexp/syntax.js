const rejects = (source, flags, message) => assertThrows(SyntaxError, () => new RegExp(source, flags), message);

rejects("(", "", "Invalid regular expression: /(/: Unterminated group");
rejects(")", "", "Unmatched ')'");
rejects("[a", "", "Unterminated character class");
rejects("[b-a]", "", "Range out of order");
rejects("a**", "", "Nothing to repeat");
rejects("(?<=a)*", "", "Nothing to repeat");
rejects("a{2,1}", "", "out of order");
rejects("\\", "", "at end of pattern");
rejects("(?<a>.)(?<a>.)", "", "Duplicate capture group name");
rejects("(?:(?<a>.)|b)(?:c|(?<a>.))", "", "Duplicate capture group name");
rejects("(?<a>.)\\k<b>", "", "Invalid named capture referenced");
rejects("(?<>.)", "", "Invalid capture group name");
rejects("(?i-i:a)", "", "Repeated flag");
rejects("\\p{Nonsense}", "u", "Invalid property name");
rejects(`\\p{${"x".repeat(100)}}`, "u", "Invalid property name");
rejects("\\p{RGI_Emoji}", "u", "Invalid property name");
rejects("[^\\q{ab}]", "v", "may contain strings");
rejects("[a&&b--c]", "v", "Invalid set operation");
rejects("a", "gg", "Invalid flags");
rejects("a", "uv", "Invalid flags");
assertThrows(SyntaxError, () => eval("function neverCalled() { /(/ }"));

// Without the u flag much that looks like an error stands for itself.
assert(/^a{,1}]$/.test("a{,1}]"));
assert(/^\c1\8\k\xg$/.test("\\c18kxg"));
assert(/^\101\0\18$/.test("A\0\x018"));
assert(/^[\d-x]+$/.test("1-x"));
assert(/(?=a)*a/.test("a"));

assertEqual(new RegExp("/\n[/]\\\n").source, "\\/\\n[/]\\n");
assertEqual(String(new RegExp("", "ysmigd")), "/(?:)/dgimsy");
assertEqual(RegExp.escape("1.a-b\n\ud800"), "\\x31\\.a\\x2db\\n\\ud800");
