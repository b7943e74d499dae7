/* Tells whether the frames that a snapshot gives a thread are ones that its code could have made. The interpreter
   checks nothing that Lua's compiler guarantees, so these checks are all that stands between a false snapshot and it. */

/* The instruction that a Lua frame is in, or waits before. */
#define instruction_of(ci) ((ci)->u.l.savedpc[-1])
/* The most results that a built-in function asks of the cart's code. */
#define MOST_NESTED_RESULTS 3

/* Whether `callee` lies where its caller would have put it, and gives as many results as that expects. */
static int is_called_by(const CallInfo *callee, const CallInfo *caller) {
  StkId function = callee->func;
  int results = callee->nresults;
  if (!caller->previous) return function == caller->func + 1 && results == LUA_MULTRET;
  if (!isLua(caller))
    return caller->callstatus & CIST_HAS_PROGRESS && function == caller->func + 1 + caller->u.progress.arguments &&
           results >= 1 && results <= MOST_NESTED_RESULTS;
  Instruction i = instruction_of(caller);
  StkId base = caller->u.l.base;
  switch (GET_OPCODE(i)) {
    case OP_CALL: return function - base == GETARG_A(i) && results == GETARG_C(i) - 1;
    case OP_TAILCALL: return function - base == GETARG_A(i) && results == LUA_MULTRET && !isLua(callee);
    case OP_TFORCALL: return function - base == GETARG_A(i) + 3 && results == GETARG_C(i);
    case OP_CONCAT: return function - base >= GETARG_B(i) + 2 && function - base <= GETARG_C(i) + 1 && results == 1;
    case OP_SETTABUP: case OP_SETTABLE: return function == caller->top && results == 0;
    case OP_GETTABUP: case OP_GETTABLE: case OP_SELF: case OP_EQ: case OP_LT: case OP_LE: case OP_UNM: case OP_LEN:
    case OP_ADD: case OP_SUB: case OP_MUL: case OP_DIV: case OP_MOD: case OP_POW:
    EXTRA_BINARY(AS_OPCODE_CASE) EXTRA_UNARY(AS_OPCODE_CASE)
      return function == caller->top && results == 1;
    default: return 0;
  }
}

/* Whether the interpreter can start at the frame's instruction, with the top of the stack here. */
static int can_go_on(const CallInfo *ci, StkId top) {
  Instruction i = instruction_of(ci);
  ptrdiff_t used = top - ci->u.l.base;
  switch (GET_OPCODE(i)) {
    case OP_EXTRAARG: return 0;
    case OP_CALL: case OP_TAILCALL: case OP_SETLIST: return used >= (GETARG_B(i) ? 0 : GETARG_A(i) + 1);
    case OP_RETURN: return used >= (GETARG_B(i) ? 0 : GETARG_A(i));
    default: return used >= 0;
  }
}

/* Whether a thread that is not dead has stopped where one can. */
static int has_stopped_soundly(const lua_State *thread) {
  const CallInfo *ci = thread->ci;
  int is_in_builtin = ci->previous && !isLua(ci);
  if (thread->status == LUA_YIELD) return is_in_builtin && !thread->held.waits;
  if (thread->held.waits == NOT_WAITING) return !ci->previous;
  if (thread->held.waits == BEFORE_INSTRUCTION) return isLua(ci) && can_go_on(ci, thread->top);
  if (thread->held.waits == BEFORE_PAID_CALL) return isLua(ci) && can_go_on(ci, thread->top);
  if (!is_in_builtin || !(ci->callstatus & CIST_HAS_PROGRESS)) return 0;
  if (thread->top - (ci->func + 1) < (ptrdiff_t)ci->u.progress.arguments) return 0;
  if (thread->held.waits == IN_BUILTIN) return 1;
  return thread->held.waits == IN_COROUTINE && thread->top == ci->func + 2 && ttisthread(ci->func + 1);
}

/* Whether a register is a local that some function captures. Only then will the code close an upvalue that points to
   it before the register has another use, such as to hold a function that is running. `steps` bounds the search. */
static int is_captured(const CallInfo *ci, int reg, int64_t *steps) {
  const Proto *p = ci_func(ci)->p;
  int pc = (int)(ci->u.l.savedpc - p->code) - 1, active = 0;
  const LocVar *local = p->locvars, *end = local + p->sizelocvars;
  for (; local < end && local->startpc <= pc; local++, --*steps)
    if (pc < local->endpc && active++ == reg) break;
  if (active <= reg) return 0;
  /* A local function captures itself one instruction before it is in scope. */
  for (int at = local->startpc - (local->startpc > 0); at < local->endpc && --*steps > 0; at++) {
    if (GET_OPCODE(p->code[at]) != OP_CLOSURE) continue;
    const Proto *inner = p->p[GETARG_Bx(p->code[at])];
    for (int n = 0; n < inner->sizeupvalues; n++, --*steps)
      if (inner->upvalues[n].instack && inner->upvalues[n].idx == reg) return 1;
  }
  return 0;
}
