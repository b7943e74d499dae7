/* The heap as bytes, which save.c writes and load.c reads. docs/formats.md describes them. Every later release must
   read what this one wrote, so none of these numbers may change. */

/* A value starts with one of these, or with FIRST_OBJECT plus the object's place in the snapshot. */
enum { SAVED_NIL, SAVED_FALSE, SAVED_TRUE, SAVED_WHOLE, SAVED_FRACTION, SAVED_NATIVE, SAVED_DEAD_KEY, FIRST_OBJECT };

/* The objects after the short strings. */
enum { KIND_LONG_STRING, KIND_TABLE, KIND_FUNCTION, KIND_NATIVE_CLOSURE, KIND_UPVALUE, KIND_THREAD };

enum { THREAD_IS_READY, THREAD_HAS_YIELDED, THREAD_HAS_FAILED };

enum { FRAME_IS_TAIL_CALL = 1, FRAME_NEGATES = 2, FRAME_HAS_PROGRESS = 4 };

/* A built-in function. A snapshot names it by its place in a list of these. */
typedef struct Native {
  lua_CFunction function;
  uint32_t upvalues;
} Native;

/* A list that grows. */
#define LIST_OF(type) struct { type *items; uint32_t count, room; }
#define append(list, item) { \
    if (unlikely((list).count == (list).room)) \
      (list).items = must_reallocate((list).items, ((list).room = 2 * (list).room + 256) * sizeof *(list).items); \
    (list).items[(list).count++] = (item); \
  }

/* Runs `visit` on each place in a function that holds a string, and on a `TString *` for each constant that is one. */
#define FOR_EACH_STRING(p, visit) { \
    for (int n = 0; n < (p)->sizek; n++) if (ttisstring(&(p)->k[n])) visit((TString **)&val_(&(p)->k[n]).gc); \
    for (int n = 0; n < (p)->sizelocvars; n++) visit(&(p)->locvars[n].varname); \
    for (int n = 0; n < (p)->sizeupvalues; n++) visit(&(p)->upvalues[n].name); \
  }
