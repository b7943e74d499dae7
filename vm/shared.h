/* What all of the VM sees. src/lua/layout.rs mirrors `Shared`. */

#if defined(__GNUC__)
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define out_of_line __attribute__((noinline))
#define in_line inline __attribute__((always_inline))
#define cannot_happen() __builtin_unreachable()
#else
#define likely(condition) (condition)
#define unlikely(condition) (condition)
#define out_of_line
#define in_line inline
#define cannot_happen() abort()
#endif

typedef struct Shared {
  /* Cycles left in this frame. Below zero, the cart waits at its next loop or call. */
  int64_t cycles;
  /* Real work left in this frame, in about nanoseconds. See `add_host_work`. */
  int64_t patience;
  /* In the sizes of heap.h. */
  int64_t heap_bytes;
  const uint8_t *ram;
  void *runtime;
  /* Iterators that a `for` loop steps without calling them. */
  lua_CFunction all_step, next, inext;
  /* The thread that the console is running: the main one, or a menu callback's. */
  lua_State *root;
  /* What the built-in functions that are under way have learnt so far. See src/lua/rerun.rs. */
  TValue *journal;
  uint32_t journal_length;
  unsigned char is_rerun;
  /* The cart is over: no coroutine may catch the error that is on its way out. */
  unsigned char halted;
  /* The cart is held to the limits of stock PICO-8. */
  unsigned char is_stock;
  /* Unless it is 0, the latest serial number of an object that is no string. See `serial_of`. */
  uint32_t object_serials;
} Shared;

#define MOST_FORMS 104

#define BLOCK_STEP 8
#define BLOCK_SIZES 80
#define MOST_CHUNKS 8

/* The string of a number that was joined lately. */
typedef struct Spelling {
  TString *text;
  Fix number;
} Spelling;

#define SPELLINGS 256
/* After a collection, which may free them, and at each step, since a snapshot has none. */
#define forget_spellings(vm) memset((vm)->spellings, 0, sizeof (vm)->spellings)

#define MOST_QUERIES 64

/* See queries.c. */
typedef struct Queries {
  lua_State *thread;
  Closure *functions[MOST_QUERIES];
} Queries;

/* What a query leaves as it found it. */
typedef struct Counts {
  int64_t heap_bytes, collect_above;
  unsigned serials;
} Counts;

typedef struct Vm {
  Shared shared;
  int64_t collect_above;
  /* The part of heap_bytes that no object here accounts for. */
  int64_t unseen_bytes;
  unsigned serials;
  /* Built-in functions whose native frames are alive below the cart's code, holding values that no collector sees. */
  int builtins_alive;
  /* The cart is being suspended only to be rid of those. */
  int is_unwinding;
  uint32_t journal_room;
  /* The cart's code. */
  Proto *chunk;
  /* The start of RAM, which `@` may read with no help. */
  unsigned plain_ram_size;
  /* See coverage.c. */
  uint32_t probed_count;
  uint32_t *gaps;
  /* Where the interpreter runs each form. It has `Vm` in a register anyway, and so need not find another table. */
  const void *labels[MOST_FORMS];

  void *free_blocks[BLOCK_SIZES + 1];
  char *chunks[MOST_CHUNKS], *unused, *unused_end;
  int chunk_count, has_spilled;

  struct Awaited *awaited;
  uint32_t awaited_count, awaited_room, released;

  Spelling spellings[SPELLINGS];
  Queries queries;
  Counts before_query;
} Vm;

#define vm_of(L) ((Vm *)G(L)->ud)

/* An instruction that is about to run. src/lua/layout.rs mirrors it. */
typedef struct Upcoming {
  /* The built-in function that it calls, if it calls one. */
  lua_CFunction builtin;
  int line, function_line, pc, deed;
} Upcoming;

/* In src/lua/hooks.rs. */
int bonk8_rerun(lua_State *L, lua_CFunction function);
void bonk8_note_error(lua_State *L);
int bonk8_note_instruction(lua_State *L, const void *frame, const Upcoming *instruction);
void bonk8_note_gain(lua_State *L, uint32_t place);
Fix bonk8_peek(lua_State *L, Fix address, int width);
l_noret bonk8_no_memory(size_t size);

static int follow_up(lua_State *L, int code);
static int hold(lua_State *L, Waits waits);
static l_noret suspend(lua_State *L, Waits waits);

/* Objects hash by the order in which they first became keys, and not by address, so that pairs() repeats.
   Strings are numbered along with them, except in two builds of one game that must have the same order. */
static inline unsigned serial_of(lua_State *L, GCObject *object) {
  if (gch(object)->serial == 0) {
    Vm *vm = vm_of(L);
    int is_apart = vm->shared.object_serials && novariant(gch(object)->tt) != LUA_TSTRING;
    gch(object)->serial = is_apart ? ++vm->shared.object_serials : ++vm->serials;
  }
  return gch(object)->serial;
}

/* Accounts for work that PICO-8 charges few cycles for. Enough of it ends the frame, so that no loop of such work
   can keep the host waiting. */
static inline void add_host_work(Vm *vm, int64_t amount) {
  vm->shared.patience -= amount;
  if (vm->shared.patience < 0 && vm->shared.cycles >= 0) vm->shared.cycles = -1;
}

/* Searches and rehashes longer than this count as host work. Only keys that were made to collide give such a search. */
#define LONG_SEARCH 32
#define count_hop(vm, hops) { if (unlikely(++(hops) > LONG_SEARCH)) add_host_work(vm, 4); }
#define count_rehash(t) { if (sizenode(t) + (t)->sizearray > LONG_SEARCH) add_host_work((t)->owner, 16 * (int64_t)sizenode(t) + (t)->sizearray); }
