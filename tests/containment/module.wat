;; What the searches run as WebAssembly: calls each way, loops, recursion, traps, and a memory and a table that grow.
(module
  (type $unary (func (param i32) (result i32)))
  (import "env" "callback" (func $callback (type $unary)))
  (memory (export "memory") 1 8)
  (table (export "table") 2 64 funcref)
  (table $references 1 64 externref)
  (global $count (export "count") (mut i32) (i32.const 0))
  (elem (i32.const 0) $depth $callback)
  (data (i32.const 8) "some bytes")

  (func $depth (export "depth") (type $unary)
    (if (result i32) (local.get 0)
      (then (i32.add (call_indirect (type $unary) (i32.sub (local.get 0) (i32.const 1)) (i32.const 0)) (i32.const 2)))
      (else (call $callback (i32.const 7)))))

  (func (export "sum") (param $turns i32) (result i32) (local $sum i32)
    (loop $again
      (i32.store8 (i32.and (local.get $turns) (i32.const 0xff)) (local.get $turns))
      (local.set $sum (i32.add (local.get $sum) (i32.load8_u (i32.and (local.get $turns) (i32.const 0xff)))))
      (br_if $again (i32.gt_s (local.tee $turns (i32.sub (local.get $turns) (i32.const 1))) (i32.const 0))))
    (local.get $sum))

  ;; The callback may grow the memory or change the table under it.
  (func (export "around") (param $address i32) (result i32)
    (i32.store (local.get $address) (i32.const 1))
    (drop (call_indirect (type $unary) (local.get $address) (i32.const 1)))
    (i32.load (local.get $address)))

  (func (export "grow") (param $pages i32) (result i32)
    (drop (memory.grow (local.get $pages)))
    (memory.fill (i32.const 300) (i32.const 5) (i32.const 60000))
    (memory.copy (i32.const 400) (i32.const 300) (i32.const 60000))
    (memory.size))

  (func (export "keep") (param $value externref) (param i64 f64) (result externref i64 f64)
    (drop (table.grow $references (local.get $value) (i32.const 1)))
    (global.set $count (call $callback (global.get $count)))
    (local.get $value) (local.get 1) (local.get 2))

  (func (export "divide") (param i32 i32) (result i32)
    (i32.div_s (local.get 0) (local.get 1))))
