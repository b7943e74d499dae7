/* What instructions do to values: the quick ways that execute.c inlines, and the general ones behind them. These follow
   the logic of Lua's lvm.c and ltable.c, which are under the MIT licence: see `bonk8 --licenses`. */

#define holds_string(node, key) (ttisshrstring(gkey(node)) && rawtsvalue(gkey(node)) == (key))

/* These give a nil that must not be written to when the table has no such key. */

static in_line TValue *string_slot(const Table *t, const TString *key) {
  Node *node = gnode(t, key->tsv.hash & (sizenode(t) - 1));
  if (likely(holds_string(node, key))) return gval(node);
  for (int hops = 0; (node = gnext(node));) {
    if (holds_string(node, key)) return gval(node);
    count_hop(t->owner, hops);
  }
  return (TValue *)luaO_nilobject;
}

static inline TValue *number_slot(Table *t, Fix key) {
  int hops = 0;
  for (Node *node = hashnum(t, key); node; node = gnext(node)) {
    if (ttisnumber(gkey(node)) && nvalue(gkey(node)) == key) return gval(node);
    count_hop(t->owner, hops);
  }
  return (TValue *)luaO_nilobject;
}

static inline TValue *table_slot(Table *t, Table *key) {
  int hops = 0;
  for (Node *node = hashpow2(t, key->serial); node; node = gnext(node)) {
    if (ttistable(gkey(node)) && hvalue(gkey(node)) == key) return gval(node);
    count_hop(t->owner, hops);
  }
  return (TValue *)luaO_nilobject;
}

static out_of_line TValue *node_slot(Table *t, const TValue *key) {
  if (ttisnumber(key)) return number_slot(t, nvalue(key));
  if (ttisshrstring(key)) return string_slot(t, rawtsvalue(key));
  if (ttistable(key)) return table_slot(t, hvalue(key));
  if (ttislngstring(key)) add_host_work(t->owner, tsvalue(key)->len / 16);
  return (TValue *)luaH_get(t, key);
}

static in_line TValue *slot(Table *t, const TValue *key) {
  if (likely(ttisnumber(key))) {
    /* Rotating puts any fraction in the top bits, so that one test tells a whole number within the array. */
    uint64_t bits = (uint64_t)(int64_t)nvalue(key), index = (bits >> 16 | bits << 48) - 1;
    if (likely(index < (uint32_t)t->sizearray)) return &t->array[index];
  }
  return node_slot(t, key);
}

/* Adds a string as a key if its own place is free, as that of a new object's field often is. Or else gives NULL. */
static inline TValue *claim_free_place(Table *t, const TValue *key) {
  if (!ttisshrstring(key)) return NULL;
  Node *node = hashstr(t, rawtsvalue(key));
  if (!ttisnil(gval(node)) || isdummy(node) || !tsvalue(key)->serial) return NULL;
  gkey(node)->value_ = key->value_;
  settt_(gkey(node), ctb(LUA_TSHRSTR));
  return gval(node);
}

/* A table with room for so many items and fields. */
static out_of_line Table *new_table(lua_State *L, Vm *vm, int items, int fields) {
  global_State *g = G(L);
  Table *t = take_block(vm, sizeof *t);
  Node *first = (Node *)dummynode, *end = first;
  int bits = 0;
  int64_t counted = counted_size(t);
  if (fields) {
    while (twoto(bits) < fields) bits++;
    end = first = take_block(vm, sizeof(Node) << bits);
    counted += (int64_t)counted_size(first) << bits;
    for (; end < first + twoto(bits); end++) {
      setnilvalue(gval(end));
      setnilvalue(gkey(end));
      gnext(end) = NULL;
    }
  }
  *t = (Table){.next = g->allgc, .tt = LUA_TTABLE, .marked = luaC_white(g), .flags = 0xff, .lsizenode = bits,
               .node = first, .lastfree = end, .owner = vm};
  g->allgc = obj2gco(t);
  vm->shared.heap_bytes += counted;
  if (items) setarrayvector(L, t, items);
  return t;
}

/* `text[key]` is one character, counted from the end if negative. [strings/indexing] */
static void index_string(lua_State *L, const TValue *text, const TValue *key, StkId result) {
  TValue converted;
  ptrdiff_t length = (ptrdiff_t)tsvalue(text)->len;
  ptrdiff_t index = (key = luaV_tonumber(key, &converted)) ? nvalue(key) >> 16 : 0;
  if (index < 0) index += length + 1;
  if (index < 1 || index > length) {
    setnilvalue(result);
    return;
  }
  TString *character = luaS_newlstr(L, svalue(text) + index - 1, 1);
  setsvalue(L, result, character);
}

static out_of_line void index_value(lua_State *L, const TValue *object, const TValue *key, StkId result) {
  for (int hop = 0; hop < MAXTAGLOOP; hop++) {
    if (unlikely(!ttistable(object))) {
      if (!ttisstring(object)) luaG_typeerror(L, object, "index");
      index_string(L, object, key, result);
      return;
    }
    const TValue *value = slot(hvalue(object), key), *handler;
    if (!ttisnil(value) || !(handler = fasttm(L, hvalue(object)->metatable, TM_INDEX))) {
      setobj(L, result, value);
      return;
    }
    if (ttisfunction(handler)) {
      callTM(L, handler, object, key, result, 1);
      return;
    }
    object = handler;
  }
  luaG_runerror(L, "loop in gettable");
}

/* Where the screen and the sheet are. Anything but these two values redirects reads. */
#define is_plainly_mapped(ram) ((ram)[0x5f54] == 0 && (ram)[0x5f55] == 0x60)

/* Rust must hear of it when a cart whose drawing is being left out reads the screen. */
void bonk8_set_blind(lua_State *L, int is_blind) { vm_of(L)->plain_ram_size = is_blind ? 0x6000 : 0x10000; }

static inline Fix peek(lua_State *L, const Vm *vm, Fix address, int width) {
  const uint8_t *ram = vm->shared.ram;
  unsigned at = (uint32_t)address >> 16;
  if (unlikely(!is_plainly_mapped(ram) || at + width > vm->plain_ram_size)) return bonk8_peek(L, address, width);
  if (width == 1) return fix_from_int(ram[at]);
  uint32_t low = ram[at] | ram[at + 1] << 8;
  return width == 2 ? fix_from_int(low) : (Fix)(low | ram[at + 2] << 16 | (uint32_t)ram[at + 3] << 24);
}

/* A unary operator on anything but a number. */
static out_of_line void any_unary(lua_State *L, OpCode op, const TValue *operand, StkId result) {
  TValue converted, zero;
  const TValue *number = luaV_tonumber(operand, &converted);
  if (number) {
    Fix n = nvalue(number);
    setnvalue(result, op == OP_UNM ? fix_sub(0, n) : op == OP_BNOT ? ~n : peek(L, vm_of(L), n, 1 << (op - OP_PEEK)));
    return;
  }
  /* The handlers of PICO-8's own operators get a number second. [tables/meta_bitwise] */
  setnvalue(&zero, 0);
  int handled = op == OP_UNM ? call_binTM(L, operand, operand, result, TM_UNM)
                             : call_binTM(L, operand, &zero, result, op - OP_BNOT + TM_BNOT);
  if (!handled) luaG_aritherror(L, operand, operand);
}

/* In src/lua/hooks.rs: `^` costs system cycles. */
void bonk8_charge_power(lua_State *L, Fix exponent);

/* Any binary operator on anything. */
static out_of_line void any_arithmetic(lua_State *L, OpCode op, const TValue *left, const TValue *right, StkId result) {
  TValue converted;
  if (op == OP_POW && luaV_tonumber(right, &converted))
    bonk8_charge_power(L, nvalue(luaV_tonumber(right, &converted)));
  luaV_arith(L, result, left, right, op - OP_ADD + TM_ADD);
}

static out_of_line void prepare_bounds(lua_State *L, StkId bounds) {
  static const char *const names[] = {"initial value", "limit", "step"};
  for (int n = 0; n < 3; n++)
    if (!luaV_tonumber(bounds + n, bounds + n)) luaG_runerror(L, "'for' %s must be a number", names[n]);
}

static out_of_line void fill_list(lua_State *L, StkId list, int count, int batch) {
  if (!ttistable(list)) luaG_runerror(L, "the snapshot is damaged");
  Table *t = hvalue(list);
  int before = (batch - 1) * LFIELDS_PER_FLUSH;
  if (before + count > t->sizearray) luaH_resizearray(L, t, before + count);
  for (int n = 0; n < count; n++) setobj(L, &t->array[before + n], list + 1 + n);
  add_host_work(vm_of(L), count);
}

/* The upvalues of the iterator that all() gives. src/lua/api/tables.rs makes it, and steps it in the general case. */
enum { ALL_LIST, ALL_INDEX, ALL_PREVIOUS };

/* Steps all() when it finds the element that it gave before still in place, or gone, and another after it. */
static inline const TValue *step_all(CClosure *iterator, int *moved) {
  TValue *state = iterator->upvalue;
  if (!ttistable(&state[ALL_LIST])) return NULL;
  Table *list = hvalue(&state[ALL_LIST]);
  int index = nvalue(&state[ALL_INDEX]) >> 16;
  if (index < 1 || index > list->sizearray || index == 0x7fff) return NULL;
  const TValue *here = &list->array[index - 1], *previous = &state[ALL_PREVIOUS];
  if (rttype(here) != rttype(previous)) *moved = 0;
  else if (ttisnumber(here)) *moved = nvalue(here) == nvalue(previous);
  else if (iscollectable(here) && gcvalue(here) == gcvalue(previous)) *moved = 1;
  else return NULL;
  if (ttisnil(here) || index + *moved > list->sizearray || ttisnil(here += *moved)) return NULL;
  setnvalue(&state[ALL_INDEX], fix_from_int(index + *moved));
  setobj(L, &state[ALL_PREVIOUS], here);
  return here;
}

/* A step of all() that stays in place skips the 5 cycles of moving on. [cpu/iterators] */
#define ALL_STAYS_REFUND 5

/* Where a key is in the order of pairs(), or was until it died, counted from 1. It is 0 for nil, and -1 if nowhere. */
static int place_of(Table *t, const TValue *key) {
  if (ttisnil(key)) return 0;
  int index = arrayindex(key), hops = 0;
  if (index > 0 && index <= t->sizearray) return index;
  for (Node *node = mainposition(t, key); node; node = gnext(node)) {
    int was_here = ttisdeadkey(gkey(node)) && iscollectable(key) && buried_serial(gkey(node)) == gch(gcvalue(key))->serial;
    if (was_here || luaV_rawequalobj(gkey(node), key)) return t->sizearray + (int)(node - t->node) + 1;
    count_hop(t->owner, hops);
  }
  return -1;
}

/* Replaces `key` by the next key, with its value after it, or by nil. Gives 0 if the table has no such key. Skipping
   empty places is work too. */
static int next_entry(Table *t, StkId key) {
  int first = place_of(t, key), at = first, items = t->sizearray;
  if (first < 0) return 0;
  while (at < items && ttisnil(&t->array[at])) at++;
  while (at >= items && at - items < sizenode(t) && ttisnil(gval(gnode(t, at - items)))) at++;
  add_host_work(t->owner, at - first);
  if (at < items) {
    setnvalue(key, cast_num(at + 1));
    setobj(L, key + 1, &t->array[at]);
  } else if (at - items < sizenode(t)) {
    setobj(L, key, gkey(gnode(t, at - items)));
    setobj(L, key + 1, gval(gnode(t, at - items)));
  } else {
    setnilvalue(key);
    setnilvalue(key + 1);
  }
  return 1;
}

/* One step of a `for ... in` loop, whose function, state and control value start at `loop`. */
static out_of_line void step_iterator(lua_State *L, StkId loop, int wanted) {
  Vm *vm = vm_of(L);
  StkId results = loop + 3;
  if (ttislcf(loop) && ttistable(loop + 1) && wanted <= 2) {
    if (fvalue(loop) == vm->shared.next) {
      setobj(L, results, loop + 2);
      if (!next_entry(hvalue(loop + 1), results)) luaG_runerror(L, "invalid key to 'next'");
      return;
    }
    if (fvalue(loop) == vm->shared.inext && ttisnumber(loop + 2)) {
      setnvalue(results, fix_add(nvalue(loop + 2) & ~0xffff, FIX_ONE));
      setobj(L, results + 1, slot(hvalue(loop + 1), results));
      if (ttisnil(results + 1)) setnilvalue(results);
      return;
    }
  }
  for (int n = 0; n < 3; n++) setobj(L, results + n, loop + n);
  L->top = results + 3;
  luaD_call(L, results, wanted, 1);
}

static out_of_line int any_equality(lua_State *L, const TValue *x, const TValue *y) {
  if (ttisstring(x)) add_host_work(vm_of(L), tsvalue(x)->len / 16);
  return luaV_equalobj_(L, x, y);
}

static out_of_line int any_order(lua_State *L, OpCode op, const TValue *x, const TValue *y) {
  if (ttisstring(x)) add_host_work(vm_of(L), (int64_t)tsvalue(x)->len * 4);
  return op == OP_LT ? luaV_lessthan(L, x, y) : luaV_lessequal(L, x, y);
}
