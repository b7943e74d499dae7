/* The operators that PICO-8 adds to Lua 5.2, listed once for each table of Lua's that lua.patch extends.
   src/compiler spells each of them as one character, which Lua's lexer passes through as a token. */

/* name, metamethod, token, priority, function */
#define EXTRA_BINARY(X) \
  X(IDIV, "__idiv", '\\', 11, fix_idiv) \
  X(BAND, "__and", '&', 6, fix_and) \
  X(BOR, "__or", '|', 4, fix_or) \
  X(BXOR, "__xor", '~', 5, fix_xor) \
  X(SHL, "__shl", 1, 7, fix_shl) \
  X(SHR, "__shr", 2, 7, fix_shr) \
  X(LSHR, "__lshr", 3, 7, fix_lshr) \
  X(ROTL, "__rotl", 4, 7, fix_rotl) \
  X(ROTR, "__rotr", 5, 7, fix_rotr)

#define EXTRA_UNARY(X) \
  X(BNOT, "__not", '~', , ) \
  X(PEEK, "__peek", '@', , ) \
  X(PEEK2, "__peek2", '%', , ) \
  X(PEEK4, "__peek4", '$', , )

/* `a+=1` arrives as `a ! + 1`. */
#define COMPOUND_MARK '!'

#define is_glyph(c) ((c) >= 128 || (c) == 30 || (c) == 31)

#define AS_EVENT(name, event, token, priority, function) TM_##name,
#define AS_EVENT_NAME(name, event, token, priority, function) event,
#define AS_OPCODE(name, event, token, priority, function) OP_##name,
#define AS_OPCODE_CASE(name, event, token, priority, function) case OP_##name:
#define AS_MODE(name, event, token, priority, function) , opmode(0, 1, OpArgK, OpArgK, iABC)
#define AS_OPERATOR(name, event, token, priority, function) OPR_##name,
#define AS_OPERATOR_CASE(name, event, token, priority, function) case OPR_##name:
#define AS_TOKEN_CASE(name, event, token, priority, function) case token: return OPR_##name;
#define AS_PRIORITY(name, event, token, priority, function) {priority, priority},
#define AS_FOLD(name, event, token, priority, function) case OP_##name - OP_ADD: return function(v1, v2);
