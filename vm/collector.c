/* When Lua's collector runs, and what it may leave. It runs whole cycles, at safe points only. Between cycles every
   object is white, so writes need no barriers. */

#define HEAP_LIMIT (32 << 20)
#define STRING_LIMIT (2 << 20)
/* Garbage that may pile up however small the live heap is. */
#define LEAST_GARBAGE (512 << 10)
/* PICO-8's limit, in the sizes of `bonk8_stock_bytes`, and how far past it a cart may get before that is noticed. */
#define STOCK_LIMIT (2 << 20)
#define STOCK_SLACK (64 << 10)

/* What the VM itself counts for, until the first collection and after it. Replays depend on these too. */
#define FIXED_BYTES_AT_FIRST 856
#define FIXED_BYTES 4312

static l_noret out_of_memory(lua_State *L) {
  vm_of(L)->shared.halted = 1;
  if (vm_of(L)->shared.is_stock) luaG_runerror(L, "out of memory: PICO-8 gives Lua %d MiB", STOCK_LIMIT >> 20);
  luaG_runerror(L, "out of memory: a cart may hold %d MiB, and %d MiB in one string", HEAP_LIMIT >> 20,
                STRING_LIMIT >> 20);
}

static void admit_string(lua_State *L, size_t length) {
  if (length > STRING_LIMIT) out_of_memory(L);
  add_host_work(vm_of(L), length / 4);
}

#define wants_collection(vm) ((vm)->shared.heap_bytes > (vm)->collect_above)

/* PICO-8's stat(0) shows that most objects take half of what heap.h gives them. This is what the others in a list add to
   that, in half bytes. */
static int64_t stock_excess(const GCObject *list) {
  int64_t half_bytes = 0;
  for (; list; list = list->gch.next) switch (novariant(list->gch.tt)) {
    case LUA_TSTRING: half_bytes += list->ts.tsv.len + 1; break;
    case LUA_TUPVAL: half_bytes += 2 * 12; break;
    case LUA_TTHREAD: half_bytes -= 2 * 72; break;
  }
  return half_bytes;
}

/* What the heap would take on PICO-8, whose pointers have 32 bits. */
int64_t bonk8_stock_bytes(lua_State *L) {
  const global_State *g = G(L);
  int64_t half_bytes = vm_of(L)->shared.heap_bytes + stock_excess(g->allgc);
  for (int list = 0; list < g->strt.size; list++) half_bytes += stock_excess(g->strt.hash[list]);
  return half_bytes / 2;
}

/* Has the next collection come before the cart can be far over the limit. */
static void hold_to_stock_limit(lua_State *L) {
  Vm *vm = vm_of(L);
  int64_t room = STOCK_LIMIT - bonk8_stock_bytes(L), latest = vm->shared.heap_bytes + room + STOCK_SLACK;
  if (room < 0) out_of_memory(L);
  if (latest < vm->collect_above) vm->collect_above = latest;
}

/* No built-in function may be alive. */
static void collect(lua_State *L) {
  Vm *vm = vm_of(L);
  int64_t before = vm->shared.heap_bytes;
  luaC_fullgc(L, 0);
  vm->awaited_count = 0;
  forget_spellings(vm);
  vm->queries = (Queries){0};
  int64_t live = vm->shared.heap_bytes += FIXED_BYTES - vm->unseen_bytes;
  vm->unseen_bytes = FIXED_BYTES;
  vm->collect_above = live + (live > LEAST_GARBAGE ? live : LEAST_GARBAGE);
  add_host_work(vm, before / 4);
  if (live > HEAP_LIMIT) out_of_memory(L);
  if (vm->shared.is_stock) hold_to_stock_limit(L);
}

/* At the end of an instruction. In a metamethod that a built-in function called, the cart is suspended first. */
static out_of_line void collect_when_safe(lua_State *L) {
  if (vm_of(L)->builtins_alive) {
    L->ci->u.l.savedpc++;
    suspend(L, BEFORE_COLLECTING);
  }
  collect(L);
}

static void mark_other_roots(global_State *g) {
  Vm *vm = g->ud;
  markobject(g, vm->shared.root);
  markobject(g, vm->chunk);
  for (uint32_t entry = 0; entry < vm->shared.journal_length; entry++) markvalue(g, &vm->shared.journal[entry]);
}

/* Lua goes over its weak-keyed tables until nothing changes, which takes n² steps for a chain of n entries. So an
   unmarked key lists the values that wait for it, from its `id`, and marking it releases them. */
typedef struct Awaited {
  GCObject *value;
  /* Counted from 1. */
  uint32_t next;
} Awaited;

static int await_key(global_State *g, Node *entry) {
  Vm *vm = g->ud;
  GCheader *key = gch(gcvalue(gkey(entry)));
  if (g->gcstate != GCSatomic) return 1;
  if (vm->awaited_count == vm->awaited_room) {
    vm->awaited_room = 2 * vm->awaited_room + 64;
    vm->awaited = must_reallocate(vm->awaited, vm->awaited_room * sizeof(Awaited));
  }
  vm->awaited[vm->awaited_count++] = (Awaited){gcvalue(gval(entry)), testbit(key->marked, AWAITEDBIT) ? key->id : 0};
  key->id = vm->awaited_count;
  l_setbit(key->marked, AWAITEDBIT);
  add_host_work(vm, 40);
  return 1;
}

static void release_values(global_State *g, GCObject *key) {
  Vm *vm = g->ud;
  resetbit(gch(key)->marked, AWAITEDBIT);
  for (uint32_t entry = gch(key)->id, next; entry; entry = next) {
    next = vm->awaited[entry - 1].next;
    vm->awaited[entry - 1].next = vm->released;
    vm->released = entry;
  }
}

static int mark_released(global_State *g) {
  Vm *vm = g->ud;
  if (!vm->released) return 0;
  Awaited entry = vm->awaited[vm->released - 1];
  vm->released = entry.next;
  markobject(g, entry.value);
  return 1;
}
