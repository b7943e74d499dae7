/* What src/lua needs from Lua's insides. None of these runs the collector unless it says so. */

lua_State *bonk8_open(void) {
  Vm *vm = calloc(1, sizeof *vm);
  lua_State *L = vm ? lua_newstate(allocate, vm) : NULL;
  if (!L) return NULL;
  G(L)->gcrunning = 0; /* heap.c decides when */
  vm->collect_above = LEAST_GARBAGE;
  return L;
}

void bonk8_close(lua_State *L) {
  Vm *vm = vm_of(L);
  lua_close(L);
  free_chunks(vm);
  free(vm);
}

/* Makes a function fit to run, after loading it and before any call. */
void bonk8_decode(const Closure *function) { decode(function->l.p); }

TString *bonk8_string(lua_State *L, const char *text, size_t length) { return luaS_newlstr(L, text, length); }

/* Makes a string that is never collected. */
TString *bonk8_lasting_string(lua_State *L, const char *text, size_t length) {
  TString *string = luaS_newlstr(L, text, length);
  luaS_fix(string);
  return string;
}

Table *bonk8_table(lua_State *L, int items, int fields) {
  Table *table = luaH_new(L);
  if (items || fields) luaH_resize(L, table, items, fields);
  return table;
}

Closure *bonk8_closure(lua_State *L, lua_CFunction function, const TValue *upvalues, int count) {
  Closure *closure = luaF_newCclosure(L, count);
  closure->c.f = function;
  memcpy(closure->c.upvalue, upvalues, count * sizeof *upvalues);
  return closure;
}

const TValue *bonk8_get(Table *table, const TValue *key) { return slot(table, key); }

/* The key must not be nil. */
void bonk8_set(lua_State *L, Table *table, const TValue *key, const TValue *value) {
  TValue *place = slot(table, key);
  if (place == luaO_nilobject) place = luaH_newkey(L, table, key);
  setobj(L, place, value);
  invalidateTMcache(table);
}

int bonk8_length(Table *table) { return luaH_getn(table); }

unsigned bonk8_serial(lua_State *L, GCObject *object) { return serial_of(L, object); }

/* Runs the collector, unless it is held. */
void bonk8_collect(lua_State *L) { collect(L); }

/* The operations that may run a cart's metamethods, as functions for lua_pcall. */

int bonk8_index(lua_State *L) {
  index_value(L, L->top - 2, L->top - 1, L->top - 1);
  return 1;
}

int bonk8_assign(lua_State *L) {
  lua_settable(L, 1);
  return 0;
}

int bonk8_measure(lua_State *L) {
  lua_len(L, 1);
  return 1;
}

int bonk8_compare(lua_State *L) {
  lua_pushboolean(L, lua_compare(L, 1, 2, LUA_OPEQ));
  return 1;
}

int bonk8_next(lua_State *L) {
  next_entry(L, hvalue(L->top - 2), L->top - 1);
  L->top++;
  return 2;
}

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

/* For the test that holds src/lua/layout.rs to these structures. */
const size_t bonk8_layout[] = {
  sizeof(TValue), offsetof(TValue, tt_), sizeof(TString), offsetof(TString, tsv.hash), offsetof(TString, tsv.len),
  sizeof(Node), offsetof(Node, i_key.nk.next), offsetof(Table, lsizenode), offsetof(Table, sizearray),
  offsetof(Table, array), offsetof(Table, node), offsetof(Table, metatable), offsetof(CClosure, upvalue),
  offsetof(lua_State, top), offsetof(lua_State, l_G), offsetof(lua_State, ci), offsetof(lua_State, stack_last),
  offsetof(global_State, ud), offsetof(CallInfo, func), offsetof(CallInfo, top), sizeof(Shared),
};
