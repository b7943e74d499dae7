/* Runs, suspends and resumes threads. It follows the logic of lua_resume and unroll in Lua's ldo.c,
   which is under the MIT licence: see `bonk8 --licenses`.

   A thread stops in two ways. It yields to whoever resumed it, as the cart sees. Or it waits, and so does each thread
   that resumed it, which the cart does not see. Either way its native frames are left, and its Lua frames stay. */

#define has_stopped(L) ((L)->held.waits || (L)->status == LUA_YIELD)
/* What follow_up gives if the thread has stopped. */
#define STOPPED (-1)

static int run_thread(lua_State *L, int floor, int arguments);

/* The innermost call that stops is the one that counts. */
static int hold(lua_State *L, Waits waits) {
  if (!L->held.waits) L->held = (Suspension){L->held.floor, L->nCcalls - L->held.floor, L->nny, waits};
  if (waits == BEFORE_COLLECTING) vm_of(L)->is_unwinding = 1;
  return STOPPED;
}

static l_noret suspend(lua_State *L, Waits waits) {
  hold(L, waits);
  luaD_throw(L, LUA_YIELD);
}

static int rerun(lua_State *L) {
  const TValue *function = L->ci->func;
  return bonk8_rerun(L, ttislcf(function) ? fvalue(function) : clCvalue(function)->f);
}

/* Runs the coroutine that is the first argument. */
static int run_coroutine(lua_State *L, int arguments) {
  lua_State *coroutine = thvalue(L->ci->func + 1);
  lua_xmove(L, coroutine, arguments);
  run_thread(coroutine, L->nCcalls + 1, arguments);
  if (coroutine->held.waits || vm_of(L)->shared.halted) return SUSPENDS;
  /* One that failed may have left built-in functions half done. */
  Shared *shared = &vm_of(L)->shared;
  if (shared->journal_length > L->ci->u.progress.journal_start) shared->journal_length = L->ci->u.progress.journal_start;
  return RERUNS;
}

/* Does what a built-in function has asked for by its result. Gives the count of its results, or STOPPED. */
static out_of_line int follow_up(lua_State *L, int code) {
  while (code < 0) switch (code) {
    case FAILS: luaG_errormsg(L);
    case PASSES_ERROR: luaD_throw(L, LUA_ERRRUN);
    case SUSPENDS: return hold(L, IN_BUILTIN);
    case YIELDS:
      if (L->nny) luaG_runerror(L, "attempt to yield across a C-call boundary");
      L->status = LUA_YIELD;
      L->ci->extra = savestack(L, L->ci->func);
      return STOPPED;
    case RESUMES:
      if ((code = run_coroutine(L, lua_gettop(L) - 1)) == SUSPENDS) return hold(L, IN_COROUTINE);
      break;
    case COLLECTS:
      if (vm_of(L)->builtins_alive) return hold(L, BEFORE_COLLECTING);
      collect(L);
      /* fall through */
    default: code = rerun(L);
  }
  return code;
}

static void go_on_in_builtin(lua_State *L, int code) {
  int count = follow_up(L, code);
  if (count != STOPPED) luaD_poscall(L, L->top - count);
}

static void go_on_after_waiting(lua_State *L) {
  Suspension held = L->held;
  L->held.waits = NOT_WAITING;
  L->nCcalls += held.calls;
  L->nny = held.unyieldable;
  if (L->nCcalls >= LUAI_MAXCCALLS) luaG_runerror(L, "C stack overflow");
  if (isLua(L->ci)) {
    if (held.waits == BEFORE_COLLECTING) collect(L);
    if (held.waits == BEFORE_PAID_CALL) vm_of(L)->shared.cycles += CALL_COST;
    L->ci->u.l.savedpc--;
    luaV_execute(L);
  } else if (held.waits != IN_COROUTINE) {
    go_on_in_builtin(L, held.waits == BEFORE_COLLECTING ? COLLECTS : RERUNS);
  } else if (!thvalue(L->ci->func + 1)->held.waits) {
    luaG_runerror(L, "the snapshot is damaged");
  } else if (run_coroutine(L, 0) == SUSPENDS) {
    hold(L, IN_COROUTINE);
  } else {
    go_on_in_builtin(L, RERUNS);
  }
}

/* Ends the instruction whose callee has returned just as the interpreter would have, had it never been left. */
static void finish_unnoticed(lua_State *L, OpCode op) {
  Vm *vm = vm_of(L);
  CallInfo *ci = L->ci;
  const Instruction *after = ci->u.l.savedpc;
  if (op != OP_CALL) luaV_finishOp(L);
  switch (op) {
    case OP_EQ: case OP_LT: case OP_LE:
      if (ci->u.l.savedpc == after) vm->shared.cycles += JUMP_COST;
      return;
    case OP_CONCAT:
      vm->shared.cycles -= concat_cost(ci->u.l.base + GETARG_A(after[-1]));
      /* fall through */
    case OP_CALL: case OP_TAILCALL: case OP_TFORCALL: case OP_SETTABLE: case OP_SETTABUP:
      if (wants_collection(vm)) collect_when_safe(L);
    default: return;
  }
}

/* Goes on with the function whose callee has just returned. Those that a yield had left are finished in Lua's own way,
   as PICO-8 does, in which a test's jump is not free. */
static void go_on_in_caller(lua_State *L, int callee_yielded) {
  OpCode op = isLua(L->ci) ? GET_OPCODE(L->ci->u.l.savedpc[-1]) : OP_EXTRAARG;
  int is_plain_call = op == OP_CALL || op == OP_TAILCALL, was_native = !is_plain_call && L->nCcalls > L->held.floor;
  L->nCcalls -= was_native;
  if (!isLua(L->ci)) {
    L->nny -= L->nny > 0;
    go_on_in_builtin(L, RERUNS);
    return;
  }
  if (is_plain_call ? callee_yielded : !was_native) luaV_finishOp(L);
  else finish_unnoticed(L, op);
  luaV_execute(L);
}

static void run_frames(lua_State *L, void *argument_count) {
  StkId arguments = L->top - *(int *)argument_count;
  int yielded = L->status == LUA_YIELD;
  L->status = LUA_OK;
  if (L->held.waits) go_on_after_waiting(L);
  else if (yielded) luaD_poscall(L, arguments);
  else if (!luaD_precall(L, arguments - 1, LUA_MULTRET)) luaV_execute(L);
  for (; !has_stopped(L) && L->ci != &L->base_ci; yielded = 0) go_on_in_caller(L, yielded);
}

/* Gives LUA_OK if the thread has finished, LUA_YIELD if it has stopped, or else an error's status. */
static int run_thread(lua_State *L, int floor, int arguments) {
  L->nCcalls = L->held.floor = floor;
  L->nny = 0;
  int status = luaD_rawrunprotected(L, run_frames, &arguments);
  if (has_stopped(L)) return LUA_YIELD;
  if (status != LUA_OK) {
    L->status = LUA_ERRRUN;
    seterrorobj(L, status, L->top);
    L->ci->top = L->top;
  }
  return status;
}

/* Runs a thread for the console, from its start with so many arguments or from where it waits. */
int bonk8_run(lua_State *L, int arguments) {
  Vm *vm = vm_of(L);
  int can_start = L->ci == &L->base_ci && L->status == LUA_OK && lua_gettop(L) > arguments, status;
  if (!L->held.waits && !can_start) return LUA_ERRRUN;
  vm->shared.root = L;
  forget_spellings(vm);
  do {
    vm->is_unwinding = 0;
    status = run_thread(L, 1, arguments);
  } while (vm->is_unwinding);
  return status;
}

int bonk8_can_nest(lua_State *L) { return L->nCcalls + 1 < LUAI_MAXCCALLS; }

typedef struct Callee {
  StkId function;
  int results;
} Callee;

static void call_unyieldably(lua_State *L, void *callee) {
  luaD_call(L, ((Callee *)callee)->function, ((Callee *)callee)->results, 0);
}

/* Calls the cart's code for a built-in function. Gives 0, or else what that function must return at once: the callee's
   frames are then still there, so no jump ever has to cross one of Rust's. */
int bonk8_call(lua_State *L, int arguments, int results) {
  Vm *vm = vm_of(L);
  Callee callee = {L->top - arguments - 1, results};
  int is_lua = ttisLclosure(callee.function);
  vm->builtins_alive++;
  int status = luaD_rawrunprotected(L, call_unyieldably, &callee);
  vm->builtins_alive--;
  if (status == LUA_ERRERR) seterrorobj(L, status, L->top);
  if (status != LUA_OK) return L->held.waits ? SUSPENDS : PASSES_ERROR;
  if (is_lua) return 0;
  /* Built-in functions can call each other without end, and never reach the interpreter's checks of the time. The
     results stay on the stack, where the caller's next run finds them as it does those of a callee that waited. */
  add_host_work(vm, 20);
  return is_past_grace(vm->shared.cycles, vm->shared.patience) ? SUSPENDS : 0;
}

/* The progress of the running built-in function, which starts with so many arguments if it has none yet. */
Progress *bonk8_progress(lua_State *L, uint32_t arguments) {
  CallInfo *ci = L->ci;
  if (!(ci->callstatus & CIST_HAS_PROGRESS)) ci->u.progress = (Progress){vm_of(L)->shared.journal_length, arguments, 0};
  ci->callstatus |= CIST_HAS_PROGRESS;
  return &ci->u.progress;
}

static void add_to_journal(Vm *vm, const TValue *value) {
  if (vm->shared.journal_length == vm->journal_room) {
    vm->journal_room = 2 * vm->journal_room + 64;
    vm->shared.journal = must_reallocate(vm->shared.journal, vm->journal_room * sizeof(TValue));
  }
  vm->shared.journal[vm->shared.journal_length++] = *value;
}

void bonk8_add_to_journal(lua_State *L, const TValue *value) { add_to_journal(vm_of(L), value); }
