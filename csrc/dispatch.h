/* Computed-goto dispatch. DISPATCH_TABLE, which is generated, declares the two tables, `table` and `units`. `table`
 * points at the isolate's choice of them. `units` is a constant within each handler, so it costs nothing. */
#define AT(opcode) at_##opcode: units = UNITS_##opcode
#define END(ip) ((uint16_t *)(ip) + units)
#define DISPATCH(ip) goto *(*table)[*(uint16_t *)(ip)]
#define EXECUTE(opcode) goto *handlers[opcode]
#define EXPORT_TABLES(plain, tracing) (*(plain) = (void **)handlers, *(tracing) = (void **)tracing_handlers)
#define NEXT(ip) do { (ip) = (void *)END(ip); DISPATCH(ip); } while (0)
#define JUMP(ip, distance) do { (ip) = (void *)((uint16_t *)(ip) + (distance)); DISPATCH(ip); } while (0)
/* Code that several handlers end in. */
#define SHARED(name) shared_##name: (void)0
#define GO_TO(name) goto shared_##name
