/* Writes the heap as a snapshot. It holds all that can be reached, if only through a weak table or a function's cache,
   and every short string, as one that is garbage can still be found again. Of other garbage, only its size matters. */

typedef struct Bytes {
  uint8_t *start, *at, *end;
} Bytes;

/* Several for each built-in function. */
#define NATIVE_SLOTS 1024

typedef struct Saver {
  /* What is needed to make each object, and then what each holds. */
  Bytes heads, bodies;
  LIST_OF(GCObject *) objects;
  const Native *natives;
  uint32_t native_count;
  /* A hash table of their places, counted from 1. */
  uint16_t native_slots[NATIVE_SLOTS];
} Saver;

static out_of_line void make_room(Bytes *out, size_t more) {
  size_t used = out->at - out->start, room = 2 * used + more + (32 << 10);
  out->start = must_reallocate(out->start, room);
  out->at = out->start + used;
  out->end = out->start + room;
}

/* Seven bits to a byte, the low ones first. */
static inline void put(Bytes *out, uint32_t number) {
  if (unlikely(out->end - out->at < 5)) make_room(out, 5);
  uint8_t *at = out->at;
  for (; number >= 0x80; number >>= 7) *at++ = (uint8_t)(number | 0x80);
  *at = (uint8_t)number;
  out->at = at + 1;
}

static inline void put_bytes(Bytes *out, const void *bytes, size_t length) {
  if (unlikely((size_t)(out->end - out->at) <= length)) make_room(out, length);
  memcpy(out->at, bytes, length);
  out->at += length;
}

static void put_text(Bytes *out, const TString *string) {
  put(out, (uint32_t)string->tsv.len);
  put_bytes(out, getstr(string), string->tsv.len);
}

/* The slot of `native_slots` that has a function, or else the empty one where it would be. */
static inline uint16_t *native_slot(Saver *saver, lua_CFunction function) {
  uint32_t slot = (uint32_t)(uintptr_t)function * 0x9e3779b9u / (0x100000000u / NATIVE_SLOTS);
  for (;; slot = (slot + 1) % NATIVE_SLOTS) {
    uint16_t *entry = &saver->native_slots[slot];
    if (!*entry || saver->natives[*entry - 1].function == function) return entry;
  }
}

/* One that is not in the list gets a place past its end, which no loader takes. */
static inline uint32_t native_place(Saver *saver, lua_CFunction function) {
  uint16_t entry = *native_slot(saver, function);
  return entry ? entry - 1u : saver->native_count;
}

static void enlist(Saver *saver, GCObject *object) {
  gch(object)->id = saver->objects.count;
  append(saver->objects, object);
}

static out_of_line void put_head(Saver *saver, GCObject *object) {
  Bytes *out = &saver->heads;
  enlist(saver, object);
  switch (gch(object)->tt) {
    case LUA_TLNGSTR: put(out, KIND_LONG_STRING); put_text(out, &object->ts); break;
    case LUA_TTABLE: put(out, KIND_TABLE); break;
    case LUA_TLCL: put(out, KIND_FUNCTION); put(out, object->cl.l.p->id); break;
    case LUA_TCCL: put(out, KIND_NATIVE_CLOSURE); put(out, native_place(saver, object->cl.c.f)); break;
    case LUA_TUPVAL: put(out, KIND_UPVALUE); break;
    default: put(out, KIND_THREAD);
  }
  put(out, gch(object)->serial);
}

/* An `id` may be left from any earlier use, so it counts only if the list agrees. */
static inline void put_object(Saver *saver, void *any) {
  GCObject *object = any;
  if (object && (gch(object)->id >= saver->objects.count || saver->objects.items[gch(object)->id] != object))
    put_head(saver, object);
  put(&saver->bodies, object ? FIRST_OBJECT + gch(object)->id : SAVED_NIL);
}

static inline void put_value(Saver *saver, const TValue *value) {
  Bytes *out = &saver->bodies;
  if (iscollectable(value)) {
    put_object(saver, gcvalue(value));
  } else if (ttisnumber(value)) {
    uint32_t bits = (uint32_t)nvalue(value);
    put(out, bits & 0xffff ? SAVED_FRACTION : SAVED_WHOLE);
    put(out, bits & 0xffff ? bits : bits >> 16);
  } else if (ttislcf(value)) {
    put(out, SAVED_NATIVE);
    put(out, native_place(saver, fvalue(value)));
  } else if (ttisdeadkey(value)) {
    put(out, SAVED_DEAD_KEY);
    put(out, buried_serial(value));
  } else {
    put(out, !ttisboolean(value) ? SAVED_NIL : bvalue(value) ? SAVED_TRUE : SAVED_FALSE);
  }
}

static void put_values(Saver *saver, const TValue *values, uint32_t count) {
  put(&saver->bodies, count);
  for (uint32_t n = 0; n < count; n++) put_value(saver, &values[n]);
}

static void put_table(Saver *saver, Table *t) {
  Bytes *out = &saver->bodies;
  put_object(saver, t->metatable);
  put_values(saver, t->array, t->sizearray);
  put(out, isdummy(t->node) ? 0 : 1 + t->lsizenode);
  if (isdummy(t->node)) return;
  put(out, (uint32_t)(t->lastfree - t->node));
  for (Node *node = t->node; node < gnodelast(t); node++) {
    put_value(saver, gkey(node));
    if (ttisnil(gkey(node))) continue;
    put_value(saver, gval(node));
    put(out, gnext(node) ? 1 + (uint32_t)(gnext(node) - t->node) : 0);
  }
}

static void put_frame(Bytes *out, const lua_State *thread, const CallInfo *ci) {
  int has_progress = !isLua(ci) && ci->callstatus & CIST_HAS_PROGRESS;
  put(out, (uint32_t)(ci->func - thread->stack));
  put(out, (uint32_t)(ci->top - thread->stack));
  put(out, ci->nresults - LUA_MULTRET);
  put(out, (ci->callstatus & CIST_TAIL ? FRAME_IS_TAIL_CALL : 0) | (ci->callstatus & CIST_NEGATES ? FRAME_NEGATES : 0) |
               (has_progress ? FRAME_HAS_PROGRESS : 0));
  if (isLua(ci)) {
    put(out, (uint32_t)(ci->u.l.base - thread->stack));
    put(out, (uint32_t)(ci->u.l.savedpc - ci_func(ci)->p->code));
  } else if (has_progress) {
    put(out, ci->u.progress.journal_start);
    put(out, ci->u.progress.arguments);
    put(out, ci->u.progress.stage);
  }
}

static void put_thread(Saver *saver, lua_State *thread) {
  Bytes *out = &saver->bodies;
  put(out, thread->status == LUA_OK ? THREAD_IS_READY : thread->status == LUA_YIELD ? THREAD_HAS_YIELDED : THREAD_HAS_FAILED);
  put(out, thread->held.waits);
  put(out, thread->held.waits ? thread->held.calls : 0);
  put(out, thread->held.waits ? thread->held.unyieldable : 0);

  /* What lies above the top may yet be marked, and so keep something alive. */
  int used = thread->stacksize;
  while (used > 0 && ttisnil(&thread->stack[used - 1])) used--;
  put(out, thread->stacksize);
  put_values(saver, thread->stack, used);
  put(out, (uint32_t)(thread->top - thread->stack));
  put(out, (uint32_t)(thread->base_ci.top - thread->stack));

  uint32_t frames = 0, spare = 0, open = 0;
  for (CallInfo *ci = thread->ci; ci->previous; ci = ci->previous) frames++;
  for (CallInfo *ci = thread->ci; ci->next; ci = ci->next) spare++;
  put(out, frames);
  put(out, spare);
  for (CallInfo *ci = &thread->base_ci; ci != thread->ci;) put_frame(out, thread, ci = ci->next);

  for (GCObject *upvalue = thread->openupval; upvalue; upvalue = gch(upvalue)->next) open++;
  put(out, open);
  for (GCObject *upvalue = thread->openupval; upvalue; upvalue = gch(upvalue)->next) {
    put_object(saver, upvalue);
    put(out, (uint32_t)(upvalue->uv.v - thread->stack));
  }
}

static void put_body(Saver *saver, GCObject *object) {
  switch (gch(object)->tt) {
    case LUA_TTABLE: put_table(saver, &object->h); break;
    case LUA_TLCL: for (int n = 0; n < object->cl.l.nupvalues; n++) put_object(saver, object->cl.l.upvals[n]); break;
    case LUA_TCCL: put_values(saver, object->cl.c.upvalue, object->cl.c.nupvalues); break;
    /* One that is open in a thread which is garbage is as good as closed. */
    case LUA_TUPVAL: put_value(saver, object->uv.v); break;
    case LUA_TTHREAD: put_thread(saver, &object->th); break;
  }
}

static uint32_t number_functions(Proto *p, uint32_t next) {
  p->id = next++;
  for (int child = 0; child < p->sizep; child++) next = number_functions(p->p[child], next);
  return next;
}

/* The code is compiled again, so this is only what its functions share with the rest of the heap. */
static void put_function(Saver *saver, Proto *p) {
#define PUT_IF_LONG(place) { if ((*(place))->tsv.tt == LUA_TLNGSTR) put_object(saver, *(place)); }
  FOR_EACH_STRING(p, PUT_IF_LONG)
  put_object(saver, p->cache);
  for (int child = 0; child < p->sizep; child++) put_function(saver, p->p[child]);
}

static void put_short_strings(Saver *saver, Bytes *out, const stringtable *table) {
  put(out, luaO_ceillog2(table->size));
  put(out, table->nuse);
  for (int bucket = 0; bucket < table->size; bucket++) {
    for (GCObject *string = table->hash[bucket]; string; string = gch(string)->next) {
      enlist(saver, string);
      put_text(out, &string->ts);
      put(out, gch(string)->serial);
      put(out, testbit(gch(string)->marked, FIXEDBIT) != 0);
    }
  }
}

/* Hands the snapshot to `take`, in parts. No cart may be running. */
void bonk8_save(lua_State *L, const Native *natives, uint32_t native_count,
                void (*take)(void *taker, const uint8_t *bytes, size_t length), void *taker) {
  Vm *vm = vm_of(L);
  Saver saver = {.natives = natives, .native_count = native_count};
  for (uint32_t place = native_count; place > 0; place--) *native_slot(&saver, natives[place - 1].function) = (uint16_t)place;
  Bytes front = {0};
  put(&front, (uint32_t)vm->shared.heap_bytes);
  put(&front, (uint32_t)vm->collect_above);
  put(&front, vm->serials);
  put(&front, (uint32_t)luaZ_sizebuffer(&G(L)->buff));
  put(&front, number_functions(vm->chunk, 0));
  put_short_strings(&saver, &front, &G(L)->strt);

  uint32_t first = saver.objects.count;
  enlist(&saver, obj2gco(L));
  put_value(&saver, &G(L)->l_registry);
  put_values(&saver, vm->shared.journal, vm->shared.journal_length);
  put_function(&saver, vm->chunk);
  for (uint32_t place = first; place < saver.objects.count; place++) put_body(&saver, saver.objects.items[place]);
  put(&front, saver.objects.count - first - 1);

  Bytes parts[] = {front, saver.heads, saver.bodies};
  for (int part = 0; part < 3; part++) {
    take(taker, parts[part].start, parts[part].at - parts[part].start);
    free(parts[part].start);
  }
  free(saver.objects.items);
}
