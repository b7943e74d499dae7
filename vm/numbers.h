/* Makes Lua's number PICO-8's: 16.16 fixed point, held as its 32 raw bits. lua.h includes this as LUA_USER_H.
   The operators match those in src/spec/fix.rs. Names in brackets are probes. */

#ifndef BONK8_NUMBERS_H
#define BONK8_NUMBERS_H

#include <stdint.h>

typedef int32_t Fix;

#define FIX_ONE 0x10000
#define FIX_MAX INT32_MAX

/* In src/lua/hooks.rs. */
int bonk8_number_to_text(Fix number, char *text);
int bonk8_text_to_number(const char *text, size_t length, Fix *number);
Fix bonk8_power(Fix base, Fix exponent);

static inline Fix fix_from_int(size_t whole) { return (Fix)((uint32_t)whole << 16); }
static inline Fix fix_add(Fix a, Fix b) { return (Fix)((uint32_t)a + (uint32_t)b); }
static inline Fix fix_sub(Fix a, Fix b) { return (Fix)((uint32_t)a - (uint32_t)b); }
static inline Fix fix_mul(Fix a, Fix b) { return (Fix)((int64_t)a * b >> 16); }

/* Truncates and saturates. [numbers/divide, numbers/divide_by_zero] */
static inline Fix fix_div(Fix a, Fix b) {
  if (b == 0) return a < 0 ? -FIX_MAX : FIX_MAX;
  /* Exact, as a double has 53 bits for these 48, and much faster than a 64-bit division. */
  double quotient = (double)a * FIX_ONE / b;
  if (quotient >= FIX_MAX) return FIX_MAX;
  if (quotient <= -FIX_MAX) return b == FIX_ONE ? a : -FIX_MAX;
  return (Fix)quotient;
}

static inline Fix fix_idiv(Fix a, Fix b) { return fix_div(a, b) & ~0xffff; }

/* Never negative. [numbers/modulo] */
static inline Fix fix_mod(Fix a, Fix b) {
  uint32_t size = b < 0 ? 0u - (uint32_t)b : (uint32_t)b;
  if (size == 0) return 0;
  return (Fix)(a >= 0 ? (uint32_t)a % size : size - 1 - ~(uint32_t)a % size);
}

static inline Fix fix_and(Fix a, Fix b) { return a & b; }
static inline Fix fix_or(Fix a, Fix b) { return a | b; }
static inline Fix fix_xor(Fix a, Fix b) { return a ^ b; }

static inline Fix bits_left(Fix a, int count) { return count < 32 ? (Fix)((uint32_t)a << count) : 0; }
static inline Fix bits_right(Fix a, int count) { return count < 32 ? (Fix)((uint32_t)a >> count) : 0; }

/* A negative count turns a shift round. [numbers/shift_operators] */
static inline Fix fix_shl(Fix a, Fix b) { return b < 0 ? bits_right(a, -(b >> 16)) : bits_left(a, b >> 16); }
static inline Fix fix_lshr(Fix a, Fix b) { return b < 0 ? bits_left(a, -(b >> 16)) : bits_right(a, b >> 16); }
static inline Fix fix_shr(Fix a, Fix b) {
  return b < 0 ? bits_left(a, -(b >> 16)) : a >> (b >> 16 < 31 ? b >> 16 : 31);
}

static inline Fix bits_round(Fix a, int count) {
  return (Fix)((uint32_t)a << (count & 31) | (uint32_t)a >> (-count & 31));
}
static inline Fix fix_rotl(Fix a, Fix b) { return bits_round(a, b >> 16); }
static inline Fix fix_rotr(Fix a, Fix b) { return bits_round(a, -(b >> 16)); }

#undef LUA_NUMBER_DOUBLE
#undef LUA_IEEE754TRICK
#undef LUA_MSASMTRICK
#undef LUA_NANTRICK

#undef luai_numadd
#undef luai_numsub
#undef luai_nummul
#undef luai_numdiv
#undef luai_numunm
#define luai_numadd(L, a, b) fix_add(a, b)
#define luai_numsub(L, a, b) fix_sub(a, b)
#define luai_nummul(L, a, b) fix_mul(a, b)
#define luai_numdiv(L, a, b) fix_div(a, b)
#define luai_nummod(L, a, b) fix_mod(a, b)
#define luai_numpow(L, a, b) bonk8_power(a, b)
#define luai_numunm(L, a) fix_sub(0, a)

#undef lua_number2str
#define lua_number2str(text, n) bonk8_number_to_text(n, text)
#define lua_strx2number
#define lua_number2int(i, n) ((i) = (n) >> 16)
#define lua_number2integer lua_number2int
#define lua_number2unsigned lua_number2int
#define lua_unsigned2number fix_from_int
/* The raw bits, which gives PICO-8's order in pairs(). [tables/pairs_numeric_order] */
#define luai_hashnum(i, n) ((i) = (n))

/* mlua passes doubles to these two. bridge.c defines them in terms of the renamed ones. */
#define lua_pushnumber push_fix
#define lua_tonumberx to_fix

/* Slots in one coroutine's stack: more than fit in PICO-8's memory. mlua knows the stock pseudo-indices. */
#undef LUAI_MAXSTACK
#undef LUAI_FIRSTPSEUDOIDX
#define LUAI_MAXSTACK 250000
#define LUAI_FIRSTPSEUDOIDX (-1001000)

#endif
