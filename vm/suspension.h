/* What lua.patch adds to a thread and to a frame, so that a cart can be suspended with no native frame left.
   threads.c does that. */

/* What a waiting thread does first when it goes on. Snapshots hold these numbers. */
typedef enum Waits {
  NOT_WAITING,
  /* In a Lua function, whose savedpc is one past the instruction that comes next, so that a traceback finds it. */
  BEFORE_INSTRUCTION,
  /* In a Lua function, before a call that has been paid for. Its savedpc is one past that call. */
  BEFORE_PAID_CALL,
  IN_BUILTIN,
  /* In coresume, whose coroutine waits too. */
  IN_COROUTINE,
  /* Only until no built-in function has a native frame, so this wait is over within the step. */
  BEFORE_COLLECTING,
} Waits;

typedef struct Suspension {
  /* nCcalls with no native call of this thread's own under way. */
  unsigned short floor;
  /* Native calls that were under way, and those of them that a yield may not cross. */
  unsigned short calls, unyieldable;
  unsigned char waits;
} Suspension;

/* How far a built-in function has got, once it has had to stop. src/lua/rerun.rs explains. */
typedef struct Progress {
  uint32_t journal_start, arguments;
  unsigned char stage;
} Progress;

/* What a built-in function returns in place of a count of results. src/lua/call.rs has the same list. */
enum { FAILS = -1, PASSES_ERROR = -2, SUSPENDS = -3, YIELDS = -4, RESUMES = -5, COLLECTS = -6, RERUNS = -7 };

/* Bits of callstatus that only Lua's own hooks and continuations would use. */
#define CIST_HAS_PROGRESS CIST_YIELDED
/* `a<=b` is being answered by `not (b<a)`. */
#define CIST_NEGATES CIST_HOOKYIELD
