/* Gives each instruction its form, once, after compiling. A form is an opcode that knows whether its operands are
   registers (R) or constants (K, or S for a short string), or how many values it takes or gives. */

/* name, function, cycles [cpu/operators] */
#define ARITHMETIC(X) \
  X(ADD, fix_add, 1) X(SUB, fix_sub, 1) X(MUL, fix_mul, 2) X(DIV, fix_div, 2) X(MOD, fix_mod, 2) \
  X(IDIV, fix_idiv, 2) X(BAND, fix_and, 1) X(BOR, fix_or, 1) X(BXOR, fix_xor, 1) X(SHL, fix_shl, 1) \
  X(SHR, fix_shr, 1) X(LSHR, fix_lshr, 1) X(ROTL, fix_rotl, 1) X(ROTR, fix_rotr, 1)

/* Forms that are one opcode each. */
#define PLAIN_FORMS(X) \
  X(MOVE) X(LOADK) X(LOADKX) X(LOADBOOL) X(LOADNIL) X(GETUPVAL) X(SETUPVAL) X(NEWTABLE) X(UNM) X(BNOT) X(NOT) \
  X(PEEK) X(PEEK2) X(PEEK4) X(LEN) X(CONCAT) X(JMP) X(TEST) X(TESTSET) X(CALL) X(TAILCALL) X(RETURN) \
  X(FORLOOP) X(FORPREP) X(TFORCALL) X(TFORLOOP) X(SETLIST) X(CLOSURE) X(VARARG) \
  X(GETTABUP) X(GETTABLE) X(SETTABUP) X(SETTABLE) X(SELF) X(EQ)

#define THREE_FORMS(name, ...) FORM(name##_RR) FORM(name##_RK) FORM(name##_KR)
#define ALL_FORMS \
  PLAIN_FORMS(FORM) ARITHMETIC(THREE_FORMS) THREE_FORMS(LT, ) THREE_FORMS(LE, ) \
  FORM(GETTABUP_S) FORM(GETTABLE_S) FORM(SETTABUP_S) FORM(SETTABLE_S) FORM(SELF_S) FORM(GETTABLE_R) \
  FORM(CALL_FOR_NONE) FORM(CALL_FOR_ONE) FORM(RETURN_NONE) FORM(RETURN_ONE) \
  FORM(EQ_NUMBER) FORM(ANY_ARITHMETIC) FORM(ANY_ORDER) FORM(PROBED) FORM(WATCHED)

#define FORM(name) FORM_##name,
typedef enum { ALL_FORMS } Form;
#undef FORM
_Static_assert(FORM_WATCHED < MOST_FORMS, "MOST_FORMS");

static int is_short_string(const Proto *p, int operand) {
  return ISK(operand) && ttisshrstring(&p->k[INDEXK(operand)]);
}

static int is_number_constant(const Proto *p, int operand) {
  return ISK(operand) && ttisnumber(&p->k[INDEXK(operand)]);
}

/* Picks among the three forms from `registers` on, which take only numbers as constants. */
static Form by_operands(const Proto *p, int b, int c, Form registers, Form otherwise) {
  if (!ISK(b) && !ISK(c)) return registers;
  if (!ISK(b) && is_number_constant(p, c)) return registers + 1;
  if (!ISK(c) && is_number_constant(p, b)) return registers + 2;
  return otherwise;
}

static Form form_of(const Proto *p, Instruction i) {
  int b = GETARG_B(i), c = GETARG_C(i);
  OpCode op = GET_OPCODE(i);
  if (op == OP_GETTABUP && is_short_string(p, c)) return FORM_GETTABUP_S;
  if (op == OP_GETTABLE && is_short_string(p, c)) return FORM_GETTABLE_S;
  if (op == OP_GETTABLE && !ISK(c)) return FORM_GETTABLE_R;
  if (op == OP_SETTABUP && is_short_string(p, b)) return FORM_SETTABUP_S;
  if (op == OP_SETTABLE && is_short_string(p, b)) return FORM_SETTABLE_S;
  if (op == OP_SELF && is_short_string(p, c)) return FORM_SELF_S;
  if (op == OP_EQ && !ISK(b) && is_number_constant(p, c)) return FORM_EQ_NUMBER;
  if (op == OP_CALL && b != 0 && c == 1) return FORM_CALL_FOR_NONE;
  if (op == OP_CALL && b != 0 && c == 2) return FORM_CALL_FOR_ONE;
  if (op == OP_RETURN && b == 1) return FORM_RETURN_NONE;
  if (op == OP_RETURN && b == 2) return FORM_RETURN_ONE;
  switch (op) {
#define PLAIN_CASE(name) case OP_##name: return FORM_##name;
#define ARITHMETIC_CASE(name, ...) case OP_##name: return by_operands(p, b, c, FORM_##name##_RR, FORM_ANY_ARITHMETIC);
    PLAIN_FORMS(PLAIN_CASE)
    ARITHMETIC(ARITHMETIC_CASE)
    case OP_LT: return by_operands(p, b, c, FORM_LT_RR, FORM_ANY_ORDER);
    case OP_LE: return by_operands(p, b, c, FORM_LE_RR, FORM_ANY_ORDER);
    /* OP_POW. OP_EXTRAARG comes here too, but is only ever read by the instruction before it. */
    default: return FORM_ANY_ARITHMETIC;
  }
}

static void decode(Proto *p) {
  for (Instruction *pc = p->code; pc < p->code + p->sizecode; pc++) fields_of(pc)->form = form_of(p, *pc);
  for (int child = 0; child < p->sizep; child++) decode(p->p[child]);
}
