/* What src/lua needs from Lua's insides. None of these runs the cart's code or the collector, or raises an error. */

lua_State *bonk8_open(void) {
  Vm *vm = memset(must_reallocate(NULL, sizeof *vm), 0, sizeof *vm);
  lua_State *L = lua_newstate(allocate_state, vm);
  G(L)->gcrunning = 0; /* collector.c decides when */
  vm->collect_above = LEAST_GARBAGE;
  bonk8_set_blind(L, 0);
  vm->shared.heap_bytes += vm->unseen_bytes = FIXED_BYTES_AT_FIRST;
  return L;
}

void bonk8_close(lua_State *L) {
  Vm *vm = vm_of(L);
  lua_close(L);
  free_chunks(vm);
  free(vm->shared.journal);
  free(vm->awaited);
  free(vm);
}

/* Makes the function that has just been compiled the cart's code, for the main thread to start with. Gives it a
   registry of `places` that holds only the globals and that function, so that a snapshot leaves out what is mlua's. */
void bonk8_adopt(lua_State *L, Closure *function, int places) {
  Vm *vm = vm_of(L);
  int64_t before = vm->shared.heap_bytes;
  Table *registry = luaH_new(L);
  luaH_resize(L, registry, places, 0);
  setobj(L, &registry->array[LUA_RIDX_GLOBALS - 1], luaH_getint(hvalue(&G(L)->l_registry), LUA_RIDX_GLOBALS));
  setclLvalue(L, &registry->array[LUA_RIDX_LAST], function);
  sethvalue(L, &G(L)->l_registry, registry);
  vm->shared.heap_bytes = before;
  for (StkId stale = L->top; stale < L->stack + L->stacksize; stale++) setnilvalue(stale);
  setclLvalue(L, L->top++, function);
  decode(vm->chunk = function->l.p);
}

Table *bonk8_registry(lua_State *L) { return hvalue(&G(L)->l_registry); }

TString *bonk8_string(lua_State *L, const char *text, size_t length) { return luaS_newlstr(L, text, length); }

/* Makes a string that is never collected. */
TString *bonk8_lasting_string(lua_State *L, const char *text, size_t length) {
  TString *string = luaS_newlstr(L, text, length);
  luaS_fix(string);
  return string;
}

Table *bonk8_table(lua_State *L, int items, int fields) { return new_table(L, vm_of(L), items, fields); }

Closure *bonk8_closure(lua_State *L, lua_CFunction function, const TValue *upvalues, int count) {
  Closure *closure = luaF_newCclosure(L, count);
  closure->c.f = function;
  memcpy(closure->c.upvalue, upvalues, count * sizeof *upvalues);
  return closure;
}

static lua_State *new_thread(lua_State *L) {
  lua_State *thread = &luaC_newobj(L, LUA_TTHREAD, sizeof(LX), NULL, offsetof(LX, l))->th;
  preinit_state(thread, G(L));
  stack_init(thread, L);
  return thread;
}

/* A thread whose stack holds a function and a few arguments. */
lua_State *bonk8_thread(lua_State *L, const TValue *values, int count) {
  lua_State *thread = new_thread(L);
  memcpy(thread->top, values, count * sizeof *values);
  thread->top += count;
  return thread;
}

const TValue *bonk8_get(Table *table, const TValue *key) { return slot(table, key); }

/* The key must not be nil. */
void bonk8_set(lua_State *L, Table *table, const TValue *key, const TValue *value) {
  TValue *place = slot(table, key);
  if (place == luaO_nilobject && !(place = claim_free_place(table, key))) place = luaH_newkey(L, table, key);
  setobj(L, place, value);
  invalidateTMcache(table);
}

int bonk8_length(Table *table) { return luaH_getn(table); }

int bonk8_next(Table *table, TValue entry[2]) { return next_entry(table, entry); }

void bonk8_character(lua_State *L, const TValue *text, const TValue *key, TValue *result) {
  index_string(L, text, key, result);
}

unsigned bonk8_serial(lua_State *L, GCObject *object) { return serial_of(L, object); }

/* Lua's own two, in the doubles that mlua expects. */
#undef lua_pushnumber
#undef lua_tonumberx

void lua_pushnumber(lua_State *L, double number) { push_fix(L, (Fix)(int64_t)(number * FIX_ONE)); }

double lua_tonumberx(lua_State *L, int index, int *is_number) { return to_fix(L, index, is_number) / (double)FIX_ONE; }

/* mlua names Lua's libraries, and only ELF linkers see in time that nothing opens them. */
#define NO_LIBRARY(name) int luaopen_##name(lua_State *L) { return 0; }
NO_LIBRARY(base) NO_LIBRARY(coroutine) NO_LIBRARY(table) NO_LIBRARY(io) NO_LIBRARY(os) NO_LIBRARY(string)
NO_LIBRARY(bit32) NO_LIBRARY(math) NO_LIBRARY(debug) NO_LIBRARY(package)
void luaL_openlibs(lua_State *L) {}
