/* The interpreter. It runs Lua 5.2's instructions in the forms that decode.c gives them, and counts PICO-8's cycles:
   2 for each instruction, but for those that say otherwise. [cpu/operators, cpu/control_flow]
   It follows the logic of Lua's lvm.c, which is under the MIT licence: see `bonk8 --licenses`. */

#define CALL_COST 2
#define JUMP_COST 2
#define concat_cost(result) (ttisstring(result) ? ((int64_t)tsvalue(result)->len - 1) / 32 : 0) /* [cpu/odd_costs] */

/* `pc` is at the instruction that is running. A frame's savedpc is one further, as in Lua. */
#define NOW fields_of(pc)
#define ARG_A (NOW->a >> VALUE_SHIFT)
#define ARG_B (NOW->b >> VALUE_SHIFT)
#define ARG_C (NOW->c >> VALUE_SHIFT)
#define CONSTANT_BIT (BITRK << VALUE_SHIFT)
#define REGISTER(field) ((StkId)((char *)base + (field)))
#define CONSTANT(field) ((TValue *)((char *)k + (field) - CONSTANT_BIT))
#define REG_A REGISTER(NOW->a)
#define REG_B REGISTER(NOW->b)
#define REG_C REGISTER(NOW->c)
#define CONST_B CONSTANT(NOW->b)
#define CONST_C CONSTANT(NOW->c)
#define ANY_B (NOW->b & CONSTANT_BIT ? CONST_B : REG_B)
#define ANY_C (NOW->c & CONSTANT_BIT ? CONST_C : REG_C)
#define UPVALUE(field) ((*(UpVal **)((char *)RUNNING->upvals + (field) / (sizeof(TValue) / sizeof(UpVal *))))->v)
#define RUNNING clLvalue(ci->func)

/* WebAssembly has no jump to an address, so there a switch is quicker. */
#if defined(__GNUC__) && !defined(__wasm__)
#define FORM(name) &&form_##name,
#define DISPATCH_TABLE \
  static const void *const labels[MOST_FORMS] = {ALL_FORMS}; \
  if (unlikely(!vm->labels[0])) memcpy(vm->labels, labels, sizeof labels)
#define RUN_AS(form) goto *vm->labels[form]
#define RUN RUN_AS(NOW->form)
#else
#define FORM(name) case FORM_##name: goto form_##name;
#define DISPATCH_TABLE dispatch: if (pc) RUN_AS(NOW->form)
#define RUN_AS(form) switch (form) { ALL_FORMS default: cannot_happen(); }
#define RUN goto dispatch
#endif
#define NEXT do { pc++; RUN; } while (0)

#define INSTRUCTION(name, cost) form_##name: cycles -= cost;

/* Around anything that may fail, run other code or move the stack. */
#define LEAVE() (ci->u.l.savedpc = pc + 1, vm->shared.cycles = cycles)
#define COME_BACK() (base = ci->u.l.base, cycles = vm->shared.cycles)
#define SLOWLY(work) { LEAVE(); L->top = ci->top; work; COME_BACK(); }

/* A frame ends at a jump or a call. A search adds host work without telling `cycles`, so patience is looked at too. */
#define IS_SPENT unlikely((cycles | vm->shared.patience) < 0)
#define WAIT(waits) { LEAVE(); run_out_of_time(L, waits); return; }
#define CHECK_HEAP() if (unlikely(wants_collection(vm))) SLOWLY(collect_when_safe(L))

/* Metamethods, iterators and returns can go on without a jump or a call, so time is checked there too. They get this
   much grace, so that no frame ends among them unless it must. */
#define GRACE_CYCLES (1 << 21)
#define GRACE_PATIENCE 4000000
#define is_past_grace(cycles, patience) ((cycles) < -GRACE_CYCLES || (patience) < -GRACE_PATIENCE)

#define GO_TO_TARGET() (pc = (const Instruction *)((const char *)pc + NOW->bx) + (1 - MAXARG_sBx))
#define LOOP_BACK { GO_TO_TARGET(); if (IS_SPENT) goto wait_after_jump; RUN; }
#define JUMP { if (unlikely(NOW->a)) luaF_close(L, REG_A - 1); LOOP_BACK }

/* A test is always followed by its jump, which is free. */
#define JUMP_IF(condition) { if (condition) { pc++; JUMP } pc += 2; RUN; }

#define GET(object, lookup, key) { \
    const TValue *from = (object); \
    if (likely(ttistable(from))) { \
      Table *table = hvalue(from); \
      const TValue *value = (lookup); \
      if (likely(!ttisnil(value)) || !table->metatable) { setobj(L, REG_A, value); NEXT; } \
    } \
    SLOWLY(index_value(L, from, key, REG_A)); \
    NEXT; \
  }

#define SET(object, lookup, key) { \
    const TValue *into = (object); \
    if (likely(ttistable(into))) { \
      Table *table = hvalue(into); \
      TValue *place = (lookup); \
      if (likely(!ttisnil(place))) { setobj(L, place, ANY_C); NEXT; } \
      if (!fasttm(L, table->metatable, TM_NEWINDEX)) { \
        if (place == luaO_nilobject && !(place = claim_free_place(table, key))) \
          SLOWLY(place = luaH_newkey(L, table, key)) \
        setobj(L, place, ANY_C); \
        invalidateTMcache(table); \
        CHECK_HEAP(); \
        NEXT; \
      } \
    } \
    SLOWLY(luaV_settable(L, into, key, ANY_C)); \
    CHECK_HEAP(); \
    NEXT; \
  }

#define BY_STRING(key) string_slot(table, rawtsvalue(key))
#define BY_ANY(key) slot(table, key)

#define ON_NUMBERS(name, cost, left, right, test, quick, slow) \
  INSTRUCTION(name, cost) { \
    const TValue *x = (left), *y = (right); \
    if (likely(test)) quick \
    goto slow; \
  }
#define IN_THREE_FORMS(name, cost, quick, slow) \
  ON_NUMBERS(name##_RR, cost, REG_B, REG_C, ttisnumber(x) && ttisnumber(y), quick, slow) \
  ON_NUMBERS(name##_RK, cost, REG_B, CONST_C, ttisnumber(x), quick, slow) \
  ON_NUMBERS(name##_KR, cost, CONST_B, REG_C, ttisnumber(y), quick, slow)
#define ARITHMETIC_FORMS(name, function, cost) \
  IN_THREE_FORMS(name, cost, { setnvalue(REG_A, function(nvalue(x), nvalue(y))); NEXT; }, slow_arithmetic)

#define UNARY(name, result) \
  INSTRUCTION(name, 1) { \
    if (unlikely(!ttisnumber(REG_B))) goto slow_unary; \
    Fix n = nvalue(REG_B); \
    setnvalue(REG_A, result); \
    NEXT; \
  }

/* Calls a built-in function that has no upvalues, or the cart's own that has no `...`, if the stack has room. */
#define CALL_QUICKLY(end_of_arguments, wanted) { \
    StkId callee = REG_A, end = (end_of_arguments); \
    CallInfo *next = ci->next; \
    if (unlikely(!next)) goto call_slowly; \
    ci->u.l.savedpc = pc + 1; \
    next->func = callee; \
    next->nresults = (wanted); \
    if (ttislcf(callee) && likely(end + LUA_MINSTACK < L->stack_last)) { \
      next->top = end + LUA_MINSTACK; \
      next->callstatus = 0; \
      L->ci = next; \
      L->top = end; \
      vm->shared.cycles = cycles; \
      int count = fvalue(callee)(L); \
      if (unlikely(count < 0) && (count = follow_up(L, count)) < 0) goto stop_in_builtin; \
      L->ci = ci; \
      COME_BACK(); \
      L->top = move_results(REG_A, L->top - count, L->top, wanted); \
      if (unlikely(wants_collection(vm))) goto after_builtin; \
      NEXT; \
    } \
    if (unlikely(!ttisLclosure(callee))) goto call_slowly; \
    const Proto *p = clLvalue(callee)->p; \
    if (unlikely(p->is_vararg || end + p->maxstacksize >= L->stack_last || IS_SPENT)) goto call_slowly; \
    base = callee + 1; \
    for (StkId last = callee + p->numparams; end <= last; end++) setnilvalue(end); \
    L->ci = ci = next; \
    ci->top = base + p->maxstacksize; \
    ci->callstatus = CIST_LUA | CIST_REENTRY; \
    ci->u.l.base = base; \
    pc = p->code; \
    k = p->k; \
    RUN; \
  }

#define RETURN_VALUES(end) { \
    int called_from_here = ci->callstatus & CIST_REENTRY; \
    if (L->openupval && unlikely(gco2uv(L->openupval)->v >= base)) luaF_close(L, base); \
    L->top = move_results(ci->func, REG_A, end, ci->nresults); \
    L->ci = ci = ci->previous; \
    if (likely(called_from_here)) goto enter_frame; \
    vm->shared.cycles = cycles; \
    return; \
  }

/* The interpreter can simply return from a thread that has stopped, unless a native call lies in between. */
static inline void leave_native_calls(lua_State *L) {
  if (L->nCcalls != L->held.floor) luaD_throw(L, LUA_YIELD);
}

static out_of_line void run_out_of_time(lua_State *L, Waits waits) {
  add_host_work(vm_of(L), 0);
  hold(L, waits);
  leave_native_calls(L);
}

/* Puts the frame that a tail call has just made in the place of its caller's. */
static CallInfo *replace_caller(lua_State *L) {
  CallInfo *callee = L->ci, *caller = callee->previous;
  ptrdiff_t distance = callee->func - caller->func;
  StkId end = callee->u.l.base + getproto(callee->func)->numparams;
  if (getproto(caller->func)->sizep > 0) luaF_close(L, caller->u.l.base);
  for (StkId value = callee->func; value < end; value++) setobj(L, value - distance, value);
  caller->u.l.base = callee->u.l.base - distance;
  caller->top = L->top = callee->top - distance;
  caller->u.l.savedpc = callee->u.l.savedpc;
  caller->callstatus |= CIST_TAIL;
  return L->ci = caller;
}

/* Moves the values from `first` up to `end` to `target`, padded with nil or cut to `wanted`. Gives their new end. */
static in_line StkId move_results(StkId target, StkId first, StkId end, int wanted) {
  if (wanted == 0) return target;
  if (likely(wanted == 1 && first < end)) {
    setobj(L, target, first);
    return target + 1;
  }
  StkId target_end = target + (wanted < 0 ? end - first : wanted);
  for (; target < target_end && first < end; target++, first++) setobj(L, target, first);
  for (; target < target_end; target++) setnilvalue(target);
  return target_end;
}

static lua_CFunction builtin_of(const TValue *value) {
  return ttislcf(value) ? fvalue(value) : ttisCclosure(value) ? clCvalue(value)->f : NULL;
}

/* src/lua/observer.rs has the same list. */
enum { COMPUTES, STORES, CALLS, TAIL_CALLS, RETURNS, ENDS, LOOPS };

static inline Upcoming upcoming(const Proto *p, int pc) {
  static const unsigned char deeds[1 << SIZE_OP] = {
    [OP_SETTABLE] = STORES, [OP_SETTABUP] = STORES, [OP_SETUPVAL] = STORES, [OP_CALL] = CALLS,
    [OP_TAILCALL] = TAIL_CALLS, [OP_RETURN] = RETURNS, [OP_FORLOOP] = LOOPS, [OP_TFORCALL] = LOOPS,
  };
  int deed = pc == p->sizecode - 1 ? ENDS : deeds[GET_OPCODE(p->code[pc])];
  return (Upcoming){NULL, getfuncline(p, pc), p->linedefined, pc, deed};
}

/* Whether an instruction takes all the values up to the top of the stack. */
static int uses_top(Instruction i) {
  OpCode op = GET_OPCODE(i);
  return (op == OP_CALL || op == OP_TAILCALL || op == OP_RETURN || op == OP_SETLIST) && GETARG_B(i) == 0;
}

/* Tells the profiler or the debugger of the instruction at `pc`, and gives the form that it would have had. */
static out_of_line Form note_instruction(lua_State *L, const Instruction *pc) {
  const Proto *p = clLvalue(L->ci->func)->p;
  Upcoming instruction = upcoming(p, (int)(pc - p->code));
  if (instruction.deed == CALLS || instruction.deed == TAIL_CALLS)
    instruction.builtin = builtin_of(L->ci->u.l.base + ARG_A);
  L->ci->u.l.savedpc = pc + 1;
  if (bonk8_note_instruction(L, L->ci, &instruction)) {
    if (!uses_top(*pc)) L->top = L->ci->top;
    suspend(L, BEFORE_INSTRUCTION);
  }
  return form_of(p, *pc);
}

static void luaV_execute(lua_State *L) {
  Vm *const vm = vm_of(L);
  CallInfo *ci = L->ci;
  int64_t cycles = vm->shared.cycles;
  const Instruction *pc = NULL;
  TValue *k;
  StkId base;
  DISPATCH_TABLE;

enter_frame:
  pc = ci->u.l.savedpc;
  k = RUNNING->p->k;
  base = ci->u.l.base;
  if (IS_SPENT && is_past_grace(cycles, vm->shared.patience)) WAIT(BEFORE_INSTRUCTION)
  RUN;

stop_in_builtin:
  leave_native_calls(L);
  return;

wait_after_jump:
  L->top = ci->top;
  WAIT(BEFORE_INSTRUCTION)

  /* While the profiler or the debugger is on, every instruction has this form. */
  INSTRUCTION(WATCHED, 0) vm->shared.cycles = cycles; RUN_AS(note_instruction(L, pc));

  INSTRUCTION(PROBED, 0) {
    int holds = probe(L, pc, base, k);
    if (holds == NOT_COMPARED) RUN_AS(form_of(RUNNING->p, *pc));
    cycles -= 2;
    JUMP_IF(holds == ARG_A)
  }

  INSTRUCTION(MOVE, 1) setobj(L, REG_A, REG_B); NEXT;
  INSTRUCTION(LOADK, 1) setobj(L, REG_A, k + GETARG_Bx(*pc)); NEXT;
  INSTRUCTION(LOADKX, 2) setobj(L, REG_A, k + GETARG_Ax(pc[1])); pc++; NEXT;
  INSTRUCTION(LOADBOOL, 2) setbvalue(REG_A, ARG_B); pc += ARG_C; NEXT;
  INSTRUCTION(LOADNIL, 2) for (int n = ARG_B; n >= 0; n--) setnilvalue(REG_A + n); NEXT;
  INSTRUCTION(GETUPVAL, 2) setobj(L, REG_A, UPVALUE(NOW->b)); NEXT;
  INSTRUCTION(SETUPVAL, 2) setobj(L, UPVALUE(NOW->b), REG_A); NEXT;

  INSTRUCTION(GETTABUP_S, 2) GET(UPVALUE(NOW->b), BY_STRING(CONST_C), CONST_C)
  INSTRUCTION(GETTABUP, 2) GET(UPVALUE(NOW->b), BY_ANY(ANY_C), ANY_C)
  INSTRUCTION(GETTABLE_S, 2) GET(REG_B, BY_STRING(CONST_C), CONST_C)
  INSTRUCTION(GETTABLE_R, 2) GET(REG_B, BY_ANY(REG_C), REG_C)
  INSTRUCTION(GETTABLE, 2) GET(REG_B, BY_ANY(CONST_C), CONST_C)
  INSTRUCTION(SELF_S, 2) setobj(L, REG_A + 1, REG_B); GET(REG_B, BY_STRING(CONST_C), CONST_C)
  INSTRUCTION(SELF, 2) setobj(L, REG_A + 1, REG_B); GET(REG_B, BY_ANY(ANY_C), ANY_C)
  INSTRUCTION(SETTABUP_S, 2) SET(UPVALUE(NOW->a), BY_STRING(CONST_B), CONST_B)
  INSTRUCTION(SETTABUP, 2) SET(UPVALUE(NOW->a), BY_ANY(ANY_B), ANY_B)
  INSTRUCTION(SETTABLE_S, 2) SET(REG_A, BY_STRING(CONST_B), CONST_B)
  INSTRUCTION(SETTABLE, 2) SET(REG_A, BY_ANY(ANY_B), ANY_B)

  INSTRUCTION(NEWTABLE, 2) {
    Table *table = new_table(L, vm, luaO_fb2int(ARG_B), luaO_fb2int(ARG_C));
    sethvalue(L, REG_A, table);
    CHECK_HEAP();
    NEXT;
  }
  INSTRUCTION(SETLIST, 2) {
    StkId list = REG_A;
    int count = ARG_B ? ARG_B : (int)(L->top - list) - 1;
    int batch = ARG_C ? ARG_C : GETARG_Ax(*++pc);
    SLOWLY(fill_list(L, list, count, batch));
    NEXT;
  }
  INSTRUCTION(CLOSURE, 2) {
    Proto *p = RUNNING->p->p[GETARG_Bx(*pc)];
    Closure *same = getcached(p, RUNNING->upvals, base);
    if (same) setclLvalue(L, REG_A, same) else pushclosure(L, p, RUNNING->upvals, base, REG_A);
    CHECK_HEAP();
    NEXT;
  }

  ARITHMETIC(ARITHMETIC_FORMS)
  INSTRUCTION(ANY_ARITHMETIC, 2)
slow_arithmetic:
  SLOWLY(any_arithmetic(L, GET_OPCODE(*pc), ANY_B, ANY_C, REG_A));
  NEXT;

  UNARY(UNM, fix_sub(0, n))
  UNARY(BNOT, ~n)
  UNARY(PEEK, peek(L, vm, n, 1))
  UNARY(PEEK2, peek(L, vm, n, 2))
  UNARY(PEEK4, peek(L, vm, n, 4))
slow_unary:
  SLOWLY(any_unary(L, GET_OPCODE(*pc), REG_B, REG_A));
  NEXT;

  INSTRUCTION(NOT, 2) {
    int is_false = l_isfalse(REG_B);
    setbvalue(REG_A, is_false);
    NEXT;
  }
  INSTRUCTION(LEN, 2) {
    if (likely(ttistable(REG_B) && !hvalue(REG_B)->metatable)) setnvalue(REG_A, cast_num(luaH_getn(hvalue(REG_B))))
    else SLOWLY(luaV_objlen(L, REG_A, REG_B));
    NEXT;
  }
  INSTRUCTION(CONCAT, 2) {
    SLOWLY(join(L, REG_B, REG_C));
    setobj(L, REG_A, REG_B);
    cycles -= concat_cost(REG_A);
    CHECK_HEAP();
    NEXT;
  }

  INSTRUCTION(JMP, JUMP_COST) JUMP
  INSTRUCTION(TEST, 2) JUMP_IF(l_isfalse(REG_A) != ARG_C)
  INSTRUCTION(TESTSET, 2) {
    if (l_isfalse(REG_B) == ARG_C) { pc++; NEXT; }
    setobj(L, REG_A, REG_B);
    pc++;
    JUMP
  }
  INSTRUCTION(EQ_NUMBER, 2) JUMP_IF((ttisnumber(REG_B) && nvalue(REG_B) == nvalue(CONST_C)) == ARG_A)
  INSTRUCTION(EQ, 2) {
    const TValue *x = ANY_B, *y = ANY_C;
    int equal;
    if (rttype(x) != rttype(y)) equal = 0;
    else if (ttisnumber(x) || ttisboolean(x)) equal = num_(x) == num_(y);
    else if (ttisnil(x) || val_(x).p == val_(y).p) equal = 1;
    else if (ttisshrstring(x) || (ttistable(x) && !hvalue(x)->metatable)) equal = 0;
    else SLOWLY(equal = any_equality(L, x, y));
    JUMP_IF(equal == ARG_A)
  }
  IN_THREE_FORMS(LT, 2, JUMP_IF((nvalue(x) < nvalue(y)) == ARG_A), slow_order)
  IN_THREE_FORMS(LE, 2, JUMP_IF((nvalue(x) <= nvalue(y)) == ARG_A), slow_order)
  INSTRUCTION(ANY_ORDER, 2)
slow_order: {
    int holds;
    SLOWLY(holds = any_order(L, GET_OPCODE(*pc), ANY_B, ANY_C));
    JUMP_IF(holds == ARG_A)
  }

  /* A loop never wraps, and a step of 0 runs no pass. [numbers/for_loop, numbers/for_loop_overflow] */
  INSTRUCTION(FORPREP, 4) {
    if (unlikely(!ttisnumber(REG_A) || !ttisnumber(REG_A + 1) || !ttisnumber(REG_A + 2)))
      SLOWLY(prepare_bounds(L, REG_A));
    StkId loop = REG_A;
    Fix first = nvalue(loop), limit = nvalue(loop + 1), step = nvalue(loop + 2);
    if (step > 0 ? first <= limit : step < 0 && first >= limit) setnvalue(loop + 3, first)
    else GO_TO_TARGET();
    NEXT;
  }
  INSTRUCTION(FORLOOP, 2) {
    StkId loop = REG_A;
    Fix limit = nvalue(loop + 1), step = nvalue(loop + 2);
    int64_t index = (int64_t)nvalue(loop) + step;
    if (likely(step > 0 ? index <= limit && index != FIX_MAX : index >= limit)) {
      setnvalue(loop, (Fix)index);
      setnvalue(loop + 3, (Fix)index);
      LOOP_BACK
    }
    NEXT;
  }
  INSTRUCTION(TFORCALL, 2) {
    StkId loop = REG_A;
    int wanted = ARG_C, moved;
    const TValue *item;
    if (ttisCclosure(loop) && clCvalue(loop)->f == vm->shared.all_step && wanted == 1 &&
        (item = step_all(clCvalue(loop), &moved))) {
      setobj(L, loop + 3, item);
      if (unlikely(!moved)) SLOWLY({ vm->shared.cycles += ALL_STAYS_REFUND; add_host_work(vm, 20); });
    } else {
      SLOWLY(step_iterator(L, loop, wanted));
      CHECK_HEAP();
    }
    pc++;
  }
  INSTRUCTION(TFORLOOP, 0) {
    if (!ttisnil(REG_A + 1)) {
      setobj(L, REG_A, REG_A + 1);
      LOOP_BACK
    }
    NEXT;
  }

  INSTRUCTION(VARARG, 2) {
    int count = (int)(base - ci->func) - RUNNING->p->numparams - 1, wanted = ARG_B - 1;
    if (wanted < 0) SLOWLY({ luaD_checkstack(L, count); add_host_work(vm, count); });
    L->top = move_results(REG_A, base - count, base, wanted);
    NEXT;
  }
  INSTRUCTION(CALL_FOR_NONE, CALL_COST) CALL_QUICKLY(REGISTER(NOW->a + NOW->b), 0)
  INSTRUCTION(CALL_FOR_ONE, CALL_COST) CALL_QUICKLY(REGISTER(NOW->a + NOW->b), 1)
  INSTRUCTION(CALL, CALL_COST) CALL_QUICKLY(NOW->b ? REGISTER(NOW->a + NOW->b) : L->top, ARG_C - 1)
call_slowly: {
    if (NOW->b) L->top = REG_A + ARG_B;
    if (IS_SPENT) WAIT(BEFORE_PAID_CALL)
    LEAVE();
    if (!luaD_precall(L, REG_A, ARG_C - 1)) {
      ci = L->ci;
      ci->callstatus |= CIST_REENTRY;
      cycles = vm->shared.cycles;
      goto enter_frame;
    }
    COME_BACK();
  after_builtin:
    /* The top stays at the end of the results, which is as far as any register is live. */
    if (unlikely(wants_collection(vm))) { LEAVE(); collect_when_safe(L); COME_BACK(); }
    NEXT;
  }
  INSTRUCTION(TAILCALL, CALL_COST) {
    if (ARG_B) L->top = REG_A + ARG_B;
    if (IS_SPENT) WAIT(BEFORE_PAID_CALL)
    LEAVE();
    if (!luaD_precall(L, REG_A, LUA_MULTRET)) {
      ci = replace_caller(L);
      cycles = vm->shared.cycles;
      goto enter_frame;
    }
    COME_BACK();
    goto after_builtin;
  }
  INSTRUCTION(RETURN_NONE, 2) RETURN_VALUES(REG_A)
  INSTRUCTION(RETURN_ONE, 2) RETURN_VALUES(REG_A + 1)
  INSTRUCTION(RETURN, 2) RETURN_VALUES(NOW->b ? REG_A + ARG_B - 1 : L->top)
}
