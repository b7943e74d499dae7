/* Lua's memory. Small blocks come from a pool of free lists, and the rest from malloc. Allocation never fails: the next
   safe point reports the cart's limit, and so no error ever jumps out of a built-in function's allocation. */

/* Each chunk of the pool is twice the one before, to 16 MiB in all. A block that is free serves only its own size, so a
   pool without end could grow to the cart's limit once for each size. */
#define chunk_size(index) ((size_t)64 << 10 << (index))

#ifdef BONK8_PLAIN_MALLOC /* lets valgrind and the sanitizers see each block */
#define is_small(size) 0
#else
#define is_small(size) ((size) <= BLOCK_STEP * BLOCK_SIZES)
#endif
#define size_class(size) (((size) + BLOCK_STEP - 1) / BLOCK_STEP)

static void *must_reallocate(void *old, size_t size) {
  void *block = realloc(old, size);
  if (!block) bonk8_no_memory(size);
  return block;
}

static out_of_line void *take_from_new_chunk(Vm *vm, size_t size) {
  if (vm->chunk_count == MOST_CHUNKS) {
    vm->has_spilled = 1;
    return must_reallocate(NULL, size);
  }
  char *chunk = vm->chunks[vm->chunk_count] = must_reallocate(NULL, chunk_size(vm->chunk_count));
  vm->unused = chunk + size;
  vm->unused_end = chunk + chunk_size(vm->chunk_count++);
  return chunk;
}

static inline void *take_block(Vm *vm, size_t size) {
  if (!is_small(size)) return must_reallocate(NULL, size);
  void **list = &vm->free_blocks[size_class(size)], *block = *list;
  if (likely(block)) {
    *list = *(void **)block;
    return block;
  }
  size = size_class(size) * BLOCK_STEP;
  if ((size_t)(vm->unused_end - vm->unused) < size) return take_from_new_chunk(vm, size);
  block = vm->unused;
  vm->unused += size;
  return block;
}

static out_of_line int is_pooled(const Vm *vm, const void *block) {
  for (int index = 0; index < vm->chunk_count; index++)
    if ((uintptr_t)block - (uintptr_t)vm->chunks[index] < chunk_size(index)) return 1;
  return 0;
}

static inline void return_block(Vm *vm, void *block, size_t size) {
  if (!is_small(size) || (unlikely(vm->has_spilled) && !is_pooled(vm, block))) {
    free(block);
    return;
  }
  *(void **)block = vm->free_blocks[size_class(size)];
  vm->free_blocks[size_class(size)] = block;
}

static out_of_line void *move_block(Vm *vm, void *old, size_t old_size, size_t size) {
  if (!is_small(old_size) && !is_small(size)) return must_reallocate(old, size);
  void *block = memcpy(take_block(vm, size), old, old_size < size ? old_size : size);
  return_block(vm, old, old_size);
  return block;
}

static inline void *reallocate(Vm *vm, void *old, size_t old_size, size_t size) {
  if (!old) return size ? take_block(vm, size) : NULL;
  if (size) return move_block(vm, old, old_size, size);
  return_block(vm, old, old_size);
  return NULL;
}

/* Lua calls this only for the state itself, which is part of FIXED_BYTES. */
static void *allocate_state(void *vm, void *old, size_t old_size, size_t size) {
  return reallocate(vm, old, old_size, size);
}

static void free_chunks(Vm *vm) {
  while (vm->chunk_count) free(vm->chunks[--vm->chunk_count]);
}

static inline void *resize_vector(lua_State *L, void *vector, size_t old, size_t count, size_t size, size_t counted) {
  if (unlikely(count > MAX_SIZET / size)) bonk8_no_memory(MAX_SIZET);
  vm_of(L)->shared.heap_bytes += ((int64_t)count - (int64_t)old) * (int64_t)counted;
  return reallocate(vm_of(L), vector, old * size, count * size);
}

/* What an object of this real size counts for. Userdata is only ever mlua's, and part of FIXED_BYTES. */
static inline size_t counted_object_size(int tag, size_t size) {
  switch (tag) {
    case LUA_TSHRSTR: case LUA_TLNGSTR: return 32 + size - sizeof(TString);
    case LUA_TLCL: return 32 + (size - sizeLclosure(0)) / sizeof(UpVal *) * 8;
    case LUA_TCCL: return 32 + (size - sizeCclosure(0)) / sizeof(TValue) * counted_size((TValue *)0);
    case LUA_TTABLE: return counted_size((Table *)0);
    case LUA_TUPVAL: return counted_size((UpVal *)0);
    case LUA_TPROTO: return counted_size((Proto *)0);
    case LUA_TTHREAD: return counted_size((LX *)0);
    default: return 0;
  }
}

static inline void *new_object(lua_State *L, int tag, size_t size) {
  vm_of(L)->shared.heap_bytes += counted_object_size(tag, size);
  return take_block(vm_of(L), size);
}

static inline void free_object(lua_State *L, GCObject *object, size_t size) {
  vm_of(L)->shared.heap_bytes -= counted_object_size(gch(object)->tt, size);
  return_block(vm_of(L), object, size);
}

/* The next size for one of the compiler's lists. */
static int grown(lua_State *L, int count, int limit, const char *what) {
  if (count >= limit) luaG_runerror(L, "too many %s (limit is %d)", what, limit);
  return count >= limit / 2 ? limit : count < 2 ? 4 : 2 * count;
}

static l_noret luaM_toobig(lua_State *L) { bonk8_no_memory(MAX_SIZET); }
