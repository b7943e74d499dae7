/* Comes before all of the VM's C, and stands in for what WebAssembly in a page lacks. */

#include <stdio.h>
#include <stdlib.h>

/* From src/allocator.rs. wasi-libc's own would claim pages that Rust's allocator has already taken. */
void *bonk8_realloc(void *block, size_t size);
void bonk8_free(void *block);
#define realloc bonk8_realloc
#define free bonk8_free

/* Nothing loads Lua from a file or writes to one, but naming these would link the start-up code of a file system. */
#define fopen(...) NULL
#define freopen(...) NULL
#undef stdin
#undef stderr
#define stdin NULL
#define stderr NULL

/* There is no setjmp, so Lua's jumps become the page's exceptions. */
#define FROM_PAGE(name) __attribute__((import_module("page"), import_name(#name)))
typedef void Attempt(void *thread, void *data);

/* Calls `attempt` through the module's table, and returns early if that gives up. */
FROM_PAGE(attempt) void page_attempt(Attempt *attempt, void *thread, void *data, char *frame);
FROM_PAGE(giveUp) _Noreturn void page_give_up(void);

/* An exception leaves the stack pointer wherever it was. This has a frame, and so puts it back as it returns. */
static __attribute__((noinline)) void attempt_with_frame(Attempt *attempt, void *thread, void *data) {
  char frame;
  page_attempt(attempt, thread, data, &frame);
}

#define luai_jmpbuf char
#define LUAI_THROW(L, jump) page_give_up()
#define LUAI_TRY(L, jump, action) attempt_with_frame((Attempt *)f, L, ud)
