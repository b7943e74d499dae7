/* Takes the place of Lua's lmem.c, and of the hooks by which Lua would collect bit by bit. See heap.c and collector.c. */

/* A cart can see the size of the heap, and when it is collected. So each thing counts for a size that is fixed here,
   whatever it takes on this machine. Replays depend on these numbers. */
#define counted_size(pointer) _Generic((pointer), \
    TValue *: 16, Node *: 40, Table *: 64, CallInfo *: 80, UpVal *: 40, Proto *: 128, struct LX *: 208, \
    LocVar *: 16, Upvaldesc *: 16, Proto **: 8, GCObject **: 8, default: sizeof *(pointer))

static inline void *new_object(lua_State *L, int tag, size_t size);
static inline void free_object(lua_State *L, GCObject *object, size_t size);
static inline void *resize_vector(lua_State *L, void *vector, size_t old, size_t count, size_t size, size_t counted);
static int grown(lua_State *L, int count, int limit, const char *what);

#undef luaM_reallocvector
#undef luaM_growvector
#undef luaM_newvector
#undef luaM_freearray
#undef luaM_freemem
#undef luaM_new
#undef luaM_free
#define resized(L, vector, old, count) resize_vector(L, vector, old, count, sizeof *(vector), counted_size(vector))
#define luaM_reallocvector(L, vector, old, count, type) ((vector) = resized(L, vector, old, count))
#define luaM_growvector(L, vector, used, count, type, limit, what) \
  if ((used) + 1 > (count)) { \
    int more = grown(L, count, limit, what); \
    (vector) = resized(L, vector, count, more); \
    (count) = more; \
  }
#define luaM_newvector(L, count, type) ((type *)resized(L, (type *)NULL, 0, count))
#define luaM_freearray(L, vector, count) resized(L, vector, count, 0)
#define luaM_freemem free_object
#define luaM_new(L, type) luaM_newvector(L, 1, type)
#define luaM_free(L, pointer) luaM_freearray(L, pointer, 1)

#undef luaC_checkGC
#undef luaC_barrierback
#define luaC_checkGC(L)
#define luaC_barrierback(L, table, value)

static void admit_string(lua_State *L, size_t length);

/* A dead key keeps its object's serial, since the address may be given to another. */
#define bury_key(key) set_half_word(key, gch(gcvalue(key))->serial, LUA_TDEADKEY)
#define buried_serial(key) ((unsigned)num_(key))

#define AWAITEDBIT 7
static int await_key(global_State *g, Node *entry);
static void release_values(global_State *g, GCObject *key);
static int mark_released(global_State *g);
static void mark_other_roots(global_State *g);
