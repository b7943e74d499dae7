/* Looking into a cart for its author: the frames that are running, their variables, and code typed at a prompt. */

/* The thread that this one is waiting for in coresume, if there is one. */
static lua_State *resumed_by(lua_State *L) {
  const CallInfo *ci = L->ci;
  if (ci == &L->base_ci || isLua(ci) || L->top <= ci->func + 1 || !ttisthread(ci->func + 1)) return NULL;
  return thvalue(ci->func + 1) == L ? NULL : thvalue(ci->func + 1);
}

/* Visits the functions that are running, from the outermost to that of `running`: a built-in one, or else the line where
   one is defined. */
void bonk8_each_frame(lua_State *running, void (*visit)(void *, lua_CFunction, int), void *visitor) {
  lua_State *L = vm_of(running)->shared.root;
  for (int depth = 0; L && depth < LUAI_MAXCCALLS; L = L == running ? NULL : resumed_by(L), depth++)
    for (const CallInfo *ci = &L->base_ci; ci != L->ci;) {
      ci = ci->next;
      visit(visitor, builtin_of(ci->func), isLua(ci) ? ci_func(ci)->p->linedefined : 0);
    }
}

static void watch(Proto *p) {
  for (int pc = 0; pc < p->sizecode; pc++) fields_of(&p->code[pc])->form = FORM_WATCHED;
  for (int child = 0; child < p->sizep; child++) watch(p->p[child]);
}

/* While this is on, bonk8_note_instruction hears of each of the cart's instructions before it runs. */
void bonk8_set_watched(lua_State *L, int is_on) {
  Proto *chunk = vm_of(L)->chunk;
  if (!chunk || is_on == (fields_of(chunk->code)->form == FORM_WATCHED)) return;
  if (is_on) watch(chunk);
  else decode(chunk);
}

typedef void (*VariableVisitor)(void *, const char *name, TValue *place);

void bonk8_each_local_of(const CallInfo *ci, VariableVisitor visit, void *visitor) {
  const Proto *p = ci_func(ci)->p;
  const char *name;
  for (int n = 0; (name = luaF_getlocalname(p, n + 1, pcRel(ci->u.l.savedpc, p))); n++)
    if (name[0] != '(') visit(visitor, name, ci->u.l.base + n);
}

void bonk8_each_upvalue_of(const CallInfo *ci, VariableVisitor visit, void *visitor) {
  for (int n = 0; n < ci_func(ci)->nupvalues; n++)
    visit(visitor, getstr(ci_func(ci)->p->upvalues[n].name), ci_func(ci)->upvals[n]->v);
}

/* The innermost frame of a function that is not the prelude's `foreach`, which is on the first line. */
const CallInfo *bonk8_innermost_frame(lua_State *L) {
  const CallInfo *ci = L->ci;
  while (ci != &L->base_ci && !(isLua(ci) && ci_func(ci)->p->linedefined != 1)) ci = ci->previous;
  return ci == &L->base_ci ? NULL : ci;
}

/* Visits the locals of a thread's innermost function, outermost first, and gives the line that it is on. */
int bonk8_each_local(lua_State *L, VariableVisitor visit, void *visitor) {
  const CallInfo *ci = bonk8_innermost_frame(L);
  if (!ci) return 0;
  bonk8_each_local_of(ci, visit, visitor);
  return currentline((CallInfo *)ci);
}

/* Code that has run to its end has left its locals on the stack. This puts its frame back round them, so that they can
   be read and are not collected. The thread must never run again. */
static void reopen_top_level(lua_State *L) {
  CallInfo *ci = L->base_ci.next;
  if (L->ci != &L->base_ci || !ci || !isLua(ci)) return;
  setobj(L, ci->func, luaH_getint(hvalue(&G(L)->l_registry), LUA_RIDX_LAST + 1));
  L->ci = ci;
  L->top = ci->top;
}

/* The frame of the cart's code as a whole, in the main thread. A test that restarts its game runs that again, a few calls
   further in, and the latest counts. */
const CallInfo *bonk8_top_level(lua_State *L, int is_over) {
  if (is_over) reopen_top_level(L);
  if (L->ci == &L->base_ci || !isLua(L->base_ci.next)) return NULL;
  const CallInfo *latest = L->base_ci.next, *ci = latest;
  for (int calls = 0; ci != L->ci && calls < 16; calls++) {
    ci = ci->next;
    if (isLua(ci) && ci_func(ci)->p == vm_of(L)->chunk) latest = ci, calls = 0;
  }
  return latest;
}

/* A new thread with room for so many arguments, whose stack holds this code as a function, or else Lua's complaint. */
lua_State *bonk8_thread_for_code(lua_State *L, const char *code, size_t length, int arguments) {
  lua_State *thread = new_thread(L);
  if (luaL_loadbufferx(thread, code, length, "=prompt", "t") == LUA_OK) decode(clLvalue(thread->top - 1)->p);
  lua_checkstack(thread, arguments + LUA_MINSTACK);
  return thread;
}

/* Has one closure of a function share the variables of another. */
void bonk8_join_upvalues(const TValue *old, const TValue *new) {
  if (ttisLclosure(old) && ttisLclosure(new) && getproto(old) == getproto(new))
    memcpy(clLvalue(old)->upvals, clLvalue(new)->upvals, clLvalue(new)->nupvalues * sizeof(UpVal *));
}
