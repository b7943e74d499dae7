/* Lua's memory: free lists for small blocks, and a collector that runs whole cycles, at safe points only.
   Between cycles every object is white, so writes need no barriers. Allocation never fails because of the limit:
   the next safe point reports it, and so no error ever jumps out of a built-in function's allocation. */

#define HEAP_LIMIT (32 << 20)
#define STRING_LIMIT (2 << 20)
/* Garbage that may pile up however small the live heap is. */
#define LEAST_GARBAGE (512 << 10)
#define CHUNK_SIZE (64 << 10)

#ifdef BONK8_PLAIN_MALLOC /* lets valgrind and the sanitizers see each block */
#define is_small(size) 0
#else
#define is_small(size) ((size) <= SMALLEST_BLOCK * BLOCK_SIZES)
#endif
#define size_class(size) (((size) + SMALLEST_BLOCK - 1) / SMALLEST_BLOCK)

static void *take_block(Vm *vm, size_t size) {
  if (!is_small(size)) return malloc(size);
  void **list = &vm->free_blocks[size_class(size)], *block = *list;
  if (block) {
    *list = *(void **)block;
    return block;
  }
  size = size_class(size) * SMALLEST_BLOCK;
  if ((size_t)(vm->unused_end - vm->unused) < size) {
    char *chunk = malloc(CHUNK_SIZE);
    if (!chunk) return NULL;
    *(void **)chunk = vm->chunks;
    vm->chunks = chunk;
    vm->unused = chunk + SMALLEST_BLOCK;
    vm->unused_end = chunk + CHUNK_SIZE;
  }
  block = vm->unused;
  vm->unused += size;
  return block;
}

static void return_block(Vm *vm, void *block, size_t size) {
  if (!is_small(size)) {
    free(block);
    return;
  }
  *(void **)block = vm->free_blocks[size_class(size)];
  vm->free_blocks[size_class(size)] = block;
}

static void *allocate(void *owner, void *old, size_t old_size, size_t size) {
  Vm *vm = owner;
  void *block = NULL;
  if (!old) old_size = 0;
  if (old && size && !is_small(old_size) && !is_small(size)) {
    if (!(block = realloc(old, size))) return NULL;
  } else {
    if (size && !(block = take_block(vm, size))) return NULL;
    if (old && block) memcpy(block, old, old_size < size ? old_size : size);
    if (old) return_block(vm, old, old_size);
  }
  vm->shared.heap_bytes += size - old_size;
  return block;
}

static void free_chunks(Vm *vm) {
  while (vm->chunks) {
    void *chunk = vm->chunks;
    vm->chunks = *(void **)chunk;
    free(chunk);
  }
}

static l_noret out_of_memory(lua_State *L) {
  vm_of(L)->shared.halted = 1;
  luaG_runerror(L, "out of memory: a cart may hold %d MiB, and %d MiB in one string", HEAP_LIMIT >> 20,
                STRING_LIMIT >> 20);
}

static void admit_string(lua_State *L, size_t length) {
  if (length > STRING_LIMIT) out_of_memory(L);
  toil(vm_of(L), length / 4);
}

/* Gives whether what is left is within the limit. */
static int collect(lua_State *L) {
  Vm *vm = vm_of(L);
  size_t before = vm->shared.heap_bytes;
  if (vm->shared.collector_holds) return before <= 2 * HEAP_LIMIT;
  luaC_fullgc(L, 0);
  size_t live = vm->shared.heap_bytes;
  vm->collect_above = live + (live > LEAST_GARBAGE ? live : LEAST_GARBAGE);
  toil(vm, before / 4);
  return live <= HEAP_LIMIT;
}

#define wants_collection(vm) ((vm)->shared.heap_bytes > (vm)->collect_above)

static void collect_or_fail(lua_State *L) {
  if (!collect(L)) out_of_memory(L);
}
