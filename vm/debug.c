/* What a debugger reads: the code's instructions, and any frame of any thread. Nothing here makes an object or counts
   as work, so a cart cannot notice. src/lua/view.rs is the other side. */

static void each_instruction(const Proto *p, void (*visit)(void *, const Upcoming *), void *visitor) {
  for (int pc = 0; pc < p->sizecode; pc++) {
    Upcoming instruction = upcoming(p, pc);
    visit(visitor, &instruction);
  }
  for (int child = 0; child < p->sizep; child++) each_instruction(p->p[child], visit, visitor);
}

/* Visits the instructions of one function after another, each in its order. */
void bonk8_each_instruction(lua_State *L, void (*visit)(void *, const Upcoming *), void *visitor) {
  if (vm_of(L)->chunk) each_instruction(vm_of(L)->chunk, visit, visitor);
}

lua_State *bonk8_main_thread(lua_State *L) { return G(L)->mainthread; }

lua_State *bonk8_resumed_by(lua_State *L) { return resumed_by(L); }

/* The frame of the Lua function below `ci`, or with none the thread's innermost. */
const CallInfo *bonk8_frame_below(lua_State *L, const CallInfo *ci) {
  ci = ci ? ci->previous : L->ci;
  while (ci != &L->base_ci && !isLua(ci)) ci = ci->previous;
  return ci == &L->base_ci ? NULL : ci;
}

/* Gives the line that a frame is on, and tells where its function is defined. */
int bonk8_line_of(const CallInfo *ci, int *function_line) {
  *function_line = ci_func(ci)->p->linedefined;
  return ci->u.l.savedpc == ci_func(ci)->p->code ? 0 : currentline((CallInfo *)ci);
}

/* The registers of a frame that has called another, which are its locals. */
const TValue *bonk8_registers(const CallInfo *ci, lua_State *L, int *count) {
  *count = ci == L->ci ? 0 : (int)(ci->next->func - ci->u.l.base);
  return ci->u.l.base;
}

/* The line on which a function is defined, or 0 for any other value. */
int bonk8_function_line(const TValue *value) { return ttisLclosure(value) ? getproto(value)->linedefined : 0; }

static int spells(const TString *string, const char *text, size_t length) {
  return string->tsv.len == length && memcmp(getstr(string), text, length) == 0;
}

/* The local or the upvalue that a name means in a frame. */
TValue *bonk8_variable(const CallInfo *ci, const char *name, size_t length) {
  const Proto *p = ci_func(ci)->p;
  int pc = pcRel(ci->u.l.savedpc, p);
  StkId place = ci->u.l.base, found = NULL;
  for (const LocVar *local = p->locvars; local < p->locvars + p->sizelocvars && local->startpc <= pc; local++) {
    if (pc >= local->endpc) continue;
    if (spells(local->varname, name, length)) found = place;
    place++;
  }
  for (int n = 0; !found && n < p->sizeupvalues; n++)
    if (spells(p->upvalues[n].name, name, length)) found = ci_func(ci)->upvals[n]->v;
  return found;
}

/* `table[text]`. Making a string of the text would change the cart's memory. */
const TValue *bonk8_field(lua_State *L, const Table *table, const char *text, size_t length) {
  for (Node *node = gnode(table, lmod(luaS_hash(text, length, G(L)->seed), sizenode(table))); node; node = gnext(node))
    if (ttisstring(gkey(node)) && spells(rawtsvalue(gkey(node)), text, length)) return gval(node);
  return luaO_nilobject;
}

/* The arguments of the call that the running function is about to make. */
const TValue *bonk8_arguments(lua_State *L, int *count) {
  Instruction i = instruction_of(L->ci);
  StkId first = L->ci->u.l.base + GETARG_A(i) + 1;
  *count = GETARG_B(i) ? GETARG_B(i) - 1 : (int)(L->top - first);
  return first;
}

/* src/lua/view.rs has the same list. */
enum { STORES_NOTHING, STORES_BY_NAME, STORES_BY_OTHER_KEY, STORES_ANYTHING };

/* What the running function's next instruction may store in a table or an upvalue, unless it is a call. */
int bonk8_next_store(lua_State *L, const char **name, size_t *length) {
  const CallInfo *ci = L->ci;
  const Proto *p = ci_func(ci)->p;
  Instruction i = instruction_of(ci);
  const TString *text;
  switch (GET_OPCODE(i)) {
    case OP_SETUPVAL: text = p->upvalues[GETARG_B(i)].name; break;
    case OP_SETTABLE: case OP_SETTABUP: {
      const TValue *key = ISK(GETARG_B(i)) ? &p->k[INDEXK(GETARG_B(i))] : ci->u.l.base + GETARG_B(i);
      if (!ttisstring(key)) return STORES_BY_OTHER_KEY;
      text = rawtsvalue(key);
      break;
    }
    /* As in `for item in deli,list`. */
    case OP_TFORCALL: return ttislcf(ci->u.l.base + GETARG_A(i)) ? STORES_ANYTHING : STORES_NOTHING;
    /* A built-in function goes on when the code that it called returns. */
    case OP_RETURN: return isLua(ci->previous) ? STORES_NOTHING : STORES_ANYTHING;
    default: return STORES_NOTHING;
  }
  *name = getstr(text);
  *length = text->tsv.len;
  return STORES_BY_NAME;
}
