assertEqual("a😀".match(/./gu), ["a", "😀"]);
assertEqual("😀".match(/./g).length, 2);
assert(!/\ud83d/u.test("😀") && /\ud83d/u.test("\ud83d") && /\ud83d/.test("😀"));
assert(!/(?<=\ude00)/u.test("😀") && /(?<=😀)$/u.test("😀"));
assert(!/^(\ud83d)x\1/u.test("\ud83dx😀"));
assertEqual(/^.{2}/u.exec("😀😀😀")[0], "😀😀");
assertEqual(/^(.*)(.)$/u.exec("a😀")[2], "😀");
assertEqual("😀".replace(/(?:)/gu, "-"), "-😀-");

// With the u flag case is folded; without it only upper case counts, and never maps into ASCII.
assert(/k/iu.test("\u212a") && !/k/i.test("\u212a"));
assert(/\w\b/iu.test("ſ") && !/\W/iu.test("ſ"));
assert(/µ/i.test("Μ") && /ÿ/i.test("Ÿ") && !/ß/i.test("SS"));
assert(/(𐐀)\1/iu.test("𐐀𐐨"));
assert(/\P{Lu}/iu.test("A") && !/\P{Lu}/iv.test("A"));

assert(/^\p{sc=Greek}\p{Nd}\p{General_Category=Letter}\p{Alpha}$/u.test("α٣жa"));
assertEqual("abcdé1".match(/[\p{L}--[a-c]]/gv), ["d", "é"]);
assertEqual("abc1".match(/[\w&&[^b]&&\D]/gv), ["a", "c"]);
assertEqual(/[\q{a|abc|ab|}]/v.exec("abd")[0], "ab");
assertEqual(/[\q{AB|cd}--\q{ab}]/iv.exec("abCD")[0], "CD");
assertEqual("x👨‍👩‍👧🇧🇪".match(/\p{RGI_Emoji}/gv), ["👨‍👩‍👧", "🇧🇪"]);

// The empty set, met twice.
assertEqual([/[]&&[]/v.test("&&"), /[]|[]|a/.test("a")], [false, true]);
