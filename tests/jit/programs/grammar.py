"""What generated programs are made of: rules, each with the forms that it may take.

In a form, `$name` is a rule or one of the generator's methods, `$[a b c]` is one of those words, and `$i` is a name
that is new for that use of the form. Each program mixes `CORE` with a few of `THEMES`, so that it dwells on those.

Programs must end, and soon. So `$e` is never a new array, strings grow only by a `$leaf`, and whatever lengthens a
collection that a loop may be walking spends `fuel`.
"""

Rules = dict[str, list[str]]

INTEGERS = "0 1 2 3 4 5 7 -1 -3 31 33 255".split()
NUMBERS = "2147483647 2147483646 -2147483648 1073741824 4294967295 0.5 -1.5 -0 NaN 1e21 Infinity 1e10".split()
OTHERS = ['"1"', '"ab"', '""', '"x"', "true", "false", "null", "undefined", "meddler", "[1]", r'"\u0394b"']

CORE: Rules = {
    "integer": INTEGERS,
    "constant": [*["($integer)"] * 12, f"($[{' '.join(NUMBERS)}])", f"($[0 1 2 {' '.join(OTHERS[:4])} null meddler])"],
    "variable": ["u", "v", "w"],
    "place": [*["$variable"] * 9, "o.x", "o.y", "p.x", "list[$index]", "shared[$index]", "total", "captured"],
    "index": ["$leaf & 3", "$leaf", "1", "list.length - 1"],
    "operator": "- - * / % & | ^ << >> >>>".split(),
    "relation": "< > <= >= == != === !==".split(),
    "mask": ["& 1", "& 0xffff", "& 0x7fffffff", ">> 1", ">> 16", ">>> 1", ">>> 17", "<< 16", "| 0"],
    "object": [
        *("new Point($value, 2)", "new Wide($value)", "new Base($value)", "new Derived($value)"),
        *("new Made($value, 1)", "new Other($value)", "({ x: $value, y: 1, sum: count })"),
        "Object.freeze(new Point($value, 1))",
    ],
    "plain_array": [*["[1, 2, 3, 4, 5]", "[0.5, 2, 3.5, 4]"] * 2, "[1, , 3, , 5]", '[1, "b", null, 4]'],
    "odd_array": ["$plain_array", "$plain_array", "[]", "Object.freeze([4, 5, 6])", "List.of(3, 2, 1)", "Array(4)"],
    "list": [
        *["$plain_array"] * 4,
        *("Object.freeze([4, 5, 6])", '"hello"', "new $[Float32Array Float64Array]([1, 2.1, -3, NaN, 5])"),
        *["new $[Int8 Uint8Clamped Uint16 Int32 Uint32]Array([1, 200, -3, 4e9, 5.5])"] * 2,
    ],
    "text": ['"hello"', '"a,b, c"', r'"te\u0394t"', r'"a\u{1F600}\ud800"', '""', '"a rope of some length " + scale'],
    "condition": [
        *["$e $relation $e"] * 5,
        *("$e", "!$e", "$e == null", 'typeof $e === "$[number string object undefined function]"'),
        "$[o p a] instanceof $[Point Base Wide]",
    ],
    "expression": [
        *["$e $operator $e"] * 5,
        *["$e + $leaf"] * 3,
        *["($e $mask) $[- + *] ($e $mask)"] * 2,
        *("($e $[- * / %] $e) $mask", "(($e | 0) + ($e >>> 0)) | 0", "$[- ~ +] $e", "($condition) ? $e : $e"),
        *("$condition", "$e $[&& || ??] $e", "$place$[++ --]", "$[++ --]$place", "$[o p].sum($e)"),
        *("Math.$[floor ceil round trunc abs sqrt fround clz32 sign]($e)", "Math.$[min max imul]($e, $e)"),
        *("aside(Math.pow($e, $e))", "$[o.z p.y scale bias list.length peek()]", "$object.$[x y sum(2)]"),
        *("$[count rest fussy]($e, $e)", "Point.prototype.sum.call(p, $e)", "[$e, $e][$leaf & 1]"),
        *(r'"te\u0394t".$[charCodeAt charAt]($e)', "(k => k - $closed)($e)", "$call"),
        *("Number.$[isInteger isFinite isNaN]($e)", "$e % $[1 256 4294967296]", "($e) ** 2", "Math.min($e, $e, $e)"),
        *(
            "($e >>> 0) % $[7 100 1024]",
            "Math.$[min max]($leaf, $place)",
            "(u = ($condition) ? $e >>> 0 : $[0 4e9 -1])",
        ),
        "limits.$[low high inner.step scaled]",
        *("$[boundCount boundSum nth]($leaf & 3, $e)", "($[o p].x = $e)"),
    ],
    "simple": [
        *["$place $[= = -= ^= *=] $e;"] * 6,
        *("$place += $leaf;", "p = $object;", "p = o;", "[u, w = 2] = [$e, $e];", "({ x: u, y: v } = p);"),
        "v = $[0 1 4e9 -0 0.5]; for (let turn = 0; turn < 3; turn++) v = (v $[* + ^] $e) >>> 0;",
        *("$[shared.push(u) v=shared.pop() bump()];", "if ($condition) $jump;"),
    ],
    "compound": [
        *["if ($condition) $block else $block"] * 2,
        *["$loop"] * 4,
        *("try $block catch (error) {\nw = caught(error);\n}", "try $block finally $block"),
        "switch ($e) {\ncase 0: $block\ncase 1: case 2: $block\nbreak;\ncase 3: case 4: default: u--;\n}",
    ],
    "loop": [
        "for (let $i = 0; $i < 4; $i++) $body",
        "for (var $i = $leaf & 3; $i >= 0; $i -= 1) $body",
        "for (let $i = 0; $i < list.length && $i < 5; $i++) $body",
        *("for (const $i of [a, 2, b]) $body", "for (const $i of $[list.slice(0,4) pair(a)]) $body"),
        "for (const $i in p) $body",
    ],
    "directive": ["", '"use strict";'],
    "upset": [
        *("limits.$[low high] = 2.5", "delete limits.high", "Object.assign(limits.inner, { step: '1' })"),
        *("scale = 2.5", "bias = 4", "Point.prototype.z = 6", "Point.prototype.sum = function (k) { return k; }"),
        *("Array.prototype[3] = 9", "Math.abs = Math.sign", "Wide.prototype = Point.prototype", "count = rest"),
        "Object.defineProperty(Point.prototype, 'y', { get() { return 3; }, set(v) { total++; }, configurable: true })",
        "Object.defineProperty(Point, Symbol.hasInstance, { value: v => v === 1, configurable: true })",
    ],
    # How each kind of function is used: by a plain one, and by the driver.
    "call_plain": ["$callee"],
    "call_generator": ["drive($callee, $[-1 -1 1 2 3])", "note([...$callee])", "(([k, , l]) => k - l)($callee)"],
    "call_async": ["later($callee)"],
    "call_async_generator": ["later(driveAsync($callee, $[-1 1 2]))"],
    "in_generator": ["yield $e", "yield $e", "yield $e", "yield* $[pair(a) items upTo(b)]"],
    "in_async": ["await $e", "await $e", "await Promise.$[resolve reject]($e)", "await (async () => $closed)()"],
    "in_async_generator": ["$in_generator", "$in_async"],
}

CALLBACKS: Rules = {
    "array": [
        *["items"] * 6,
        *("[$e, $e, $e]", "$array.$[map filter]($callback)", "items.slice(1)", "[...items]"),
        "items.flatMap((a, b) => $[b&1 a>2 mischief] ? [a, $closed] : $[a Array() Array(2)])",
    ],
    "callback": [
        *["(a, b) => $closed", "(a, b) => $statements", "(a, b, array) => {\n$meddling\nreturn $closed;\n}"] * 2,
        *("a => a $operator $leaf", "a => a $relation $leaf", "$[fussy strict guarded count Math.abs Boolean]"),
        "function (a, b) { return this.x - a * b; }, p",
    ],
    "meddling": [
        *["disturb(array);"] * 3,
        "if (mischief && b === $[0 1 2] && fuel-- > 0) $[array.pop() array.push(a) array.length=1 array.unshift(0.5)];",
        "if (b === mischief) $[array.length-- array.reverse() array.fill(null) array.fill(1.5) Object.freeze(array)];",
        "if (mischief > 4) delete array[b + 1];",
        "if (b + 1 < array.length) array[b + 1] = $closed;",
        "if (mischief > 5 && b === 2) throw a;",
    ],
    "reducer": [
        *("(a, b) => a $operator b", "(a, b) => $closed", "(a, b) => $statements", "(a, b) => ({ x: a.x - b }).x"),
        "(sum, a, b, array) => {\n$meddling\nreturn sum - $closed;\n}",
    ],
    "expression": [
        *("note($array.$[map filter flatMap]($callback))", "$array.$[map filter]($callback)$[.length .at(1) .pop()]"),
        *["$array.$[some every find findIndex findLast findLastIndex forEach]($callback)"] * 2,
        *("$array.$[reduce reduce reduceRight]($reducer$[,0 ,0 ,0.5 ,u ,])", "items.$[indexOf includes at]($e)"),
    ],
    "simple": ["$array.forEach($callback);", "items = $array.map($callback).slice(0, 8);", "items[$leaf & 7] = $e;"],
    "upset": [
        *("spyOn(Array.prototype, '$[map filter forEach reduce some find push]')", "Object.prototype[1] = 6"),
        *("Object.defineProperty(Array, Symbol.species, { value: List })", "Array.prototype.constructor = List"),
    ],
}

ITERATION: Rules = {
    "iterable": [
        *("items", "items", "set", "text", "map.$[keys values]()", "items.$[keys values]()", "pair($e)", "upTo($e)"),
        *("[$e, $e]", "list.slice(0, 4)", "Object.$[keys values](p)"),
        *("evens($e)", "doubled($iterable)", "new Countdown($e)", "new Int16Array([1, -2, $e]).$[keys values]()"),
    ],
    "pairs": ["map", "map", "$[items set map].entries()", "Object.entries(p)", "[[$e, $e], [$e]]"],
    "loop": [
        *["for ($[const let var] $i of $iterable) $body"] * 3,
        *("for (const [k$i, $i] of $pairs) $body", "for (const { x: $i = 3 } of [o, p, { y: 1 }]) $body"),
        "for (const $i of items) {\ndisturb(items);\n$body\n}",
    ],
    "expression": [
        *("$[sumAll forward rest count Math.max](...$iterable)", "$[sumAll forward rest]($e, ...$iterable, $e)"),
        *("$[sumAll forward]($e, $e)", "note([$e, ...$iterable])", "[...$iterable]$[.length .at(-1)]"),
        *("options($[o p])", "options({ x: $e, z: $e }, $iterable)", "({ ...p, y: $e }).$[x y z]"),
        *("$[items set map].$[keys values entries]().next().$[value done]", "note(drain($iterable))"),
        *("($condition ? [$e, 1] : [0.5, $e])[$leaf & 1]", "($condition ? new Point($e, 1) : new Point(2, $e)).sum(1)"),
        *("new Point(...$iterable).y", "note(Array.from($iterable))"),
    ],
    "simple": [
        *("[u, v] = $iterable;", "[u, v] = [v, u];", "[, w = $e, $place] = $iterable;", "[[u, v] = [1]] = $pairs;"),
        "{ let k = new Point(1, $e); for (let n = 0; n < 3; n++) k = new Point(k.y, k.x - $e); $[u=k.x p=k]; }",
        "{ const k = { x: $e, y: [$e], sum: count }; if ($condition) $[p=k note(k.y) v=++k.x]; else u = k.x; }",
        *("{ const [head, ...tail] = $iterable; u = head; v = tail.length; }", "[u = disturb(items), v] = items;"),
        *("({ x: u = $e, z: w = 1 } = $[o p]);", "if (fuel-- > 0) items.push($e);", "v = items.$[pop shift]();"),
    ],
    "upset": [
        "spyOn($[Array Map Set String].prototype, Symbol.iterator)",
        "spyOn(Object.getPrototypeOf($[Array() map set text][Symbol.iterator]()), 'next')",
        "Object.getPrototypeOf($[Array() map set][Symbol.iterator]()).return = () => (bias ^= 2, {})",
    ],
}

COLLECTIONS: Rules = {
    "key": ["$leaf", "$leaf", "$e", "$[o p]", "$leaf / 2", '"a" + "xb"[$leaf & 1]'],
    "expression": [
        *("map.get($key)", "map.get($key) ?? $e", "$[map set].$[has has delete]($key)", "$[map set].size"),
        *("new Set([$e, $e, $e]).size", "new Map(map).get($key)", "$[map set].$[keys values]().next().value"),
    ],
    "simple": [
        *["if (fuel-- > 0) map.set($key, $e);", "if (fuel-- > 0) set.add($key);"] * 2,
        *("if (fuel-- > 0) map.set(a, (map.get(a) ?? 0) - 1);", "$[map set].delete($key);"),
        *("if (mischief === $[1 2 3]) $[map set].clear();", "$[map set].forEach((a, b) => $statements);"),
    ],
    "loop": ["for (const $i of $[set map.keys() map.values()]) $body", "for (const [$i] of map) $body"],
    "upset": ["spyOn(Map.prototype, '$[get set has]')", "spyOn(Set.prototype, '$[add has]')"],
}

STRINGS: Rules = {
    "string": [
        *["text"] * 4,
        *("`${$e}`", "`<${$e}|${$leaf}>`", "String($e)", "(text + $leaf)", "$string.$[slice substring substr]($e, $e)"),
        *("$string.$[toUpperCase toLowerCase trim]()", "$string.$[padStart padEnd]($leaf & 7, 'xy')"),
        *("String.fromCharCode($e)", "$string.replace($['l' /a|e/g /(.)\\1/], '-')", "text.repeat($leaf & 1)"),
    ],
    "expression": [
        *("$string.$[charCodeAt codePointAt charAt at]($e)", "$string[$e]", "$string.length", "note($string)"),
        *("$string.$[indexOf lastIndexOf includes startsWith endsWith]($string$[,1 ,a ,])", "$string.slice(-6)"),
        *("$string $relation $string", "$string.split($['' ',' 'l']).length", "/^[a-h]+|\\d$/.test($string)"),
        *("$[parseInt parseFloat Number]($string)", "({ hello: 1, 1: 2, ab: 3 })[$string]"),
    ],
    "simple": ["text = $string.slice(0, 30);", "if (fuel-- > 0) text += $leaf;"],
    "compound": ["switch ($string) {\ncase 'hello': $block\ncase '1': case '': $block\n}"],
    "loop": ["for (const $i of text.slice(0, 5)) $body", "for (let $i = 0; $i < text.length; $i += 3) $body"],
    "upset": ["spyOn(String.prototype, '$[slice charCodeAt indexOf at]')", "String.prototype[7] = 'p'"],
}

CLASSES: Rules = {
    "object": ["new $[Base Derived Leaf]($value)"],
    "expression": [
        *("$[o p].step?.($e)", "Base.owns($[o p])", "Base.owns(p) ? Base.peek(p) : $e", "Base.peek(o)", "Base.made"),
        *("new $[Base Derived Leaf]($e).$[x z kind step(a) sum(b)]", "$[o p a u]?.$[x y z length]", "p.absent?.[$e].x"),
        *("($condition ? p : null)?.$[x sum(a)]", "$[o p].$[x z] $[??= ||= &&=] $e", "'$[x z kind]' in $[o p]"),
        "new (class extends Base { #k = $closed; get y() { return this.#k; } k() { return this.#k; } })(a).k()",
    ],
    "upset": [
        *("spyOn($[Base Derived].prototype, '$[sum step]')", "Object.setPrototypeOf(Leaf.prototype, Base.prototype)"),
        *("Object.setPrototypeOf(Derived, Point)", "Object.defineProperty(Base.prototype, 'x', { get: () => bias })"),
    ],
}

EXCEPTIONS: Rules = {
    "expression": ["$[fussy strict guarded]($e)", "$[fussy strict]($leaf)", "disturb(items)", "(a > 4 ? null : p).x"],
    "simple": ["if ($condition) throw $[u a 1 Error()];", "try { u = strict($e); v = fussy($e); } catch { w--; }"],
    "compound": [
        "try $block catch (error) {\nu = caught(error);\n$block\n}",
        "try $block catch $block finally $block",
        "try $block finally {\n$simple\nif ($condition) $jump;\n}",
        "$i: try {\n$block\nif ($condition) break $i;\n$simple\n} finally $block",
    ],
    "loop": ["for (let $i = 0; $i < 6; $i++) try $body catch (error) {\nv = caught(error) - $i;\n}"],
}

SUSPENSION: Rules = {
    "kind": ["generator", "generator", "generator", "async", "async", "async_generator", "plain"],
    "expression": ["$pause", "$pause", "$call"],
    "simple": ["$variable = $pause;", "$pause;"],
    "compound": [
        "try {\n$pause;\n$block\n} finally {\n$variable -= $pause;\n$simple\n}",
        "try {\n$block\n$variable = $pause;\n} catch (error) {\nw = caught(error);\n$pause;\n}",
    ],
    "loop": ["for (let $i = 0; $i < 3; $i++) {\nu -= $pause;\n$body\n}"],
    "upset": ["spyOn(Object.getPrototypeOf(pair.prototype), '$[next return]')"],
}

MERGES: Rules = {
    "fresh": ["{ x: $e, y: $e }", "{ x: q.y, y: q.x }", "{ x: q.x - 1, y: a }", "new Point($e, q.y)", "{ y: 1, x: b }"],
    "expression": [*["$[q q r].$[x y]"] * 3, "q === r", "($condition ? $fresh : $fresh).$[x y]", "t[$leaf & 1]"],
    "simple": [
        *("q = $fresh;", "q = $fresh;", "if ($condition) q = $fresh;", "r = $condition ? q : $fresh;", "r = q;"),
        *("$[q r].$[x y] $[= -=] $e;", "[q, r] = [r, q];", "if (mischief === $[1 2 3]) note($[q r t]);"),
        *("t = [t[1], $e];", "t[$[0 1]] = $e;", "{ const box = { q }; if ($condition) box.q = r; box.q.x--; }"),
    ],
    "loop": ["for (let $i = 0; $i < 4; $i++, q = $fresh) $body"],
}

BOUNDS: Rules = {
    "near": ["$leaf", "$leaf $[+ -] $[1 2]", "items.length - $[0 1 2 a]", "$leaf % items.length", "$leaf $mask"],
    "off": ["", "", " - 1", " + 1"],
    "edge": ["2147483647", "2147483645", "-2147483648", "-2147483646", "1073741823", "4294967294"],
    "expression": [
        *("$[items items list text][$near]", "text.charCodeAt($near)", "$leaf $[+ - *] ($edge)", "-$leaf % $leaf"),
        *("($leaf + ($edge)) $mask", "items[($leaf + ($edge) | 0) - ($edge)]", "($leaf + $leaf) >> 1"),
    ],
    "simple": ["if (a $[< <=] items.length) u = items[a];", "if (b >= 0 && b < 6) items[b] = $e;", "disturb(items);"],
    "loop": [
        "for (let $i = $[0 0 1 -1]; $i $[< < <=] items.length$off; $i += $[1 1 2]) {\nu -= items[$i$off];\n$body\n}",
        "for (let $i = items.length$off; $i $[> >=] 0; $i--) {\nv ^= items[$i$off];\n$body\n}",
        "for (let $i = 0, n = items.length; $i < n; $i++) {\n$body\nw -= items[$i];\n}",
        "for (let $i = 2147483644; $i $[< <=] 2147483647 + (a & 1); $i += $[1 2]) $body",
        "for (let $i = -2147483646; $i $[> >=] -2147483648 - (a & 1); $i--) $body",
        "for (let $i = 2147483645, n = 0; $i > 0 && n < 5; $i = $i + 1 | 0, n++) $body",
    ],
}

BYTES: Rules = {
    "width": ["Int8", "Uint8", "Int16", "Uint16", "Int32", "Uint32"],
    "offset": ["$leaf & 7", "$leaf & 7", "$leaf & 15", "$leaf", "3"],
    "expression": ["bytes.get$width($offset$[,true ,])", "bytes.getFloat$[32 64]($offset$[,true ,u ,])"],
    "simple": ["bytes.set$width($offset, $e$[,true ,]);", "bytes.setFloat$[32 64]($offset, +$e || 0$[,true ,]);"],
}

THEMES = [BYTES, CALLBACKS, ITERATION, COLLECTIONS, STRINGS, CLASSES, EXCEPTIONS, SUSPENSION, MERGES, BOUNDS]

# Loops over typed arrays, in programs of their own. Only `out` is written, and it is never a plain array.
KERNELS: Rules = {
    "Kind": [
        *["Float64Array", "Float32Array", "Int32Array", "Uint8Array"] * 2,
        *("Int8Array", "Uint8ClampedArray", "Int16Array", "Uint16Array", "Uint32Array"),
    ],
    "length": "0 1 3 4 7 8 9 15 16 17 31 32 33 40 64 67".split(),
    "scalar": ["s", "s", "i", "($integer)", "($integer)", "$[0.5 0.1 255 65536 2147483647 1e10 NaN]"],
    "at": [*["i"] * 12, "i + 1", "i - 1", "i + k", "i * 2", "i >> 1", "n - 1 - i", "k"],
    "operand": ["x[$at]", "x[$at]", "y[$at]", "y[$at]", "out[$at]", "$scalar", "$scalar"],
    "formula": [
        *["$term $[+ - *] $term"] * 5,
        *("$term $operator $term", "$term $operator $term", "$term $mask", "$[- ~]$term"),
        *("Math.$[min max imul]($term, $term)", "Math.$[abs sqrt floor ceil trunc round fround]($term)"),
        "$term $relation $term ? $term : $term",
    ],
    "step": [
        *["out[$at] $[= = = += *= ^=] $term;"] * 8,
        *("sum $[+= += -= ^= *=] $term;", "sum = sum + $term | 0;", "sum = Math.$[min max](sum, $term);"),
        *("if ($term $relation $term) $[sum++ break continue];", "if ($term > $scalar) out[i] = $term;"),
        *("sum = $term;", "upset($[out x]);"),
    ],
    "bound": ["n", "n", "out.length", "out.length", "x.length", "n - 1"],
    "head": [
        *["let i = 0; i < $bound; i++"] * 6,
        *("let i = $[1 k]; i $[< <=] $bound; i++", "let i = 0; i < $bound; i += 2", "let i = $bound - 1; i >= 0; i--"),
    ],
    "pass": ["for ($head) {\n$step\n}", "for ($head) {\n$step\n}", "for ($head) {\n$step\n$step\n}"],
    "passes": ["$pass", "$pass", "$pass\n$pass", "for (let turn = 0; turn < 2; turn++) $pass"],
}
BIG_KERNELS: Rules = {
    "Kind": ["BigInt64Array", "BigUint64Array"],
    "scalar": ["3n", "(-1n)", "BigInt(i)"],
    "formula": ["$term $[+ - * & | ^] $term", "$term >> 3n", "BigInt.$[asIntN asUintN](64, $term)"],
    "step": ["out[$at] $[= += ^=] $term;"],
}
