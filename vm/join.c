/* `..` on short texts and numbers, which is how carts make most of their keys and labels. It leaves the heap just as
   Lua's own way would. */

#define set_short_string(place, text) { val_(place).gc = obj2gco(text); settt_(place, ctb(LUA_TSHRSTR)); }

static inline void spell_in_place(lua_State *L, StkId value) {
  Fix number = nvalue(value);
  Spelling *known = &vm_of(L)->spellings[(uint32_t)(number ^ number >> 16) % SPELLINGS];
  if (unlikely(!known->text || known->number != number)) {
    luaV_tostring(L, value);
    *known = (Spelling){rawtsvalue(value), number};
  }
  set_short_string(value, known->text);
}

static inline int has_text(const TString *string, const char *text, size_t length) {
  if (string->tsv.len != length) return 0;
  while (length && getstr(string)[length - 1] == text[length - 1]) length--;
  return !length;
}

static inline TString *interned(lua_State *L, const char *text, size_t length) {
  unsigned hash = luaS_hash(text, length, G(L)->seed);
  int hops = 0;
  for (GCObject *string = G(L)->strt.hash[lmod(hash, G(L)->strt.size)]; string; string = gch(string)->next) {
    count_hop(vm_of(L), hops);
    if (string->ts.tsv.hash == hash && has_text(&string->ts, text, length)) return &string->ts;
  }
  return newshrstr(L, text, length, hash);
}

/* Copies the values from `first` to `last` to just before `text`, and gives where they start. Gives NULL if they are not
   all short and plain, or if one is empty, for which Lua has ways of its own. */
static inline char *gather(lua_State *L, StkId first, StkId last, char *text) {
  const char *limit = text - LUAI_MAXSHORTLEN;
  for (StkId part = first; part <= last; part++)
    if (!ttisshrstring(part) && !ttisnumber(part)) return NULL;
  for (StkId part = last; part >= first; part--) {
    if (ttisnumber(part)) spell_in_place(L, part);
    const char *start = svalue(part), *end = start + tsvalue(part)->len;
    if (end == start || end - start > text - limit) return NULL;
    while (end > start) *--text = *--end;
  }
  return text;
}

/* Joins the values from `first` to `last`, in the place of the first. */
static out_of_line void join(lua_State *L, StkId first, StkId last) {
  char buffer[LUAI_MAXSHORTLEN], *end = buffer + sizeof buffer, *text = gather(L, first, last, end);
  if (!text) {
    L->top = last + 1;
    luaV_concat(L, (int)(last - first) + 1);
    return;
  }
  size_t length = end - text;
  admit_string(L, length);
  if (unlikely(length > luaZ_sizebuffer(&G(L)->buff))) luaZ_openspace(L, &G(L)->buff, length);
  TString *joined = interned(L, text, length);
  set_short_string(first, joined);
}
