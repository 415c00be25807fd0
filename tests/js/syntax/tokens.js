// Corners of the lexical grammar.

assertEqual([0x1F, 0o17, 0b11, 1_000, .5, 5., 1e3, 017, 089, 08.5], [31, 15, 3, 1000, 0.5, 5, 1000, 15, 89, 8.5]);
assertEqual(9007199254740993, 2 ** 53);
assertEqual(0xF_Fn, 255n);
assertEqual("\x41\u0042\u{43}\104\8\
", "ABCD8");
assertEqual("\400", " 0");
assertEqual(eval("`a\r\nb\rc`"), "a\nb\nc");
assertEqual(((strings) => [strings[0], strings.raw[0]])`\u{`, [undefined, "\\u{"]);
assertEqual(eval("'\0'"), "\0");

// U+00FF and wider characters share a byte in the scanner.
assertEqual(eval("var ÿ = 1, Ā = 2; // Ā\u2028 ['ÿ', 'Ā', ÿ, Ā]"), ["\xff", "\u0100", 1, 2]);

assertEqual(eval("#!shell\n1 <!-- 2\n--> 3"), 1);
assertEqual(eval("var a = 3; a-->2"), true);
assertEqual(eval("1 /*\n*/ 2"), 2);
assertEqual(true?.5:1, 0.5);
assertEqual(eval("var g = 2; 8 /2/g"), 2);
assertEqual(eval("{} /2/g").source, "2");
assertEqual(eval("var p = 1, q = 1; p\n++\nq; [p, q]"), [1, 2]);

for (const source of ["/*/", "`${", "'\\", "1n.5", "01n", "0_1", "a\\u0020b", "#", "\0", "/a/\\u0067", "a\n=> 1"]) {
  assertThrows(SyntaxError, () => eval(source));
}
