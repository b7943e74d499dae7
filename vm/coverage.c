/* Tells the explorer which instructions have run, and how near each comparison has come to going the other way.

   Every instruction starts with the form PROBED, and gets its own back once there is nothing left to learn from it. So
   code that is known costs nothing. Each has two gaps in a table of src/lua/exploration.rs, which only ever shrink. */

/* What `probe` gives for an instruction that it has not carried out. */
#define NOT_COMPARED (-1)

static uint32_t mark_for_probing(Proto *p, uint32_t first) {
  p->first_instruction = first;
  first += p->sizecode;
  for (int pc = 0; pc < p->sizecode; pc++) fields_of(&p->code[pc])->form = FORM_PROBED;
  for (int child = 0; child < p->sizep; child++) first = mark_for_probing(p->p[child], first);
  return first;
}

/* `gaps` has two places for each instruction. With none, or with those of other code, nothing is noted. */
void bonk8_set_gaps(lua_State *L, uint32_t *gaps, size_t count) {
  Vm *vm = vm_of(L);
  if (gaps && vm->chunk && !vm->probed_count) vm->probed_count = mark_for_probing(vm->chunk, 0);
  vm->gaps = count == 2 * (size_t)vm->probed_count ? gaps : NULL;
}

static inline void narrow(lua_State *L, uint32_t *gap, uint32_t size) {
  if (likely(size >= *gap)) return;
  *gap = size;
  bonk8_note_gain(L, (uint32_t)(gap - vm_of(L)->gaps));
}

/* Notes the instruction at `pc`, whose frame has these registers and constants. If it compares two numbers, gives the
   outcome. */
static out_of_line int probe(lua_State *L, const Instruction *pc, const TValue *base, const TValue *k) {
  if (!vm_of(L)->gaps) return NOT_COMPARED;
  const Proto *p = ci_func(L->ci)->p;
  uint32_t *gaps = vm_of(L)->gaps + 2 * (p->first_instruction + (pc - p->code));
  OpCode op = GET_OPCODE(*pc);
  if (op == OP_EQ || op == OP_LT || op == OP_LE) {
    int b = GETARG_B(*pc), c = GETARG_C(*pc);
    const TValue *x = ISK(b) ? k + INDEXK(b) : base + b, *y = ISK(c) ? k + INDEXK(c) : base + c;
    if (ttisnumber(x) && ttisnumber(y)) {
      int64_t excess = (int64_t)nvalue(x) - nvalue(y);
      int holds = op == OP_EQ ? excess == 0 : op == OP_LT ? excess < 0 : excess <= 0;
      narrow(L, &gaps[holds], 0);
      narrow(L, &gaps[!holds], (uint32_t)((excess < 0 ? -excess : excess) / 4 + 1));
      if (!gaps[!holds]) fields_of(pc)->form = form_of(p, *pc);
      return holds;
    }
    narrow(L, &gaps[1], 0);
  }
  narrow(L, &gaps[0], 0);
  fields_of(pc)->form = form_of(p, *pc);
  return NOT_COMPARED;
}
