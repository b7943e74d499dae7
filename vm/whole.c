/* All of PICO-8's Lua as one unit, so that the compiler can inline across it. Of Lua's libraries, none is here. */

#define LUA_CORE
#define ltable_c
#ifndef _WIN32
#define LUA_USE_ULONGJMP
#endif

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Strings compare by their bytes, whatever locale a window library sets. [strings/ordering] */
#define strcoll strcmp

/* Hash every character: long keys that differ in a few, such as boards of a puzzle, are common. */
#define LUAI_HASHLIMIT 30

/* With no doubles anywhere, the structures of all 32-bit machines are alike. */
#define LUAI_USER_ALIGNMENT_T void *

#include "luaconf.h"
#undef LUA_NUMBER
#undef LUAI_UACNUMBER
#define LUA_NUMBER int
#define LUAI_UACNUMBER int
#undef LUAI_FUNC
#undef LUAI_DDEC
#undef LUAI_DDEF
#define LUAI_FUNC static
#define LUAI_DDEC static
#define LUAI_DDEF static

#include "lua.h"
#include "operators.h"
#include "suspension.h"

#include "lgc.h"
#include "lopcodes.h"
#include "lstate.h"
#include "instructions.h"
#include "shared.h"
#include "heap.h"

/* Values are copied as whole words, and reading a word just after writing half of it stalls the processor. */
#define set_half_word(obj, x, tag) { TValue *io = (obj); val_(io).p = (void *)(uintptr_t)(uint32_t)(x); settt_(io, tag); }
#undef setnvalue
#undef setbvalue
#define setnvalue(obj, x) set_half_word(obj, x, LUA_TNUMBER)
#define setbvalue(obj, x) set_half_word(obj, x, LUA_TBOOLEAN)

/* Bytecode is neither read nor written. */
#include "lundump.h"
#define luaU_undump(L, ...) (luaG_runerror(L, "bytecode is not loaded"), NULL)
#define luaU_dump(...) 1

/* Round what runs seldom. Every exported page holds the web player, so there it is built for size. */
#ifdef __wasm__
#define SELDOM _Pragma("clang attribute push(__attribute__((minsize)), apply_to = function)")
#define END_SELDOM _Pragma("clang attribute pop")
#else
#define SELDOM
#define END_SELDOM
#endif

SELDOM
#include "lapi.c"
#include "lcode.c"
#include "lctype.c"
#include "ldebug.c"
#include "llex.c"
#include "lobject.c"
#include "lopcodes.c"
#include "lparser.c"
#include "lstate.c"
#include "lzio.c"
#include "lauxlib.c"
#include "compound.c"
END_SELDOM

#include "ldo.c"
#include "lfunc.c"
#include "lgc.c"
#include "lstring.c"
#include "ltable.c"
#include "ltm.c"
#include "lvm.c"

#include "heap.c"
#include "collector.c"
#include "decode.c"
#include "access.c"
#include "join.c"
#include "coverage.c"
#include "execute.c"
#include "threads.c"
#include "bridge.c"

SELDOM
#include "inspect.c"
#include "snapshot.h"
#include "save.c"
#include "frames.c"
#include "load.c"
#include "debug.c"
#include "queries.c"
END_SELDOM

#define BY_WIDTH(wide, narrow) (sizeof(void *) == 8 ? wide : narrow)
#define SIZE(type, in_rust, wide, narrow) _Static_assert(sizeof(type) == BY_WIDTH(wide, narrow), #type)
#define FIELD(type, field, in_rust, field_in_rust, wide, narrow) \
  _Static_assert(offsetof(type, field) == BY_WIDTH(wide, narrow), #type "." #field)
#include "layout.h"
