/* Makes a heap from a snapshot, which may come from a stranger. Nothing here raises an error or collects: once a check
   has failed, every read gives 0, and what has been made is fit only to be closed. */

/* More than any heap that can have been saved. */
#define MOST_LOADED (3 * (int64_t)HEAP_LIMIT)

typedef struct Loader {
  lua_State *L;
  const uint8_t *at, *end;
  int failed;
  int64_t steps;
  const Native *natives;
  uint32_t native_count;
  LIST_OF(GCObject *) objects;
  LIST_OF(Proto *) functions;
  /* For each node of a table, whether another links to it. */
  LIST_OF(uint8_t) is_linked;
} Loader;

static out_of_line int refuse(Loader *in) {
  in->at = in->end;
  in->failed = 1;
  return 0;
}

static in_line int refuse_unless(Loader *in, int holds) { return likely(holds) || refuse(in); }
#define require(in, condition) refuse_unless(in, !!(condition))

static out_of_line uint32_t take_long(Loader *in) {
  uint32_t number = 0;
  for (int shift = 0; shift < 32 && in->at < in->end; shift += 7) {
    number |= (uint32_t)(*in->at & 0x7f) << shift;
    if (*in->at++ < 0x80) return number;
  }
  return refuse(in);
}

static inline uint32_t take(Loader *in) {
  if (likely(in->end - in->at >= 2)) {
    uint32_t low = in->at[0], high = in->at[1];
    if (low < 0x80) return in->at++, low;
    if (high < 0x80) return in->at += 2, (low & 0x7f) | high << 7;
  }
  return take_long(in);
}

static inline uint32_t take_up_to(Loader *in, uint32_t most) {
  uint32_t number = take(in);
  return require(in, number <= most) ? number : 0;
}

/* Whether so much more may be allocated. */
static int admit(Loader *in, int64_t bytes) {
  return require(in, !in->failed && vm_of(in->L)->shared.heap_bytes + bytes <= MOST_LOADED);
}

/* A count of things that each take at least a byte here, and `size` in the heap. */
static uint32_t take_count(Loader *in, int size) {
  uint32_t count = take(in);
  return require(in, count <= (size_t)(in->end - in->at)) && admit(in, (int64_t)count * size) ? count : 0;
}

static const char *take_text(Loader *in, uint32_t *length) {
  *length = take_count(in, 1);
  in->at += *length;
  return (const char *)in->at - *length;
}

static const Native *take_native(Loader *in) {
  uint32_t place = take(in);
  return require(in, place < in->native_count && in->natives[place].function) ? &in->natives[place] : NULL;
}

/* An object with this tag, or NULL. */
static void *take_object(Loader *in, int tag) {
  uint32_t code = take(in), place = code - FIRST_OBJECT;
  if (code == SAVED_NIL) return NULL;
  return require(in, place < in->objects.count && gch(in->objects.items[place])->tt == tag) ? in->objects.items[place] : NULL;
}

/* Any value, or a dead key. */
static inline void take_key(Loader *in, TValue *value) {
  uint32_t code = take(in), place = code - FIRST_OBJECT;
  const Native *native;
  setnilvalue(value);
  switch (code) {
    case SAVED_NIL: break;
    case SAVED_FALSE: case SAVED_TRUE: setbvalue(value, code == SAVED_TRUE); break;
    case SAVED_WHOLE: setnvalue(value, take(in) << 16); break;
    case SAVED_FRACTION: setnvalue(value, take(in)); break;
    case SAVED_DEAD_KEY: set_half_word(value, take(in), LUA_TDEADKEY); break;
    case SAVED_NATIVE:
      if ((native = take_native(in)) && require(in, !native->upvalues)) setfvalue(value, native->function);
      break;
    default:
      if (require(in, place < in->objects.count && gch(in->objects.items[place])->tt != LUA_TUPVAL))
        setgcovalue(in->L, value, in->objects.items[place]);
  }
}

static inline void take_value(Loader *in, TValue *value) {
  take_key(in, value);
  require(in, !ttisdeadkey(value));
}

/* Lua's searches end only if the nodes form chains that neither join nor loop. */
static int has_sound_chains(const Table *t, const uint8_t *is_linked) {
  int reached = 0;
  for (int head = 0; head < sizenode(t); head++) {
    if (is_linked[head] && ttisnil(gkey(gnode(t, head)))) return 0;
    for (const Node *node = gnode(t, head); node && !is_linked[head]; node = gnext(node)) reached++;
  }
  return reached == sizenode(t);
}

static void take_table(Loader *in, Table *t) {
  t->metatable = take_object(in, LUA_TTABLE);
  invalidateTMcache(t);
  t->sizearray = take_count(in, counted_size(t->array));
  t->array = luaM_newvector(in->L, t->sizearray, TValue);
  for (int n = 0; n < t->sizearray; n++) take_value(in, &t->array[n]);

  uint32_t bits = take_up_to(in, 24), count = 1u << bits >> 1;
  if (!count || !require(in, count <= (size_t)(in->end - in->at)) || !admit(in, (int64_t)count * counted_size(t->node))) return;
  t->node = luaM_newvector(in->L, count, Node);
  t->lsizenode = bits - 1;
  t->lastfree = gnode(t, take_up_to(in, count));
  if (in->is_linked.room < count) in->is_linked.items = must_reallocate(in->is_linked.items, in->is_linked.room = count);
  uint8_t *is_linked = memset(in->is_linked.items, 0, count);
  for (Node *node = t->node; node < t->node + count; node++) {
    take_key(in, gkey(node));
    setnilvalue(gval(node));
    gnext(node) = NULL;
    if (ttisnil(gkey(node))) continue;
    take_value(in, gval(node));
    require(in, !ttisdeadkey(gkey(node)) || ttisnil(gval(node)));
    uint32_t next = take_up_to(in, count);
    if (next && require(in, !is_linked[next - 1]++)) gnext(node) = gnode(t, next - 1);
  }
  require(in, has_sound_chains(t, is_linked));
}

/* A place in the stack, up to `last`. */
#define take_slot(in, thread, last) ((thread)->stack + take_up_to(in, (uint32_t)((last) - (thread)->stack)))

static void take_frame(Loader *in, lua_State *thread, StkId last) {
  int is_dead = thread->status == LUA_ERRRUN;
  CallInfo *caller = thread->ci, *ci = thread->ci = luaE_extendCI(thread);
  ci->func = take_slot(in, thread, last - 1);
  ci->top = take_slot(in, thread, last);
  ci->nresults = (short)take_up_to(in, MAXARG_C) + LUA_MULTRET;
  uint32_t flags = take(in);
  ci->callstatus = (flags & FRAME_IS_TAIL_CALL ? CIST_TAIL : 0) | (flags & FRAME_NEGATES ? CIST_NEGATES : 0);
  ci->extra = savestack(thread, ci->func);
  if (!require(in, ttisfunction(ci->func) && ci->func > caller->func && ci->func < thread->top && ci->func < ci->top)) return;
  if (ttisLclosure(ci->func)) {
    const Proto *p = ci_func(ci)->p;
    ci->callstatus |= CIST_LUA;
    ci->u.l.base = take_slot(in, thread, last);
    ci->u.l.savedpc = p->code + take_up_to(in, p->sizecode);
    ptrdiff_t below = ci->u.l.base - (ci->func + 1);
    require(in, ci->u.l.savedpc > p->code && (p->is_vararg ? below >= p->numparams : below == 0));
    require(in, is_dead || ci->top - ci->u.l.base == p->maxstacksize);
    if (isLua(caller) && GET_OPCODE(instruction_of(caller)) == OP_CALL) ci->callstatus |= CIST_REENTRY;
  } else if (flags & FRAME_HAS_PROGRESS) {
    ci->callstatus |= CIST_HAS_PROGRESS;
    ci->u.progress.journal_start = take(in);
    ci->u.progress.arguments = take_up_to(in, (uint32_t)(ci->top - (ci->func + 1)));
    ci->u.progress.stage = (unsigned char)take_up_to(in, UCHAR_MAX);
    require(in, is_dead || ci->top - (ci->func + 1) - ci->u.progress.arguments >= MOST_NESTED_RESULTS);
  }
  if (!in->failed) require(in, is_dead || is_called_by(ci, caller));
}

/* They come from the top of the stack down, as Lua lists them. */
static void take_open_upvalues(Loader *in, lua_State *thread, StkId above) {
  UpVal *ring = &G(thread)->uvhead;
  CallInfo *ci = thread->ci;
  GCObject **link = &thread->openupval;
  for (uint32_t count = take_count(in, 0); count > 0; count--) {
    UpVal *upvalue = take_object(in, LUA_TUPVAL);
    StkId slot = take_slot(in, thread, above);
    while (ci->previous && slot <= ci->func) above = ci->func, ci = ci->previous;
    if (!require(in, !in->failed && upvalue && upvalue->v == &upvalue->u.value && slot < above && slot < ci->top)) return;
    if (!require(in, isLua(ci) && slot >= ci->u.l.base && is_captured(ci, (int)(slot - ci->u.l.base), &in->steps))) return;
    upvalue->v = above = slot;
    upvalue->u.l.prev = ring;
    upvalue->u.l.next = ring->u.l.next;
    ring->u.l.next = ring->u.l.next->u.l.prev = upvalue;
    *link = obj2gco(upvalue);
    link = &upvalue->next;
  }
}

static void take_thread(Loader *in, lua_State *thread) {
  static const lu_byte statuses[] = {LUA_OK, LUA_YIELD, LUA_ERRRUN};
  thread->status = statuses[take_up_to(in, THREAD_HAS_FAILED)];
  thread->held.waits = (unsigned char)take_up_to(in, thread->status == LUA_OK ? IN_COROUTINE : NOT_WAITING);
  thread->held.calls = (unsigned short)take_up_to(in, LUAI_MAXCCALLS);
  thread->held.unyieldable = (unsigned short)take_up_to(in, LUAI_MAXCCALLS);

  int is_dead = thread->status == LUA_ERRRUN, size = take_up_to(in, is_dead ? ERRORSTACKSIZE : LUAI_MAXSTACK);
  if (!require(in, size > 1 + LUA_MINSTACK + EXTRA_STACK) || !admit(in, (int64_t)size * counted_size(thread->stack))) return;
  luaD_reallocstack(thread, size);
  for (uint32_t used = take_up_to(in, size), n = 0; n < used && !in->failed; n++) take_value(in, &thread->stack[n]);
  StkId last = is_dead ? thread->stack + size : thread->stack_last;
  thread->top = take_slot(in, thread, last);
  thread->base_ci.top = take_slot(in, thread, last);
  require(in, thread->top > thread->stack && (is_dead || thread->base_ci.top > thread->stack + LUA_MINSTACK));

  uint32_t frames = take_count(in, counted_size(thread->ci)), spare = take(in);
  for (; frames > 0 && !in->failed; frames--) take_frame(in, thread, last);
  if (!admit(in, (int64_t)spare * counted_size(thread->ci)) || !require(in, is_dead || has_stopped_soundly(thread))) return;
  CallInfo *running = thread->ci;
  for (; spare > 0; spare--) thread->ci = luaE_extendCI(thread);
  thread->ci = running;
  take_open_upvalues(in, thread, last);
}

static void take_body(Loader *in, GCObject *object) {
  switch (gch(object)->tt) {
    case LUA_TTABLE: take_table(in, &object->h); break;
    case LUA_TLCL:
      for (int n = 0; n < object->cl.l.nupvalues; n++) require(in, object->cl.l.upvals[n] = take_object(in, LUA_TUPVAL));
      break;
    case LUA_TCCL:
      require(in, take(in) == object->cl.c.nupvalues);
      for (int n = 0; n < object->cl.c.nupvalues; n++) take_value(in, &object->cl.c.upvalue[n]);
      break;
    case LUA_TUPVAL: {
      TValue value;
      take_value(in, &value);
      if (object->uv.v == &object->uv.u.value) object->uv.u.value = value;
      break;
    }
    case LUA_TTHREAD: take_thread(in, &object->th); break;
  }
}

/* An upvalue is in no list until it is known whether it is open. */
static GCObject *take_head(Loader *in) {
  lua_State *L = in->L;
  switch (take(in)) {
    case KIND_LONG_STRING: {
      uint32_t length;
      const char *text = take_text(in, &length);
      return length > LUAI_MAXSHORTLEN ? obj2gco(luaS_newlstr(L, text, length)) : NULL;
    }
    case KIND_TABLE: return obj2gco(luaH_new(L));
    case KIND_FUNCTION: {
      Proto *p = in->functions.items[take_up_to(in, in->functions.count - 1)];
      Closure *closure = luaF_newLclosure(L, p->sizeupvalues);
      closure->l.p = p;
      return obj2gco(closure);
    }
    case KIND_NATIVE_CLOSURE: {
      const Native *native = take_native(in);
      if (!native || !native->upvalues) return NULL;
      Closure *closure = luaF_newCclosure(L, native->upvalues);
      closure->c.f = native->function;
      return obj2gco(closure);
    }
    case KIND_UPVALUE: {
      GCObject *no_list = NULL, *object = luaC_newobj(L, LUA_TUPVAL, sizeof(UpVal), &no_list, 0);
      setnilvalue(object->uv.v = &object->uv.u.value);
      return object;
    }
    case KIND_THREAD: return obj2gco(new_thread(L));
    default: return NULL;
  }
}

/* Takes a string out of a table of them. */
static GCObject *withdraw(const stringtable *table, unsigned hash, const char *text, size_t length) {
  for (GCObject **link = &table->hash[lmod(hash, table->size)], *string; (string = *link); link = &gch(string)->next) {
    if (string->ts.tsv.hash != hash || string->ts.tsv.len != length || memcmp(getstr(&string->ts), text, length)) continue;
    *link = gch(string)->next;
    return string;
  }
  return NULL;
}

/* Each chain gets its old order, on which the host work of a search depends. The strings that a new Lua has already are
   used again, as it points to them. */
static void take_short_strings(Loader *in) {
  lua_State *L = in->L;
  stringtable *table = &G(L)->strt, own = *table;
  uint32_t size = 1u << take_up_to(in, 22), count = take_count(in, 32), last_bucket = size;
  *table = (stringtable){memset(luaM_newvector(L, size, GCObject *), 0, size * sizeof(GCObject *)), 0, size};
  for (GCObject **link = NULL; count > 0 && admit(in, 0); count--) {
    uint32_t length;
    const char *text = take_text(in, &length);
    if (!require(in, length <= LUAI_MAXSHORTLEN)) break;
    unsigned hash = luaS_hash(text, length, G(L)->seed), bucket = lmod(hash, size);
    GCObject *no_list = NULL, *string = withdraw(&own, hash, text, length);
    if (!string) string = obj2gco(createstrobj(L, text, length, LUA_TSHRSTR, hash, &no_list));
    if (bucket != last_bucket) link = &table->hash[last_bucket = bucket];
    gch(string)->next = *link;
    *link = string;
    link = &gch(string)->next;
    table->nuse++;
    gch(string)->serial = take(in);
    if (take(in)) luaS_fix(&string->ts);
    append(in->objects, string);
  }
  for (int bucket = 0; bucket < own.size; bucket++) {
    for (GCObject *string; (string = own.hash[bucket]); table->nuse++) {
      own.hash[bucket] = gch(string)->next;
      gch(string)->next = table->hash[lmod(string->ts.tsv.hash, size)];
      table->hash[lmod(string->ts.tsv.hash, size)] = string;
    }
  }
  luaM_freearray(L, own.hash, own.size);
}

static TString *same_short_string(Loader *in, const TString *other) {
  const stringtable *table = &G(in->L)->strt;
  GCObject *string = table->hash[lmod(other->tsv.hash, table->size)];
  for (; string && --in->steps > 0; string = gch(string)->next)
    if (string->ts.tsv.len == other->tsv.len && !memcmp(getstr(&string->ts), getstr(other), other->tsv.len))
      return &string->ts;
  refuse(in);
  return G(in->L)->memerrmsg;
}

/* Copies a function that another Lua has compiled. Its strings are still the other's. */
static Proto *copy_function(Loader *in, const Proto *from) {
#define COPY(vector, count, type) \
  p->vector = luaM_newvector(in->L, p->count = from->count, type); \
  if (p->count) memcpy(p->vector, from->vector, p->count * sizeof(type))
  Proto *p = luaF_newproto(in->L);
  append(in->functions, p);
  COPY(code, sizecode, Instruction);
  COPY(lineinfo, sizelineinfo, int);
  COPY(k, sizek, TValue);
  COPY(locvars, sizelocvars, LocVar);
  COPY(upvalues, sizeupvalues, Upvaldesc);
  COPY(p, sizep, Proto *);
  p->source = same_short_string(in, from->source);
  p->linedefined = from->linedefined;
  p->lastlinedefined = from->lastlinedefined;
  p->first_instruction = from->first_instruction;
  p->numparams = from->numparams;
  p->is_vararg = from->is_vararg;
  p->maxstacksize = from->maxstacksize;
  for (int child = 0; child < p->sizep; child++) p->p[child] = copy_function(in, from->p[child]);
  return p;
}

static void take_function(Loader *in, Proto *p) {
#define MAKE_OURS(place) { \
    TString **string = (place); \
    *string = (*string)->tsv.tt == LUA_TLNGSTR ? take_object(in, LUA_TLNGSTR) : same_short_string(in, *string); \
    require(in, *string); \
  }
  FOR_EACH_STRING(p, MAKE_OURS)
  p->cache = take_object(in, LUA_TLCL);
  require(in, !p->cache || p->cache->l.p == p);
}

/* Fills a new Lua from a snapshot, with the code that `compiled` has. Tells whether the snapshot was sound. */
int bonk8_load(lua_State *L, lua_State *compiled, const Native *natives, uint32_t native_count, const uint8_t *bytes,
               size_t length) {
  Vm *vm = vm_of(L);
  Loader loader = {
    .L = L, .at = bytes, .end = bytes + length, .steps = 200000000, .natives = natives, .native_count = native_count,
  };
  Loader *in = &loader;
  int64_t heap_bytes = take_up_to(in, MOST_LOADED);
  vm->collect_above = take_up_to(in, 2 * HEAP_LIMIT);
  vm->serials = take(in);
  luaZ_openspace(L, &G(L)->buff, take_up_to(in, STRING_LIMIT));
  uint32_t function_count = take(in);
  take_short_strings(in);
  vm->chunk = copy_function(in, vm_of(compiled)->chunk);
  vm->probed_count = vm_of(compiled)->probed_count;
  require(in, function_count == in->functions.count);

  uint32_t first = in->objects.count;
  append(in->objects, obj2gco(L));
  for (uint32_t count = take_count(in, 32); count > 0 && admit(in, 0); count--) {
    GCObject *object = take_head(in);
    if (!require(in, object)) break;
    gch(object)->serial = take(in);
    append(in->objects, object);
  }

  Table *registry = take_object(in, LUA_TTABLE);
  if (require(in, registry)) sethvalue(L, &G(L)->l_registry, registry);
  for (uint32_t count = take_count(in, sizeof(TValue)); count > 0; count--) {
    TValue entry;
    take_value(in, &entry);
    add_to_journal(vm, &entry);
  }
  for (uint32_t n = 0; n < in->functions.count && !in->failed; n++) take_function(in, in->functions.items[n]);
  for (uint32_t n = first; n < in->objects.count && !in->failed; n++) take_body(in, in->objects.items[n]);
  require(in, in->at == in->end);

  for (uint32_t n = first; n < in->objects.count; n++) {
    GCObject *object = in->objects.items[n];
    if (gch(object)->tt != LUA_TUPVAL || object->uv.v != &object->uv.u.value) continue;
    gch(object)->next = G(L)->allgc;
    G(L)->allgc = object;
  }
  vm->unseen_bytes += heap_bytes - vm->shared.heap_bytes;
  vm->shared.heap_bytes = heap_bytes;
  free(in->objects.items);
  free(in->functions.items);
  free(in->is_linked.items);
  return !in->failed;
}
