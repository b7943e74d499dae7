/* What the interpreter and the Rust side both see. src/lua/layout.rs mirrors `Shared`. */

typedef struct Shared {
  /* Cycles left in this frame. Below zero, the interpreter calls bonk8_out_of_time at its next loop or call. */
  int64_t cycles;
  /* Real work left in this frame, in about nanoseconds. See `toil`. */
  int64_t patience;
  const uint8_t *ram;
  void *runtime;
  /* Iterators that a `for` loop steps without calling them. */
  lua_CFunction all_step, next, inext;
  size_t heap_bytes;
  /* While this is not zero, a built-in function holds values that the collector cannot see. */
  int collector_holds;
  /* The cart is over: no coroutine may catch the error that is on its way out. */
  int halted;
} Shared;

#define SMALLEST_BLOCK 16
#define BLOCK_SIZES 40

typedef struct Vm {
  Shared shared;
  size_t collect_above;
  unsigned serials;
  void *free_blocks[BLOCK_SIZES + 1];
  void *chunks;
  char *unused, *unused_end;
} Vm;

#define vm_of(L) ((Vm *)G(L)->ud)

/* In src/lua/hooks.rs. */
void bonk8_out_of_time(lua_State *L);
void bonk8_note_error(lua_State *L);
Fix bonk8_peek(const uint8_t *ram, Fix address, int width);

static void admit_string(lua_State *L, size_t length);

/* Objects hash by the order in which they first became keys, and not by address, so that pairs() repeats. */
static inline unsigned serial_of(lua_State *L, GCObject *object) {
  if (gch(object)->serial == 0) gch(object)->serial = ++vm_of(L)->serials;
  return gch(object)->serial;
}

/* Accounts for work that PICO-8 charges few cycles for. Enough of it ends the frame, so that no loop of such work
   can keep the host waiting. */
static inline void toil(Vm *vm, size_t amount) {
  vm->shared.patience -= (int64_t)amount;
  if (vm->shared.patience < 0 && vm->shared.cycles >= 0) vm->shared.cycles = -1;
}
